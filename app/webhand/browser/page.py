"""The page in the current tab, as webhand sees it."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from selenium.common import exceptions
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from webhand.browser import scripts
from webhand.browser.errors import NOT_ANSWERING, UNREADABLE
from webhand.browser.frames import FRAME_LOST, Entry, Frames, Reading, document_of
from webhand.browser.identity import best_fit, fits
from webhand.browser.launcher import capture
from webhand.browser.records import cells_of
from webhand.core.addresses import BLANK_PAGE
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.interaction import StopSignal
from webhand.core.masking import Masker
from webhand.core.observations import Box, Dialog, Element, Observation, Tab
from webhand.core.targets import Description, Frame, Target

T = TypeVar("T")

QUIET = 0.04
LONGEST_RESTLESSNESS = 1.0
LONGEST_SETTLING = 8.0
JUST_NOW = 0.03
REMEMBERED_TARGETS = 200


class Page:
    """Make it before opening an address: only then does it learn of the listeners that the page adds."""

    def __init__(self, driver: WebDriver, stop: StopSignal) -> None:
        self.driver = driver
        self.stop = stop
        self.last_error = ""
        self.secrets = Masker()
        """What no screenshot may show."""
        self._frames = Frames(driver, stop)
        self._origins: dict[Target, str] = {}
        self._located: tuple[Target, Element, float] | None = None
        self._outlined: list[str] = []
        self._tabs: dict[str, Tab] = {}
        scripts.hook_new_documents(driver)

    def observe(self) -> Observation:
        """The controls of every frame and shadow root in reading order, hidden ones too."""
        reading = self._read("observe")
        if isinstance(reading, Dialog):
            tab = self._tabs.get(self.driver.current_window_handle, Tab("", "", current=True))
            return Observation(tab.url, tab.title, (), dialog=reading, last_error=self.last_error)
        return Observation(
            url=reading.url,
            title=reading.title,
            elements=tuple(_element(entry, number) for number, entry in enumerate(reading.entries, 1)),
            tabs=self._open_tabs(reading),
            last_error=self.last_error,
            notices=tuple(dict.fromkeys(reading.notices)),
        )

    def find_text(self, words: str) -> list[Element]:
        """The smallest elements, controls or not, whose text holds the words. Exact matches come first."""
        reading = self._read("findText", words)
        if isinstance(reading, Dialog):
            return []
        sought = " ".join(words.casefold().split())
        found = [_element(entry, number) for number, entry in enumerate(reading.entries, 1)]
        return sorted(found, key=lambda each: (each.description.name.casefold() != sought, each.visibility == "hidden"))

    def handle(self, element: Element) -> WebElement:
        """The live node. The driver is left in its frame."""
        node: WebElement | None = self._about(element.key, "nodeOf")
        if node is None:
            raise _gone(element)
        return node

    def inspect(self, handle: WebElement) -> Element:
        """A fresh description of any node in the driver's current frame."""
        return _element(json.loads(self.call("eyes", "inspect", handle)))

    @staticmethod
    def parse_element(entry: str, number: int) -> Element:
        """An element that another script has described with `inspect` of eyes.js."""
        return _element(json.loads(entry), number)

    def element(self, key: str) -> Element | None:
        """A fresh description of the node with this key, if it is still in the current tab."""
        entry = self._about(key, "inspectKey")
        return _element(json.loads(entry)) if entry else None

    def cells_around(self, element: Element) -> list[str]:
        """The texts that say which record it belongs to: those of its row, else of its card, else its heading."""
        about = element.description
        if about.row:
            return cells_of(about.row)
        return json.loads(self._about(element.key, "cardCells") or "[]") or cells_of(about.section)

    def target(self, element: Element) -> Target:
        """The element in a form that outlives the page. The driver is left in its frame."""
        try:
            path = self._frames.path_to(document_of(element.key))
            steps = [self.call("eyes", "frameStep", key) for key in self._frames.descend(path)]
            parts = self.call("eyes", "target", element.key)
        except FRAME_LOST as error:
            raise _gone(element) from error
        if parts is None:
            raise _gone(element)
        tab = self.driver.window_handles.index(self.driver.current_window_handle)
        frames = tuple(Frame.model_validate_json(step) for step in steps)
        target = Target(**json.loads(parts), frames=frames, tab=tab)
        self._origins.pop(target, None)
        self._origins[target] = element.key
        if len(self._origins) > REMEMBERED_TARGETS:
            del self._origins[next(iter(self._origins))]
        return target

    def locate(self, target: Target, *, to_read: bool = False) -> Element | None:
        """The target in the current tab, now. None if it is gone, or if what stands there is something else.

        A text that is wanted `to_read` may have changed.
        """
        with suppress(*FRAME_LOST):
            return self._original(target) or self._by_locators(target, to_read)
        return None

    def note_located(self, target: Target, element: Element) -> None:
        """The caller has just located it, and `locate_once_more` may take its word."""
        self._located = None if target.frames else (target, element, time.monotonic())

    def locate_once_more(self, target: Target) -> Element | None:
        """As `locate`, with no trip to the browser if it was located a moment ago and nothing was done since."""
        located, self._located = self._located, None
        if located and located[0] == target and time.monotonic() - located[2] < JUST_NOW:
            return located[1]
        return self.locate(target)

    def enter(self, frames: Sequence[Frame]) -> bool:
        """Switch to the innermost of the frames, or with none to the top document. False if one is gone."""
        self.driver.switch_to.default_content()
        for frame in frames:
            if (node := self.call("eyes", "frameAt", frame.shadows, frame.selector)) is None:
                return False
            self.driver.switch_to.frame(node)
        return True

    def call(self, script: str, function: str, *args: Any) -> Any:
        """Call a function of `resources/scripts/<script>.js` in the current frame."""
        self.stop.check()
        return scripts.call(self.driver, script, function, *args)

    def call_in_every_frame(self, script: str, function: str, *args: Any) -> list[Any]:
        """The answers of the frames that gave one. There are none while a dialog is open."""
        answers = []
        reading = self._read("frames")
        # The top document comes last, so that the driver ends there.
        for document in [] if isinstance(reading, Dialog) else reversed(reading.documents):
            with suppress(*FRAME_LOST, exceptions.UnexpectedAlertPresentException):
                if self._frames.enter(document):
                    answers.append(self.call(script, function, *args))
        return answers

    def outline(self, elements: Sequence[Element]) -> None:
        """Draw a box around each, numbered if there are several, in place of earlier boxes."""
        marks: dict[str, list[tuple[str, str]]] = defaultdict(list, {document: [] for document in self._outlined})
        for number, element in enumerate(elements, 1):
            marks[document_of(element.key)].append((element.key, str(number) if len(elements) > 1 else ""))
        in_order = sorted(marks.items(), key=lambda mark: bool(mark[1]))  # The driver ends where the new boxes are.
        with suppress(*FRAME_LOST, exceptions.UnexpectedAlertPresentException, exceptions.NoSuchWindowException):
            for document, labelled in in_order:
                self._frames.call_in(document, "outline", "drawKeys", document, labelled)
            self._outlined = [document for document, labelled in marks.items() if labelled]

    def settle(self, *, untouched: bool = False) -> None:
        """Wait until the current frame has loaded and stopped changing, but not for one that never rests.

        It is `untouched` just after loading and between steps. It then need not be watched if it has nothing to do.
        """
        started = last_waiting = time.monotonic()
        first = True
        while (now := time.monotonic()) < min(started + LONGEST_SETTLING, last_waiting + LONGEST_RESTLESSNESS):
            try:
                waiting, quiet_for = self.call("activity", "activity", first, untouched) or (True, 0)
            except (exceptions.UnexpectedAlertPresentException, exceptions.NoSuchWindowException):
                return
            except FRAME_LOST:
                self.driver.switch_to.default_content()
                waiting, quiet_for = True, 0
            if quiet_for >= QUIET:
                return
            first, last_waiting = False, now if waiting else last_waiting
            self.stop.sleep(min(QUIET - quiet_for, now - started + QUIET / 8) if waiting else QUIET - quiet_for)

    def address(self) -> str:
        """Empty if the browser cannot say, as while a dialog is open."""
        with suppress(exceptions.WebDriverException):
            return self.driver.current_url
        return ""

    def language(self) -> str:
        """The tag that the current frame declares, such as `de-CH`. Empty if it declares none."""
        return str(self.call("locale", "language"))

    def screenshot(self) -> bytes:
        """A PNG of the tab's viewport. Empty while a dialog is open, or while the page shows a secret."""
        return self._without_secrets(self.driver.get_screenshot_as_png) or b""

    def capture(self) -> Callable[[], bytes] | None:
        """As `screenshot`, but the picture is encoded by a later call, from any thread."""
        return self._without_secrets(lambda: capture(self.driver))

    def dom(self) -> str:
        """The top document's markup as it is now. Empty while a dialog is open."""
        with suppress(exceptions.UnexpectedAlertPresentException):
            self.driver.switch_to.default_content()
            return str(self.call("outline", "markup"))
        return ""

    def dialog(self) -> Dialog | None:
        with suppress(exceptions.NoAlertPresentException, exceptions.NoSuchWindowException):
            return Dialog(self.driver.switch_to.alert.text)
        return None

    def _without_secrets(self, photograph: Callable[[], T]) -> T | None:
        with suppress(exceptions.UnexpectedAlertPresentException):
            picture = None if self._shows_a_secret() else photograph()
            return None if picture and self._shows_a_secret() else picture
        return None

    def _shows_a_secret(self) -> bool:
        return bool(self.secrets) and any(map(self.secrets.finds, self.call_in_every_frame("shown", "text")))

    def _read(self, function: str, *arguments: Any) -> Reading | Dialog:
        """Read every frame, trying again if the page navigates meanwhile."""
        failure: Exception | None = None
        for _ in range(3):
            try:
                return self._frames.read(function, *arguments)
            except exceptions.TimeoutException as error:
                raise StepError(NOT_ANSWERING) from error
            except (*FRAME_LOST, exceptions.UnexpectedAlertPresentException) as error:
                if dialog := self.dialog():
                    return dialog
                failure = error
                self.settle()
        raise StepError(UNREADABLE) from failure

    def _open_tabs(self, reading: Reading) -> tuple[Tab, ...]:
        """Other tabs appear as they were last seen: a visit would take the focus from this one."""
        handles, current = self.driver.window_handles, self.driver.current_window_handle
        self._tabs[current] = Tab(reading.title, reading.url, current=False)
        unseen = [each for each in handles if each not in self._tabs or self._tabs[each].url == BLANK_PAGE]
        if unseen := [each for each in unseen if each != current]:
            for handle in unseen:
                with suppress(exceptions.WebDriverException):
                    self.driver.switch_to.window(handle)
                    self._tabs[handle] = Tab(self.driver.title, self.driver.current_url, current=False)
            self.driver.switch_to.window(current)
        self._tabs = {handle: self._tabs[handle] for handle in handles if handle in self._tabs}
        return tuple(Tab(tab.title, tab.url, handle == current) for handle, tab in self._tabs.items())

    def _about(self, key: str, function: str) -> Any:
        return self._frames.call_in(document_of(key), "eyes", function, key)

    def _original(self, target: Target) -> Element | None:
        """The node that the target was made from. A list may have reused it for another item."""
        if target not in self._origins:
            return None
        if (element := self.element(self._origins[target])) is None:
            del self._origins[target]
        return element if element and fits(target.description, element.description) else None

    def _by_locators(self, target: Target, to_read: bool) -> Element | None:
        if (found := self._candidates(target)) is None:
            return None
        answer = json.loads(found)
        if answer["entries"] and not target.frames:
            self._frames.remember(document_of(answer["entries"][0]["key"]), ())
        elements = {entry["key"]: _element(entry) for entry in answer["entries"]}
        picks = (
            best_fit(target.description, [elements[key] for key in keys], to_read=to_read) for keys in answer["found"]
        )
        return min(filter(None, picks), key=lambda element: element.visibility == "hidden", default=None)

    def _candidates(self, target: Target) -> Any:
        """What the locators find, or None if the target's frame is gone."""
        column = target.description.name if target.description.role == "gridcell" else ""
        question = (target.shadows, [locator.model_dump() for locator in target.locators], column)
        with suppress(*FRAME_LOST, exceptions.NoSuchWindowException):
            if not target.frames and (found := self.call("eyes", "locateIfTop", *question)):
                return found
        return self.call("eyes", "locate", *question) if self.enter(target.frames) else None


def _element(entry: Entry, number: int = 0) -> Element:
    built = {
        "description": Description(**entry["description"]),
        "box": Box(*entry["box"]),
        "options": tuple(entry.get("options", ())),
    }
    return Element(number=number, **{**entry, **built})


def _gone(element: Element) -> StepError:
    return StepError(tr('"{label}" is no longer on the page. Try the step again.', label=element.description.label))
