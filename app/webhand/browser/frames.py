"""Reading a tab's documents, frame within frame, and finding the way back to each."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from selenium.common import exceptions
from selenium.webdriver.remote.webdriver import WebDriver

from webhand.browser import scripts
from webhand.core.i18n import tr
from webhand.core.interaction import StopSignal

MOST_CONTROLS = 10_000
MOST_FRAMES = 30
DEEPEST_FRAME = 5
LONGEST_READING = 10.0
REMEMBERED_DOCUMENTS = 500

TOO_LARGE = tr("This page is very large, so only its first part was read.")
TOO_DEEP = tr("Frames nested more than {most} deep were left out.", most=DEEPEST_FRAME)
FAULTY = tr("Some parts of this page could not be read and were left out.")
TOO_MANY = tr("Only the first {most} frames of this page were read.", most=MOST_FRAMES)
UNREADABLE = tr("A frame of this page did not answer and was left out.")

Entry: TypeAlias = dict[str, Any]
"""An element as eyes.js describes it."""

# A frame can navigate, hang or be removed at any moment.
FRAME_LOST = (
    exceptions.JavascriptException,
    exceptions.NoSuchElementException,
    exceptions.NoSuchFrameException,
    exceptions.StaleElementReferenceException,
    exceptions.TimeoutException,
)
_CLEAREST_FIRST = ("visible", "offscreen", "covered", "hidden")


@dataclass
class Reading:
    """The results of one script call in all of a tab's documents, in reading order."""

    url: str = ""
    title: str = ""
    entries: list[Entry] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    deadline: float = field(default_factory=lambda: time.monotonic() + LONGEST_READING)


def document_of(key: str) -> str:
    return key.partition(":")[0]


class Frames:
    def __init__(self, driver: WebDriver, stop: StopSignal) -> None:
        self._driver = driver
        self._stop = stop
        self._paths: dict[str, tuple[str, ...]] = {}
        """For each document seen, the keys of the frame elements that lead to it."""

    def read(self, function: str, *arguments: Any) -> Reading:
        """Call a listing function of eyes.js in every document. Ends in the top one."""
        reading = Reading()
        self._driver.switch_to.default_content()
        self._read(reading, (), "visible", function, arguments)
        return reading

    def path_to(self, document: str) -> tuple[str, ...]:
        if document not in self._paths:
            self.read("frames")
        return self._paths.get(document, ())

    def call_in(self, document: str, script: str, function: str, *arguments: Any) -> Any:
        """Call a function that answers None in any other document. The driver is usually in the right one already."""
        self._stop.check()
        with suppress(*FRAME_LOST, exceptions.NoSuchWindowException):
            if (answer := scripts.call(self._driver, script, function, *arguments)) is not None:
                return answer
        return scripts.call(self._driver, script, function, *arguments) if self.enter(document) else None

    def enter(self, document: str) -> bool:
        """Switch to the document, if it is still in the current tab."""
        with suppress(*FRAME_LOST):
            self._follow(self.path_to(document))
            return bool(self._eyes("documentKey") == document)
        return False

    def descend(self, path: tuple[str, ...]) -> Iterator[str]:
        """Go down the path, yielding each frame's key while in the document that holds it."""
        self._driver.switch_to.default_content()
        for key in path:
            yield key
            self._step_into(key)

    def _follow(self, path: tuple[str, ...]) -> None:
        self._driver.switch_to.default_content()
        for key in path:
            self._step_into(key)

    def _step_into(self, key: str) -> None:
        frame = self._eyes("nodeOf", key)
        if frame is None:
            raise exceptions.NoSuchFrameException
        self._driver.switch_to.frame(frame)

    def _read(
        self, reading: Reading, path: tuple[str, ...], visibility: str, function: str, arguments: tuple[Any, ...]
    ) -> None:
        answer = self._ask(reading, function, arguments)
        self.remember(answer["document"], path)
        reading.documents.append(answer["document"])
        if not path:
            reading.url, reading.title = answer["url"], answer["title"]
        if answer["cut"]:
            reading.notices.append(TOO_LARGE)
        if answer["faults"]:
            reading.notices.append(FAULTY)
        for entry in answer["entries"]:
            if visibility != "visible":
                entry["visibility"] = max(visibility, entry["visibility"], key=_CLEAREST_FIRST.index)
            if "frame" not in entry:
                reading.entries.append(entry)
            elif notice := _limit_reached(reading, path):
                reading.notices.append(notice)
            else:
                try:
                    self._step_into(entry["frame"])
                    self._read(reading, (*path, entry["frame"]), entry["visibility"], function, arguments)
                    self._driver.switch_to.parent_frame()
                except FRAME_LOST:
                    reading.notices.append(UNREADABLE)
                    self._follow(path)

    def _ask(self, reading: Reading, function: str, arguments: tuple[Any, ...]) -> Any:
        def ask() -> Any:
            room = MOST_CONTROLS - len(reading.entries)
            return json.loads(self._eyes(function, *arguments, room, 1000 * (reading.deadline - time.monotonic())))

        answer = ask()
        if answer["hooked"]:
            return answer
        scripts.hook_document(self._driver)
        return ask()

    def remember(self, document: str, path: tuple[str, ...]) -> None:
        self._paths.pop(document, None)
        self._paths[document] = path
        if len(self._paths) > REMEMBERED_DOCUMENTS:
            del self._paths[next(iter(self._paths))]

    def _eyes(self, function: str, *arguments: Any) -> Any:
        self._stop.check()
        return scripts.call(self._driver, "eyes", function, *arguments)


def _limit_reached(reading: Reading, path: tuple[str, ...]) -> str:
    if len(path) >= DEEPEST_FRAME:
        return TOO_DEEP
    if len(reading.documents) > MOST_FRAMES:
        return TOO_MANY
    return TOO_LARGE if time.monotonic() > reading.deadline else ""
