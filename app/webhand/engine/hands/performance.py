"""One action, from the gate to its verdict."""

from collections.abc import Callable, Generator
from dataclasses import replace
from typing import assert_never

from selenium.common.exceptions import UnexpectedAlertPresentException
from selenium.webdriver import Keys

from webhand.core import actions
from webhand.core.errors import StepError
from webhand.core.targets import Description, Point, Target
from webhand.core.values import Value, Values
from webhand.engine import code
from webhand.engine.gate import Gate
from webhand.engine.hands import addresses, dialogs
from webhand.engine.hands.clearance import Clearance
from webhand.engine.hands.effect import Effect
from webhand.engine.hands.outcome import NO_CHANGE, MissedError, conclude
from webhand.engine.hands.reach import Reach
from webhand.engine.hands.saving import Saving
from webhand.engine.hands.scrolling import scroll
from webhand.engine.hands.tabs import Tabs
from webhand.engine.keys import key_constant
from webhand.engine.skills import drag, ticks, upload
from webhand.engine.skills.fill import fill
from webhand.engine.skills.moves import NOT_DELIVERED, Moves, Node, Wanted
from webhand.engine.skills.widget import Sending, Widget
from webhand.engine.trust.risks import risk_of

Doing = Generator[Effect, None, str]
"""Yields incidental effects, returns the message, and raises StepError if the action did not work."""


class Performance:
    def __init__(self, moves: Moves, values: Values, gate: Gate, tabs: Tabs, patience: float) -> None:
        self._moves = moves
        self._page = moves.page
        self._values = values
        self._gate = gate
        self._tabs = tabs
        self._patience = patience
        self._reach = Reach(moves, tabs, patience)
        self._saving = Saving(moves, values, tabs, patience)
        self._clearance = Clearance(moves, values, gate)

    def do(self, action: actions.Action) -> Doing:
        match action:
            case actions.Click(target=spot, how=how):
                return (yield from self._click(spot, how))
            case actions.Hover(target=spot):
                return (yield from self._hover(spot))
            case actions.Type(target=spot, value=value, submit=submit):
                return (yield from self._fill(spot, value, submit=submit))
            case actions.Choose(target=target, value=value):
                return (yield from self._fill(target, value, submit=False))
            case actions.Tick(target=target, on=on):
                return (yield from self._tick(target, on))
            case actions.Press(keys=keys, target=target):
                return (yield from self._press([key_constant(key) for key in keys], target))
            case actions.Drag(target=source, to=goal):
                return (yield from self._drag(source, goal))
            case actions.Scroll(direction=direction, target=spot):
                return (yield from self._scroll(direction, spot))
            case actions.Upload(target=target, value=value):
                return (yield from self._upload(target, self._wanted(value)))
            case actions.Download(target=target, filing=filing):
                return (yield from self._saving.download(target, filing, self._click(target, "single")))
            case actions.SavePdf(filing=filing):
                return self._saving.print_page(filing)
            case actions.AnswerDialog(accept=accept, value=value):
                return self._answer(accept, value)
            case actions.GoTo(value=value):
                return self._go_to(value, new_tab=False)
            case actions.NewTab(value=value):
                return self._go_to(value or "", new_tab=True)
            case actions.Navigate(way=way):
                self._leave_frames()
                addresses.navigate(self._moves, way)
            case actions.SwitchTab(tab=tab):
                return self._tabs.switch(self._moves, tab)
            case actions.CloseTab():
                self._leave_frames()
                self._tabs.close(self._moves)
            case actions.Wait(seconds=seconds):
                self._page.stop.sleep(seconds)
            case actions.WaitForText(value=value, seconds=seconds):
                self._wait_for(self._wanted(value), seconds)
            case _:
                assert_never(action)
        return ""

    def _wanted(self, value: Value) -> Wanted:
        return Wanted.of(value, self._values)

    def _target(self, spot: actions.Spot) -> Target:
        return self._reach.at(spot) if isinstance(spot, Point) else spot

    def _leave_frames(self) -> None:
        dialogs.refuse_if_open(self._page)
        self._page.driver.switch_to.default_content()

    def _conclude(self, sending: Sending = "") -> str:
        return conclude(self._moves, self._tabs, sending)

    def _click(self, spot: actions.Spot, how: str) -> Doing:
        target = self._target(spot)
        submission = None
        if risk_of(target.description):  # The person must see what they are asked about.
            button = (yield from self._reach.widget(target, only_seen=True)).node.handle
            self._clearance.show(button)
            submission = self._clearance.submission(button)
        self._gate.allow_press(target.description, submission)
        self._tabs.note_open()
        if isinstance(spot, Point):
            self._moves.watch()
            self._moves.point(spot, code.CLICKS[how])
            return self._conclude()
        # Only a click that the page never saw is made again.
        for _ in range(self._moves.attempts):
            widget = yield from self._reach.widget(target, to_click=True)
            try:
                self._moves.click(widget.face, how)
            except NOT_DELIVERED:
                self._page.settle()
                continue
            except UnexpectedAlertPresentException:
                pass  # the click opened it
            try:
                return self._conclude(widget.sends)
            except MissedError:
                self._moves.forget_last()
                self._page.settle()
        raise StepError(
            f'"{target.description.label}" kept slipping away from the click. Try again when the page is still.'
        )

    def _hover(self, spot: actions.Spot) -> Doing:
        if isinstance(spot, Point):
            self._target(spot)
            self._moves.watch()
            self._moves.point(spot)
        else:
            self._moves.hover((yield from self._reach.widget(spot, only_seen=True)).face)
        return "" if self._moves.eventually(lambda: self._moves.ask("watch", "changed")) else NO_CHANGE

    def _use(self, target: Target, skill: Callable[[Widget], str]) -> Doing:
        """Apply a skill that sets a state, and so can start again if the page redraws the control under it."""
        for _ in range(self._moves.attempts):
            widget = yield from self._reach.widget(target, to_fill=True)
            code_before = self._moves.code
            try:
                return skill(widget)
            except UnexpectedAlertPresentException:
                return self._conclude()
            except NOT_DELIVERED:
                self._page.settle()
                if self._moves.code != code_before and self._moves.ask("watch", "isNewPage"):
                    return "It made the page load anew, so I could not read the value back."
        raise StepError(f'The page keeps redrawing "{target.description.label}". Try again when it is still.')

    def _fill(self, spot: actions.Spot, value: Value, *, submit: bool) -> Doing:
        target = self._target(spot)

        def skill(widget: Widget) -> str:
            wanted = self._clearance.for_field(value, widget.node, target.description)
            if widget.kind == "other" and target.description.role not in ("combobox", "listbox"):
                # It is opened with a click, and may be a menu of commands.
                self._gate.allow_press(target.description)
                self._gate.allow_press(Description(role="option", name=self._values.mask(wanted.text)))
            with self._clearance.entering(widget.node.handle, wanted):
                return fill(self._moves, widget, wanted, leave=not submit)

        said = yield from self._use(target, skill)
        return (yield from self._press([Keys.ENTER], target)) if submit else said

    def _tick(self, target: Target, on: bool) -> Doing:
        def skill(widget: Widget) -> str:
            if widget.kind == "radio" and not on and self._moves.ask("widgets", "isTicked", widget.node):
                raise StepError(f"{widget.label} cannot be unticked by itself. Choose another option of its group.")
            if widget.kind not in ("tick", "radio"):
                self._gate.allow_press(target.description)
            return ticks.tick(self._moves, widget.node, widget.face, on)

        return self._use(target, skill)

    def _press(self, keys: list[str], target: Target | None) -> Doing:
        moves = self._moves
        if not keys:
            raise StepError("No key was named. Say, for example: Press Enter.")
        node = (yield from self._reach.widget(target)).node if target else None
        if node is None:
            self._enter_focused_frame()
        sending = self._allow_keys(keys, node)
        self._tabs.note_open()
        if node and moves.ask("widgets", "takesFocus", node):
            moves.keys(node, *keys)
        else:
            if node:
                moves.click(node)
            moves.chord(*keys)
        return self._conclude(sending)

    def _enter_focused_frame(self) -> None:
        self._leave_frames()
        while frame := self._moves.ask("outcome", "focusedFrame"):
            self._page.driver.switch_to.frame(frame)
        self._moves.watch()

    def _allow_keys(self, keys: list[str], node: Node | None) -> Sending:
        """Enter and Space press buttons, so they pass the gate as clicks do."""
        is_enter = keys[-1] in (Keys.ENTER, Keys.RETURN, "\n", "\r")
        pressed = self._moves.ask("outcome", "pressedBy", node, is_enter, keys[-1] == Keys.SPACE)
        if pressed["button"]:
            button = self._page.inspect(pressed["button"]).description
            if risk_of(button):
                self._clearance.show(pressed["button"])
            self._gate.allow_press(button, self._clearance.submission(pressed["button"]))
        return "maybe" if is_enter and (pressed["button"] or pressed["inField"]) else ""

    def _drag(self, source: actions.Spot, goal: actions.Spot) -> Doing:
        start, end = self._target(source), self._target(goal)
        if start.frames != end.frames:
            raise StepError("I cannot drag from one embedded page into another. Do this step by hand.")
        to = (yield from self._reach.widget(end, only_seen=True)).face
        held = (yield from self._reach.widget(start)).face
        if isinstance(goal, Point):
            to = replace(to, offset=self._moves.ask("drag", "offsetOf", to, goal.x, goal.y))
        if isinstance(source, Point):
            held = replace(held, offset=self._moves.ask("drag", "offsetOf", held, source.x, source.y))
        return drag.drag(self._moves, held, to)

    def _scroll(self, direction: actions.Direction | None, spot: actions.Spot | None) -> Doing:
        if spot is None:
            self._leave_frames()
            return scroll(self._moves, direction or "down", None)
        target = self._target(spot)
        if direction is None:
            yield from self._reach.widget(target, only_seen=True)
            return ""
        return scroll(self._moves, direction, Node(self._reach.handle(target), code.find_code(target)))

    def _upload(self, target: Target, wanted: Wanted) -> Doing:
        moves, label = self._moves, target.description.label
        file = upload.existing_file(wanted.text)
        field = moves.ask("upload", "ownField", self._reach.handle(target))
        self._gate.allow_upload(file, wanted.text, moves.ask("outcome", "address"))
        if field is None:
            self._gate.allow_press(target.description)
            button = yield from self._reach.widget(target)
            field = upload.field_opened_by(moves, button.face, may_press=button.sends != "surely")
        if field is None:
            raise StepError(f"{label} does not ask for a file. Name the button or field that does.")
        self._tabs.note_open()
        with self._clearance.entering(field, wanted):
            said = upload.send(moves, field, file, wanted, label)
        self._conclude("maybe")
        return said

    def _answer(self, accept: bool, value: Value | None) -> str:
        text = None if value is None else self._clearance.for_dialog(value)
        self._tabs.note_open()
        dialogs.answer(self._moves, self._gate, accept=accept, text=text, patience=self._patience)
        said = self._conclude()
        return "" if said == NO_CHANGE else said

    def _go_to(self, value: Value, *, new_tab: bool) -> str:
        wanted = self._clearance.for_address(value)
        address = self._gate.allow_address(wanted.text) if wanted.text or not new_tab else None
        dialogs.refuse_if_open(self._page)
        if new_tab:
            self._tabs.open(self._moves)
        try:
            if address:
                addresses.go_to(self._moves, address, wanted)
        except UnexpectedAlertPresentException:
            return self._conclude()
        return ""

    def _wait_for(self, wanted: Wanted, seconds: float) -> None:
        def is_shown() -> bool:
            self._tabs.follow(self._moves)
            if (dialog := self._page.dialog()) and wanted.text.casefold() in dialog.text.casefold():
                return True
            dialogs.refuse_if_open(self._page)
            return any(found.visibility != "hidden" for found in self._page.find_text(wanted.text))

        if not self._moves.until(is_shown, seconds):
            raise StepError(
                f"{wanted.quote(wanted.text)} did not appear within {seconds:g} seconds. Check the wording."
            )
