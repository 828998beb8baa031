"""Waiting until a target can be acted on, and clearing the way to it."""

import time
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from selenium.webdriver.remote.webelement import WebElement

from webhand.browser.frames import FRAME_LOST
from webhand.browser.records import CELL_SEPARATOR
from webhand.core.codegen import SCROLL_INTO_VIEW, find_code
from webhand.core.errors import StepError, TargetMissingError
from webhand.core.i18n import tr, translatable
from webhand.core.observations import Element
from webhand.core.targets import Point, Target
from webhand.executor.dialogs import refuse_if_open
from webhand.executor.effect import Effect
from webhand.executor.gestures import MOMENT, NOT_DELIVERED, POLL, Gestures, Node
from webhand.executor.monitor import Monitor
from webhand.executor.popups import Cover, Popups, iframe
from webhand.executor.tabs import Tabs
from webhand.executor.widgets import long_list
from webhand.executor.widgets.reveal import Revealer
from webhand.executor.widgets.widget import Widget

KEYS_AFTER = 1.0
"""Seconds that a cover with no button gets to go by itself, as a spinner does."""
LONGEST_QUOTE = 80
PROBLEMS = {
    "gone": translatable("{label} is not on the page. Check that the right page is open, or name it in other words."),
    "hidden": translatable(
        "{label} is hidden, and I found nothing that shows it. First open the menu or section that holds it."
    ),
    "disabled": translatable("{label} is switched off. The page may need something else done first."),
    "moving": translatable("{label} keeps moving. Try again when the page has come to rest."),
    "covered": translatable("{label} is covered by something that I could not close{quote}. Close it, then try again."),
}


class Actionability:
    """One action's way to its target."""

    def __init__(self, gestures: Gestures, tabs: Tabs, patience: float, monitor: Monitor | None = None) -> None:
        self._monitor = monitor
        self._gestures = gestures
        self._page = gestures.page
        self._tabs = tabs
        self._patience = patience
        self._popups = Popups(gestures.page, gestures.attempts)
        self._revealer = Revealer(gestures)
        self._has_sought = False

    def widget(
        self, target: Target, *, to_fill: bool = False, to_click: bool = False, only_seen: bool = False
    ) -> Generator[Effect, None, Widget]:
        """Yields what it did about banners and pop-ups. With `only_seen`, the target may be switched off."""
        start = last_move = time.monotonic()
        monitor = None if only_seen else self._monitor
        while True:
            found: dict[str, Any] = {"state": "gone"}
            effect = None
            with suppress(*FRAME_LOST, *NOT_DELIVERED):
                found = self._look(target, to_fill, to_click, only_seen, monitor)
                if found["state"] == "ready":
                    widget = self._widget(target, found)
                    if monitor:
                        monitor.watch(self._gestures, found["element"], widget, is_entry=to_fill, seen=found["before"])
                    return widget
                effect = self._deal_with(found, target, waited=time.monotonic() - last_move)
            if effect:
                yield effect
                last_move = time.monotonic()
            elif time.monotonic() > max(start + self._patience, last_move + KEYS_AFTER):
                raise self._giving_up(target, found)
            self._page.stop.sleep(POLL)

    def at_hand(self, target: Target) -> Widget | None:
        """None if it would have to be waited for, or uncovered."""
        found = self._look(target, to_fill=True, to_click=False, only_seen=False)
        return self._widget(target, found) if found["state"] == "ready" else None

    def handle(self, target: Target) -> WebElement:
        """The target once it exists, seen or not."""
        element = self._gestures.until(lambda: self._locate(target), self._patience)
        if element is None:
            raise self._giving_up(target, {"state": "gone"})
        return self._page.handle(element)

    def at(self, point: Point) -> Target:
        """Whatever is at that place in the viewport."""
        refuse_if_open(self._page)
        self._page.driver.switch_to.default_content()
        if (handle := self._gestures.ask("reach", "elementAt", point.x, point.y)) is None:
            raise StepError(
                tr("The point {x}, {y} is outside the page. Give a point within the window.", x=point.x, y=point.y)
            )
        return self._page.target(self._page.inspect(handle))

    def _locate(self, target: Target) -> Element | None:
        """The driver is left in its frame."""
        if element := self._page.locate_once_more(target):
            self._gestures.work_in(target.frames)
            return element
        refuse_if_open(self._page)
        self._tabs.follow(self._gestures)
        return None

    def _look(
        self, target: Target, to_fill: bool, to_click: bool, only_seen: bool, monitor: Monitor | None = None
    ) -> dict[str, Any]:
        if (element := self._locate(target)) is None:
            return {"state": "gone"}
        log = monitor and monitor.log_settings(is_entry=to_fill)
        found: dict[str, Any] = self._gestures.ask("reach", "aim", element.key, to_fill, to_click, log)
        found["element"] = element
        if found.get("counting") is False:
            self._gestures.count_consequences()
        if found["state"] == "covered":
            found["cover"] = Cover(found["cover"], found["control"], target.frames)
        elif found["state"] == "ready" and found["disabled"] and not only_seen:
            found["state"] = "disabled"
        elif found["state"] == "ready" and target.frames:
            found.update(self._over_frames(target, found["x"], found["y"]))
        if found.get("scrolled") and found["state"] == "ready":
            self._gestures.note_scroll(SCROLL_INTO_VIEW, Node(found["handle"], find_code(target)))
        return found

    def _over_frames(self, target: Target, x: float, y: float) -> dict[str, Any]:
        """A banner of an outer page can cover an element that is in the clear within its own frame."""
        for depth in reversed(range(len(target.frames))):
            frame = iframe(self._page, target.frames[: depth + 1])
            outer = self._gestures.ask("reach", "probeFrame", frame, x, y)
            if outer["cover"]:
                return {"state": "covered", "cover": Cover(outer["cover"], frame, target.frames[:depth])}
            x, y = outer["x"], outer["y"]
        self._page.driver.switch_to.frame(iframe(self._page, target.frames))
        return {}

    def _widget(self, target: Target, found: dict[str, Any]) -> Widget:
        label = target.description.label
        node = self._gestures.node(found["control"]) if found["control"] else Node(found["handle"], find_code(target))
        face = self._gestures.node(found["face"]) if found["face"] else node
        face = replace(face, label=label, offset=found["offset"])
        return Widget(replace(node, label=label) if found["face"] else face, face, **found["widget"])

    def _deal_with(self, found: dict[str, Any], target: Target, waited: float) -> Effect | None:
        match found["state"]:
            case "hidden":
                self._gestures.watch()
                self._revealer.open_one_level(found["control"])
            case "covered":
                return self._popups.clear(found["cover"], may_use_keys=waited > KEYS_AFTER)
            case "gone" if waited > MOMENT and not self._has_sought and target.description.name:
                self._has_sought = True
                self._page.driver.switch_to.default_content()
                self._gestures.work_in(())
                row = target.description.row.partition(CELL_SEPARATOR)[0]
                long_list.seek(self._gestures, row or target.description.name)
        return None

    def _giving_up(self, target: Target, found: dict[str, Any]) -> StepError:
        words = ""
        if found["state"] == "covered":
            with suppress(*FRAME_LOST):
                cover = self._look(target, False, False, False).get("cover")
                words = self._gestures.ask("covers", "words", cover.handle, cover.beneath) if cover else ""
        quote = f' ("{words[:LONGEST_QUOTE]}")' if words else ""
        kind = TargetMissingError if found["state"] == "gone" else StepError
        return kind(tr(PROBLEMS[found["state"]], label=f'"{target.description.label}"', quote=quote))
