"""One action, from the gate to its verdict."""

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from typing import assert_never

from selenium.common.exceptions import UnexpectedAlertPresentException
from selenium.webdriver import Keys

from webhand.core import actions, codegen
from webhand.core.actions import Direction
from webhand.core.codegen import key_constant, scroll_script
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.targets import Description, Point, Target
from webhand.core.values import Value, Values
from webhand.executor import dialogs, navigation
from webhand.executor.actionability import Actionability
from webhand.executor.downloads import Saving
from webhand.executor.effect import Effect, Verdict
from webhand.executor.files import Files
from webhand.executor.gestures import NOT_DELIVERED, Gestures, Node, Wanted
from webhand.executor.monitor import MissedError, Monitor
from webhand.executor.recipients import Recipients
from webhand.executor.tabs import Tabs
from webhand.executor.verdicts import no_change
from webhand.executor.widgets import drag, fill, grid, text_field, ticks, tree, upload
from webhand.executor.widgets.widget import Sending, Widget
from webhand.policy.gate import Gate

Doing = Generator[Effect, None, Verdict | str]
"""Yields incidental effects. Returns a verdict or, for an action that worked, only its message. Raises StepError."""


def scroll(gestures: Gestures, direction: Direction, within: Node | None) -> str:
    found = gestures.ask("scrolling", "boxFor", within, direction in ("left", "right"))
    if not found["any"]:
        return tr("Everything is in view already: there is nothing to scroll.")
    box = found["box"]
    before = gestures.ask("scrolling", "position", box)
    gestures.script(scroll_script(direction), *([gestures.node(box)] if box else []))
    if not gestures.eventually(lambda: gestures.ask("scrolling", "position", box) != before, moment=0.1):
        return tr("It does not scroll any further that way.")
    gestures.page.settle()
    return ""


class ActionHandlers:
    def __init__(
        self,
        gestures: Gestures,
        values: Values,
        gate: Gate,
        tabs: Tabs,
        files: Files,
        monitor: Monitor,
        patience: float,
    ) -> None:
        self._monitor = monitor
        self._gestures = gestures
        self._page = gestures.page
        self._values = values
        self._gate = gate
        self._tabs = tabs
        self._files = files
        self._patience = patience
        self._reach = Actionability(gestures, tabs, patience, monitor)
        self._saving = Saving(gestures, values, files)
        self._clearance = Recipients(gestures, values, gate)

    def do(self, action: actions.Action) -> Doing:
        match action:
            case actions.Click(target=spot, how=how):
                return (yield from self._click(spot, how))
            case actions.Hover(target=spot):
                return (yield from self._hover(spot))
            case actions.Type():
                return (yield from self._fill(action))
            case actions.Choose(target=target, value=value, how=change):
                return (yield from self._fill(actions.Type(target=target, value=value), change))
            case actions.Expand(target=target, on=on):
                return (yield from self._expand(target, on))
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
            case actions.SaveAs(value=value):
                return self._saving.rename(value, may_move=not self._gate.is_planned)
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
                navigation.navigate(self._gestures, way)
            case actions.SwitchTab(tab=tab):
                return self._tabs.switch(self._gestures, tab)
            case actions.CloseTab():
                self._leave_frames()
                self._tabs.close(self._gestures)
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

    def _conclude(self, sending: Sending = "") -> Verdict:
        return self._monitor.conclude(self._gestures, self._tabs, sending)

    def _click(self, spot: actions.Spot, how: str) -> Doing:
        target = self._target(spot)
        if isinstance(spot, Point):
            self._clearance.allow_press(self._reach.handle(target), target.description)
            self._tabs.note_open()
            self._gestures.watch()
            self._monitor.watch(self._gestures)
            self._gestures.point(spot, codegen.CLICKS[how])
            return self._conclude()
        # Only a click that the page never saw is made again.
        is_allowed = False
        for _ in range(self._gestures.attempts):
            widget = yield from self._reach.widget(target, to_click=True)
            try:
                if not is_allowed:
                    if self._clearance.allow_press(widget.node.handle, target.description):
                        widget = yield from self._reach.widget(target, to_click=True)
                    is_allowed = True
                    self._tabs.note_open()
                with suppress(UnexpectedAlertPresentException):  # the click opened it
                    self._gestures.click(widget.face, how)
            except NOT_DELIVERED:
                self._page.settle()
                continue
            try:
                return self._conclude(widget.sends)
            except MissedError:
                self._gestures.forget_last()
                self._page.settle()
        raise StepError(
            tr(
                '"{label}" kept slipping away from the click. Try again when the page is still.',
                label=target.description.label,
            )
        )

    def _hover(self, spot: actions.Spot) -> Doing:
        if isinstance(spot, Point):
            self._target(spot)
            self._gestures.watch()
            self._gestures.point(spot)
        else:
            self._gestures.hover((yield from self._reach.widget(spot, only_seen=True)).face)
        return "" if self._gestures.eventually(lambda: self._gestures.ask("watch", "changed")) else no_change()

    def _use(self, target: Target, skill: Callable[[Widget], str]) -> Doing:
        """Apply a skill that sets a state, and so can start again if the page redraws the control under it."""
        for _ in range(self._gestures.attempts):
            widget = yield from self._reach.widget(target, to_fill=True)
            code_before = self._gestures.code
            try:
                return skill(widget)
            except UnexpectedAlertPresentException:
                return self._conclude()
            except NOT_DELIVERED:
                self._page.settle()
                if self._gestures.code != code_before and self._gestures.ask("watch", "isNewPage"):
                    return tr("It made the page load anew, so I could not read the value back.")
        raise StepError(
            tr('The page keeps redrawing "{label}". Try again when it is still.', label=target.description.label)
        )

    def _fill(self, typing: actions.Type, change: str = "set") -> Doing:
        target, value, submit = self._target(typing.target), typing.value, typing.submit

        def skill(widget: Widget) -> str:
            wanted = self._clearance.for_field(value, widget.node, target.description)
            if widget.kind == "cell":
                self._gate.allow_press(target.description)
            if widget.kind == "other" and target.description.role not in ("combobox", "listbox"):
                # It is opened with a click, and may be a menu of commands.
                self._gate.allow_press(target.description)
                self._gate.allow_press(Description(role="option", name=self._values.mask(wanted.text)))
            with self._clearance.entering(widget.node.handle, wanted):
                if typing.edits_within:
                    return text_field.edit(self._gestures, widget, wanted, typing.after or "", typing.replaces)
                if typing.append:
                    return fill.append(self._gestures, widget, wanted)
                if change != "set":
                    return (fill.add if change == "add" else fill.remove)(self._gestures, widget, wanted)
                return fill.fill(self._gestures, widget, wanted, leave=not submit)

        try:
            said = yield from self._use(target, skill)
        except grid.DialogOpenedError as opened:
            self._monitor.check_after_dialogs(opened.read_back)
            return self._answer(True, value) if opened.is_editor else self._conclude()
        is_finished = not submit or target.description.role == "gridcell"  # Enter would open its editor again.
        return said if is_finished else (yield from self._press([Keys.ENTER], target))

    def _tick(self, target: Target, on: bool) -> Doing:
        def skill(widget: Widget) -> str:
            if widget.kind == "radio" and not on and self._gestures.ask("widgets", "isTicked", widget.node):
                raise StepError(
                    tr("{label} cannot be unticked by itself. Choose another option of its group.", label=widget.label)
                )
            if widget.kind not in ("tick", "radio"):
                self._gate.allow_press(target.description)
            return ticks.tick(self._gestures, widget.node, widget.face, on)

        return self._use(target, skill)

    def _expand(self, target: Target, on: bool) -> Doing:
        widget = yield from self._reach.widget(target, to_fill=True)
        if self._gestures.ask("trees", "isOpen", widget.node) is None:  # It does not say, so the click is all there is.
            return (yield from self._click(target, "single"))
        self._gate.allow_press(target.description)
        return (
            yield from self._use(
                target, lambda ready: tree.expand(self._gestures, ready.face, on, is_veiled=ready.is_veiled)
            )
        )

    def _press(self, keys: list[str], target: Target | None) -> Doing:
        gestures = self._gestures
        if not keys:
            raise StepError(tr("No key was named. Say, for example: Press Enter."))
        node = (yield from self._reach.widget(target)).node if target else None
        if node is None:
            self._enter_focused_frame()
        sending = self._allow_keys(keys, node)
        self._tabs.note_open()
        if node and gestures.ask("widgets", "takesFocus", node):
            gestures.keys(node, *keys)
        else:
            if node:
                gestures.click(node)
            gestures.chord(*keys)
        return self._conclude(sending)

    def _enter_focused_frame(self) -> None:
        self._leave_frames()
        while frame := self._gestures.ask("recipients", "focusedFrame"):
            self._page.driver.switch_to.frame(frame)
        self._gestures.watch()
        self._monitor.watch(self._gestures)

    def _allow_keys(self, keys: list[str], node: Node | None) -> Sending:
        """Enter and Space press buttons, so they pass the gate as clicks do."""
        is_enter = keys[-1] in (Keys.ENTER, Keys.RETURN, "\n", "\r")
        pressed = self._gestures.ask("recipients", "pressedBy", node, is_enter, keys[-1] == Keys.SPACE)
        if pressed["button"]:
            self._clearance.allow_press(pressed["button"], self._page.inspect(pressed["button"]).description)
        return "maybe" if is_enter and (pressed["button"] or pressed["inField"]) else ""

    def _drag(self, source: actions.Spot, goal: actions.Spot) -> Doing:
        start, end = self._target(source), self._target(goal)
        if start.frames != end.frames:
            raise StepError(tr("I cannot drag from one embedded page into another. Do this step by hand."))
        to = (yield from self._reach.widget(end, only_seen=True)).face
        held = (yield from self._reach.widget(start)).face
        if isinstance(goal, Point):
            to = replace(to, offset=self._gestures.ask("drag", "offsetOf", to, goal.x, goal.y))
        if isinstance(source, Point):
            held = replace(held, offset=self._gestures.ask("drag", "offsetOf", held, source.x, source.y))
        return drag.drag(self._gestures, held, to, to_point=isinstance(goal, Point))

    def _scroll(self, direction: actions.Direction | None, spot: actions.Spot | None) -> Doing:
        if spot is None:
            self._leave_frames()
            return scroll(self._gestures, direction or "down", None)
        target = self._target(spot)
        if direction is None:
            yield from self._reach.widget(target, only_seen=True)
            return ""
        return scroll(self._gestures, direction, Node(self._reach.handle(target), codegen.find_code(target)))

    def _upload(self, target: Target, wanted: Wanted) -> Doing:
        gestures, label = self._gestures, target.description.label
        files = {path: upload.existing_file(self._files.path_for(gestures, path)) for path in wanted.text.split("\n")}
        field = gestures.ask("upload", "ownField", self._reach.handle(target))
        for written, file in files.items():
            self._gate.allow_upload(file, written, gestures.ask("recipients", "address"))
        if field is None:
            self._gate.allow_press(target.description)
            button = yield from self._reach.widget(target)
            field = upload.field_opened_by(gestures, button.face, may_press=button.sends != "surely")
        if field is None:
            raise StepError(tr("{label} does not ask for a file. Name the button or field that does.", label=label))
        self._tabs.note_open()
        gestures.watch()
        self._monitor.watch(gestures, replace(self._page.inspect(field), description=target.description), is_entry=True)
        with self._clearance.entering(field, wanted):
            said = upload.send(gestures, field, [*files.values()], wanted, label)
        verdict = self._conclude("maybe")
        return said if verdict.outcome.success else verdict

    def _answer(self, accept: bool, value: Value | None) -> Verdict:
        text = None if value is None else self._clearance.for_dialog(value)
        self._tabs.note_open()
        dialogs.answer(self._gestures, self._gate, accept=accept, text=text, patience=self._patience)
        verdict = self._conclude()
        if verdict.outcome.success and (check := self._monitor.due_check(self._gestures)):
            return Verdict(Outcome.WORKED, check(self._gestures))
        return Verdict(Outcome.WORKED) if verdict.outcome is Outcome.NO_CHANGE else verdict

    def _go_to(self, value: Value, *, new_tab: bool) -> Verdict | str:
        wanted = self._clearance.for_address(value)
        address = self._gate.allow_address(wanted.text) if wanted.text or not new_tab else None
        dialogs.refuse_if_open(self._page)
        if new_tab:
            self._tabs.open(self._gestures)
        try:
            if address:
                navigation.go_to(self._gestures, address, wanted)
        except UnexpectedAlertPresentException:
            return self._conclude()
        return ""

    def _wait_for(self, wanted: Wanted, seconds: float) -> None:
        def is_shown() -> bool:
            self._tabs.follow(self._gestures)
            if (dialog := self._page.dialog()) and wanted.text.casefold() in dialog.text.casefold():
                return True
            dialogs.refuse_if_open(self._page)
            return any(found.visibility != "hidden" for found in self._page.find_text(wanted.text))

        if not self._gestures.until(is_shown, seconds):
            raise StepError(
                tr(
                    "{text} did not appear within {seconds} seconds. Check the wording.",
                    text=wanted.quote(wanted.text),
                    seconds=f"{seconds:g}",
                )
            )
