"""The movements that every skill is made of. Each is performed and written down as Selenium code in one place."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, TypeVar

from selenium.common import exceptions
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.remote.webelement import WebElement

from webhand.browser.page import Page
from webhand.core import codegen
from webhand.core.masking import MASK
from webhand.core.resources import resource_text
from webhand.core.targets import Frame, Point
from webhand.core.values import Value, Values, holds_secret

T = TypeVar("T")

NOT_DELIVERED = (
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
    exceptions.StaleElementReferenceException,
)
"""WebDriver raises these before it sends any input."""
MODIFIERS = (Keys.CONTROL, Keys.SHIFT, Keys.ALT, Keys.META)
AFTER_PAINT = "requestAnimationFrame(() => requestAnimationFrame(() => arguments[1]()))"
POLL = 0.03
MOMENT = 0.4
"""How long a page may take to react when it gives no sign of being at work."""
LONGEST_WORK = 8.0
"""How long to wait for timers and requests that our input set off."""
SECOND_THOUGHTS = 2.0
"""How long to let a busy page take back a value that it has accepted."""


@dataclass(frozen=True, slots=True)
class Node:
    """A live element in the driver's current frame, and the expression that finds it."""

    handle: WebElement
    code: str
    label: str = ""
    offset: tuple[int, int] | None = None
    """From its centre, where to press when the centre is taken by something else."""


@dataclass(frozen=True, slots=True)
class Wanted:
    """The value that a control should hold."""

    text: str
    code: str
    secret: bool = False

    @classmethod
    def of(cls, value: Value, values: Values) -> "Wanted":
        return cls(values.resolve(value), codegen.value_code(value), holds_secret(value))

    def quote(self, text: str) -> str:
        """Text that came from the value, fit for a message."""
        return f'"{MASK if self.secret else text}"'


class Gestures:
    def __init__(self, page: Page, attempts: int) -> None:
        self.page = page
        self.driver = page.driver
        self.attempts = attempts
        self.improvised = False
        """Whether the code holds text, or a part of a widget, that was worked out from the value."""
        self._lines: list[str] = []
        self._frames: Sequence[Frame] = ()
        self._frames_in_code: Sequence[Frame] = ()

    @property
    def code(self) -> str:
        lines = [*self._lines, *([codegen.LEAVE_FRAMES] if self._frames_in_code else [])]
        runs = ((line, len(list(run))) for line, run in groupby(lines))
        return "\n".join(
            f"for _ in range({count}):\n    {line}" if count > 1 and "\n" not in line else "\n".join([line] * count)
            for line, count in runs
        )

    def work_in(self, frames: Sequence[Frame]) -> None:
        """Say which frame the driver is in for the moves that follow."""
        self._frames = frames

    def changed_tab(self) -> None:
        """Switching tabs leaves any frame by itself."""
        self._frames = self._frames_in_code = ()

    def note(self, line: str) -> None:
        if self._frames != self._frames_in_code:
            self._lines += [codegen.LEAVE_FRAMES] if self._frames_in_code else []
            self._lines += codegen.enter_frames(self._frames)
            self._frames_in_code = self._frames
        self._lines.append(line)

    def forget_last(self) -> None:
        """Drop a move that never reached the page."""
        self._lines.pop()

    def ask(self, script: str, function: str, *arguments: Any) -> Any:
        """Call a function of `resources/scripts/executor/<script>.js`."""
        handles = (each.handle if isinstance(each, Node) else each for each in arguments)
        return self.page.call(f"executor/{script}", function, *handles)

    def watch(self) -> None:
        """From now on, note what happens in the current frame."""
        if not self.ask("watch", "start"):
            self.count_consequences()

    def count_consequences(self) -> None:
        self.driver.execute_script(resource_text("scripts/executor/consequences.js"))

    def until(self, look: Callable[[], T], seconds: float) -> T:
        return self.page.stop.until(look, seconds, POLL)

    def eventually(self, look: Callable[[], T], moment: float = MOMENT) -> T:
        """As `until`, for as long as the page is working on our input and a moment more."""
        start = last_busy = time.monotonic()
        while not (result := look()) and (now := time.monotonic()) < start + LONGEST_WORK:
            if self.ask("watch", "busy"):
                last_busy = now + POLL
            elif now > last_busy + moment:
                return look()
            self.page.stop.sleep(POLL)
        return result

    def await_work(self, seconds: float = LONGEST_WORK) -> None:
        """Let the page finish with the timers and requests that our input set off."""
        self.until(lambda: not self.ask("watch", "busy"), seconds)

    def node(self, handle: WebElement) -> Node:
        """Any element of the current frame."""
        element = self.page.inspect(handle)
        return Node(handle, codegen.find_code(self.page.target(element)), element.description.label)

    def part(self, handle: WebElement) -> Node:
        """A part of a widget, once it has come to rest. Its code waits for it to appear."""
        self.improvised = True
        found: dict[str, Any] = {}

        def at_rest() -> bool:
            found.update(self.ask("reach", "probe", handle))
            return found["state"] in ("ready", "gone", "disabled")

        self.until(at_rest, 2)
        if found.get("scrolled"):
            self.page.settle()
        node = self.node(found.get("face") or handle)
        shown = codegen.awaited(f"(part := {node.code}).is_displayed() and part")
        return replace(node, code=shown, offset=found.get("offset"))

    def click(self, node: Node, how: str = "single") -> None:
        gesture = codegen.CLICKS[how]
        if node.offset:
            x, y = node.offset
            move = f"move_to_element_with_offset({node.code}, {x}, {y})"
            with self._noting(f"ActionChains(driver).{move}.{gesture}().perform()"):
                getattr(self._chain().move_to_element_with_offset(node.handle, x, y), gesture)().perform()
        elif how == "single":
            with self._noting(f"{node.code}.click()"):
                node.handle.click()
        else:
            with self._noting(f"ActionChains(driver).{gesture}({node.code}).perform()"):
                getattr(self._chain(), gesture)(node.handle).perform()

    def click_over(self, node: Node) -> None:
        """Click where the element is, whatever lies on top of it."""
        self.click(replace(node, offset=node.offset or (0, 0)))

    def hover(self, node: Node) -> None:
        self.note(f"ActionChains(driver).move_to_element({node.code}).perform()")
        self._chain().move_to_element(node.handle).perform()

    def point(self, point: Point, gesture: str | None = None) -> None:
        """Move the pointer to a place in the viewport, and make a gesture there such as `click`."""
        self.note(codegen.point_code(point, *([f"{gesture}()"] if gesture else [])))
        mouse = ActionBuilder(self.driver, duration=0)
        mouse.pointer_action.move_to_location(point.x, point.y)  # type: ignore[no-untyped-call]
        if gesture:
            getattr(mouse.pointer_action, gesture)()
        mouse.perform()

    def drag(self, source: Node, *path: tuple[Node, int, int], linger: float = 0) -> None:
        """Hold the source and move through places, each an element and an offset from its centre."""
        chain, lines = self._chain(), ["mouse = ActionChains(driver)"]
        stops = [(source, *(source.offset or (0, 0))), *path]
        for index, (node, x, y) in enumerate(stops):
            last, last_x, last_y = stops[index - 1]
            if index and node is last:  # A list may have moved it aside by now, and to follow it would undo that.
                chain.move_by_offset(x - last_x, y - last_y)
                lines.append(f"mouse.move_by_offset({x - last_x}, {y - last_y})")
            else:
                chain.move_to_element_with_offset(node.handle, x, y)
                lines.append(f"mouse.move_to_element_with_offset({node.code}, {x}, {y})")
            if index == 0:
                chain.click_and_hold()
                lines.append("mouse.click_and_hold()")
            elif linger:
                chain.pause(linger)
                lines[-1] += f".pause({linger})"
        self.note("\n".join([*lines, "mouse.release().perform()"]))
        chain.release().perform()

    def keys(self, node: Node, *keys: str | Wanted) -> None:
        """Send text and Selenium's keys to the element."""
        texts = [key.text if isinstance(key, Wanted) else key for key in keys]
        with self._noting(f"{node.code}.send_keys({', '.join(map(self._text_code, keys))})"):
            try:
                node.handle.send_keys(*texts)
            except exceptions.ElementNotInteractableException:
                # Chrome will not send keys to an element in a closed shadow root, but types wherever the focus is.
                if not self.ask("widgets", "focus", node):
                    raise
                self._send(texts)

    def repeat_key(self, node: Node, key: str, times: int) -> None:
        self.improvised = True
        self.note(f"{node.code}.send_keys({codegen.key_code(key)} * {times})")
        node.handle.send_keys(key * times)

    def chord(self, *keys: str) -> None:
        """Press keys together, wherever the focus is."""
        self.note(codegen.chord_code(keys))
        self._send(keys)

    def script(self, source: str, *arguments: Node | Wanted | str) -> None:
        """For what no mouse or keyboard can do through WebDriver."""
        self.note_script(source, *arguments)
        values = (
            each.handle if isinstance(each, Node) else each.text if isinstance(each, Wanted) else each
            for each in arguments
        )
        self.driver.execute_script(source, *values)

    def note_script(self, source: str, *arguments: Node | Wanted | str) -> None:
        """Write down something that one of our own scripts has done."""
        codes = (each.code if isinstance(each, Node) else self._text_code(each) for each in arguments)
        self.note(f"driver.execute_script({', '.join([codegen.literal(_one_line(source)), *codes])})")

    def note_scroll(self, source: str, node: Node) -> None:
        """As `note_script`. The code waits for the next paint: a list may replace its rows when it has scrolled."""
        self.note(f"driver.execute_async_script({codegen.literal(f'{source}; {AFTER_PAINT}')}, {node.code})")

    @contextmanager
    def _noting(self, line: str) -> Iterator[None]:
        self.note(line)
        try:
            yield
        except NOT_DELIVERED:
            self.forget_last()
            raise

    def _text_code(self, text: str | Wanted) -> str:
        if isinstance(text, Wanted):
            return text.code
        written = codegen.key_code(text)
        self.improvised |= not written.startswith("Keys.") and text != "a"  # as in Control+A
        return written

    def _send(self, keys: Sequence[str]) -> None:
        """As in `send_keys`, a modifier stays down until `Keys.NULL` or the end."""
        chain = self._chain()
        held: list[str] = []
        for key in (*keys, Keys.NULL):
            if key in MODIFIERS:
                held.append(key)
                chain.key_down(key)
            elif key == Keys.NULL:
                while held:
                    chain.key_up(held.pop())
            else:
                chain.send_keys(key)
        chain.perform()

    def _chain(self) -> ActionChains:
        return ActionChains(self.driver, duration=0)


def _one_line(source: str) -> str:
    return " ".join(re.sub(r"^\s*//.*", "", source, flags=re.MULTILINE).split())
