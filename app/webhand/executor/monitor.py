"""Follows each action from just before its input to its verdict."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from selenium.common.exceptions import NoSuchWindowException, UnexpectedAlertPresentException, WebDriverException

from webhand.browser import scripts
from webhand.core import actions
from webhand.core.errors import HeldBackError
from webhand.core.i18n import tr
from webhand.core.models import LanguageModel
from webhand.core.observations import Element
from webhand.core.outcomes import Change, Confirmation, Outcome
from webhand.core.values import Values
from webhand.executor import read_only
from webhand.executor.changes import ChangeTracker, changes_of
from webhand.executor.dialogs import asking
from webhand.executor.effect import Verdict
from webhand.executor.evidence import Control, Report, await_report, await_requests
from webhand.executor.gestures import SECOND_THOUGHTS, Gestures
from webhand.executor.model_questions import ModelQuestions
from webhand.executor.navigation import check_page
from webhand.executor.press_context import Entry, PressContext, entry_for
from webhand.executor.read_only import Access
from webhand.executor.tabs import Tabs
from webhand.executor.verdicts import Judge
from webhand.executor.widgets.widget import Sending, Widget
from webhand.executor.writes import outcome_of_writes, writes_in
from webhand.policy.risks import risk_of


class MissedError(Exception):
    """The target moved away as it was pressed. The page saw nothing, so it is safe to press again."""


class Monitor:
    def __init__(self, model: Callable[[], LanguageModel] | None) -> None:
        self.questions = ModelQuestions(model)
        self._tracker = ChangeTracker()
        self._press = PressContext()
        """It outlasts its action while a dialog that the press opened is waiting."""
        self._changes: list[Change] = []
        self._is_watching = self._has_concluded = False
        self._held_a_command = False
        self._check: Callable[[Gestures], str] | None = None

    def begin(self, action: actions.Action, values: Values, access: Access, expected: Confirmation | None) -> None:
        self._action, self._values, self._access = action, values, access
        self._entry: tuple[str, Entry] | None = None
        self._changes, self._has_concluded = [], False
        if not isinstance(action, actions.AnswerDialog):
            self._press, self._is_watching, self._check = PressContext(), False, None
        self._press = replace(self._press, expected=expected)

    def log_settings(self, *, is_entry: bool) -> list[Any]:
        """What `evidence.before` takes after the control."""
        has_entries = self._tracker.has_entries or (not is_entry and self._has_entry_to_keep())
        return [read_only.HOLDS[self._access], has_entries, not is_entry]

    def watch(
        self,
        gestures: Gestures,
        element: Element | None = None,
        widget: Widget | None = None,
        *,
        is_entry: bool = False,
        seen: dict[str, Any] | None = None,
    ) -> None:
        """Input is about to go to the element or, with none, to a point or to whatever has the focus.

        `seen` is the answer of `evidence.before`, if the caller has it already.
        """
        access = self._access
        if not is_entry:
            self._keep_entry()  # Enter is about to be pressed in the field that was just filled in.
        found = seen or gestures.ask(
            "evidence", "before", widget and widget.node, *self.log_settings(is_entry=is_entry)
        )
        control, self._is_watching = Control(**found), True
        if is_entry and element and (entry := entry_for(self._action, element, self._values, control.page)):
            self._entry = self._entry or (element.key, entry)
        is_risky = element is not None and not is_entry and risk_of(element.description) is not None
        only_reads = control.searches or access == "browse" or isinstance(self._action, actions.Download)
        self._press = PressContext(
            control,
            label=element.description.label if element else "",
            record=(element.description.row if element else "") or control.subject,
            entries=[] if control.searches or is_entry else self._tracker.entries_on(control.page),
            earlier=self._tracker.earlier_values(control.page),
            sending=widget.sends if widget and not is_entry else "",
            is_button=element is not None and element.description.role == "button",
            is_risky=is_risky,
            only_reads=(only_reads and not is_risky) or (is_entry and widget is not None and widget.suggests),
            expected=self._press.expected,
            is_entry=is_entry,
        )
        if access != "write":
            self._guard(gestures)

    def check_after_dialogs(self, check: Callable[[Gestures], str]) -> None:
        """If a dialog keeps this action from reading its value back, the action that answers it does so."""
        self._check = check

    def due_check(self, gestures: Gestures) -> Callable[[Gestures], str] | None:
        if self._check is None or gestures.page.dialog():
            return None
        check, self._check = self._check, None
        return check

    def conclude(self, gestures: Gestures, tabs: Tabs, sending: Sending) -> Verdict:
        """Wait for the page's answer to a press, and judge it."""
        self._press = replace(self._press, sending=sending or self._press.sending)
        if self._press.is_entry and self._entry:
            self._keep_entry()
            self._press = replace(self._press, entries=[self._entry[1]])
        try:
            report, moved = self._await(gestures, tabs)
        except UnexpectedAlertPresentException:
            # The page cannot be read while its dialog is open, so the press is judged when that has been answered.
            self._has_concluded = True
            dialog = gestures.page.dialog()
            return Verdict(Outcome.WORKED, asking(dialog) if dialog else "")
        self.close_log(gestures)
        if verdict := self._held_back(report):
            self._has_concluded = True
            return verdict
        judge = Judge(self._press, report, self.questions)
        verdict = judge.verdict()
        self._has_concluded = True
        if report.loaded and not judge.writes and not moved:
            check_page(gestures, report.page, tr("the page that this leads to"))
        self._changes += self._tracker.account(self._press, verdict, report, judge.writes)
        return replace(verdict, outcome=Outcome.WORKED, message=moved) if moved and verdict.outcome.success else verdict

    def end(self, gestures: Gestures, verdict: Verdict) -> tuple[Verdict, Sequence[Change]]:
        """The last word on the action, and what it changed."""
        if verdict.outcome is Outcome.UNKNOWN and not self._has_concluded:
            return verdict, self.broken_off(gestures)
        if self._is_watching and not self._has_concluded:
            if verdict.outcome.success:
                self._keep_entry()
            with suppress(WebDriverException):  # The next action finds the log, if a dialog is in the way now.
                verdict = self._self_saved(gestures) or verdict
        return verdict, self._changes

    def late_changes(self, gestures: Gestures) -> Sequence[Change]:
        """What fields have sent by themselves since the last action, as those do that save after a pause."""
        self._changes = []
        if self._press.control and any(
            not entry.is_sent for entry in self._tracker.entries_on(self._press.control.page)
        ):
            with suppress(WebDriverException):
                gestures.await_work(SECOND_THOUGHTS)
                self._self_saved(gestures)
        return self._changes

    def broken_off(self, gestures: Gestures) -> Sequence[Change]:
        """What may have been sent by an action that was stopped, or lost its browser, before its verdict."""
        if self._press.may_write and self._access == "write" and gestures.code and not self._has_concluded:
            self._changes += changes_of(self._press, self._press.entries, Outcome.UNKNOWN)
        elif self._access != "write":
            self.close_log(gestures)
        return self._changes

    def only_looked(self) -> bool:
        """Whether the press that was just held back may be made after all, since it searches or turns a page."""
        is_press = self._has_concluded and not self._held_a_command
        return is_press and not self._press.only_reads and read_only.looks_up(self._press, self.questions)

    def close_log(self, gestures: Gestures) -> None:
        # Not through the page, which raises after Stop: a hold must not outlast the run.
        with suppress(WebDriverException):
            scripts.call(gestures.driver, "executor/watch", "closeLog")

    def _guard(self, gestures: Gestures) -> None:
        if read_only.declares_write(self._press):
            self.close_log(gestures)
            raise HeldBackError(read_only.held_back_message(self._press))
        if self._access != "browse" and (hold := read_only.looser_hold(self._press)):
            gestures.ask("watch", "openLog", hold, True)

    def _await(self, gestures: Gestures, tabs: Tabs) -> tuple[Report, str]:
        """The report, and the words for a change of tab if there was one."""
        press = self._press
        expects_write = press.expected is not None and press.expected.effect == "write"

        def awaited() -> Report:
            return await_report(gestures, press.control, press.sending, press.values, expects_write=expects_write)

        try:
            report = awaited()
        except NoSuchWindowException:  # A pop-up that closes itself has done its work.
            self._press = replace(press, expected=None)
            return Report(), tabs.follow(gestures)
        if report.missed:
            raise MissedError
        if any(request.form for request in report.requests) and not report.loaded:
            self.close_log(gestures)
            gestures.until(tabs.has_changed, 0.3)
        if (moved := tabs.follow(gestures)) and any(request.form for request in report.requests):
            report = replace(awaited(), requests=report.requests, loaded=True)
        return report, moved

    def _self_saved(self, gestures: Gestures) -> Verdict | None:
        report, press = await_requests(gestures), self._press
        if verdict := self._held_back(report):
            return verdict
        sent = replace(report, requests=[replace(request, by="press") for request in report.requests])
        writes = [write for write in writes_in(sent, None, commits=False) if write.command or not press.only_reads]
        if writes and press.control:
            is_saved = outcome_of_writes(writes) is Outcome.WORKED and not any(write.declined for write in writes)
            entries = [entry for entry in self._tracker.entries_on(press.control.page) if not entry.is_sent]
            if self._entry and not any(write.carries for write in writes):
                entries = [entry for entry in entries if entry.control == self._entry[1].control]
            if entries or isinstance(self._action, actions.Drag):
                outcome = Outcome.WORKED if is_saved else Outcome.UNKNOWN
                self._changes += changes_of(press, entries, outcome, report.page["address"])
                self._tracker.mark_sent(entries if is_saved else [])
        return None

    def _held_back(self, report: Report) -> Verdict | None:
        if (held := read_only.held_write(report)) is None:
            return None
        self._held_a_command = held.command
        return Verdict(Outcome.HELD_BACK, read_only.held_back_message(self._press))

    def _has_entry_to_keep(self) -> bool:
        return bool(self._entry and self._press.is_entry and self._press.control and not self._press.control.searches)

    def _keep_entry(self) -> None:
        if self._entry and self._has_entry_to_keep():
            self._tracker.enter(*self._entry)
