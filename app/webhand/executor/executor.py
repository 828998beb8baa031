"""Performs one action, and reports what came of it."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from selenium.common import exceptions

from webhand.browser.errors import fault_of
from webhand.browser.frames import FRAME_LOST
from webhand.browser.page import Page
from webhand.core.actions import Action, AnswerDialog, Click, Press, Type, target_of, value_of
from webhand.core.errors import NeedsApprovalError, StepError, StoppedError
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.models import LanguageModel
from webhand.core.observations import LEAVE_WARNING, Dialog
from webhand.core.outcomes import Change, Confirmation, Outcome
from webhand.core.targets import Target
from webhand.core.values import Values, holds_secret
from webhand.executor.actionability import Actionability
from webhand.executor.dialogs import asking, dismiss_left_over
from webhand.executor.effect import Effect, Verdict
from webhand.executor.files import Files
from webhand.executor.gestures import NOT_DELIVERED, Gestures
from webhand.executor.handlers import ActionHandlers, Doing
from webhand.executor.monitor import Monitor
from webhand.executor.read_only import Access
from webhand.executor.replacements import with_replacements
from webhand.executor.tabs import Tabs
from webhand.executor.unsaved_work import Departures
from webhand.executor.widgets import dropdown, long_list
from webhand.policy.gate import Gate
from webhand.policy.mandate import Mandate
from webhand.policy.payments import PaymentJudge
from webhand.policy.risks import risk_of


class Executor:
    def __init__(
        self,
        page: Page,
        person: Person,
        *,
        model: Callable[[], LanguageModel] | None = None,
        judge: PaymentJudge | None = None,
        attempts: int = 3,
        patience: float = 15,
    ) -> None:
        """`model` is asked what a site's message means. `patience` is how many seconds to wait for a target."""
        self._monitor = Monitor(model)
        self._page = page
        self._person = person
        self._gate = Gate(person, judge)
        self._tabs = Tabs(page.driver)
        self._files = Files(page, self._tabs, patience)
        self._departures = Departures(page)
        self._attempts = max(1, attempts)
        self._patience = patience
        self._gestures = Gestures(page, self._attempts)
        """What was done in search of the next action's target."""

    def perform(
        self,
        action: Action,
        values: Values,
        mandate: Mandate | None = None,
        access: Access = "write",
        expected: Confirmation | None = None,
    ) -> Iterator[Effect]:
        """Incidental effects, and then the action's own. Only a refused approval, Stop and bad set-up raise."""
        self._page.stop.check()
        self._gate.serve(mandate)
        gestures = self._gestures if target_of(action) else Gestures(self._page, self._attempts)
        self._gestures = Gestures(self._page, self._attempts)
        monitor = self._monitor
        try:
            action, verdict, changes = yield from self._attempt(action, values, gestures, access, expected)
            if verdict.outcome is Outcome.HELD_BACK and monitor.only_looked():
                gestures = Gestures(self._page, self._attempts)
                action, verdict, changes = yield from self._attempt(action, values, gestures, "browse", expected)
        except (StoppedError, KeyboardInterrupt):
            if changes := monitor.broken_off(gestures):
                message = tr("It was stopped while this was being sent. Look on the site before you try again.")
                yield Effect(action, Outcome.UNKNOWN, gestures.code, message, changes=tuple(changes))
            raise
        value = value_of(action)
        betrays_secret = value is not None and holds_secret(value) and gestures.improvised
        code = action.code() if betrays_secret or not gestures.code else gestures.code
        risk, target = self._gate.let_through, target_of(action)
        is_plain = isinstance(action, Click) and target and risk_of(target.description) == risk
        if risk and not is_plain and isinstance(action, Click | Press | Type | AnswerDialog):
            action = action.model_copy(update={"risk": risk})  # Nothing else in the action shows it.
        yield Effect(
            action,
            verdict.outcome,
            code,
            values.mask(verdict.message),
            changes=tuple(changes),
            confirmation=verdict.confirmation and verdict.confirmation.masked(values.mask),
            exchanges=monitor.questions.take_exchanges(),
        )

    def late_changes(self) -> Sequence[Change]:
        """What has been sent since the last action, by a field that saves itself after a pause."""
        return self._monitor.late_changes(self._gestures)

    def seek(self, words: str) -> bool:
        """Scroll lists that draw only the rows in view until one has these words. The next action's code shows it."""
        with suppress(*FRAME_LOST, exceptions.UnexpectedAlertPresentException):
            self._page.driver.switch_to.default_content()
            return long_list.seek(self._gestures, words)
        return False

    def options_of(self, target: Target) -> list[str]:
        """Look into a list that draws its options only while it is open."""
        gestures = Gestures(self._page, attempts=1)
        with suppress(StepError, *FRAME_LOST, *NOT_DELIVERED, exceptions.UnexpectedAlertPresentException):
            if widget := Actionability(gestures, self._tabs, patience=0).at_hand(target):
                return dropdown.glimpse(gestures, widget)
        return []

    def answer_warning(
        self, values: Values, mandate: Mandate | None = None, access: Access = "write"
    ) -> Iterator[Effect]:
        """Let the person answer the page's warning about unsaved work. To stay is a failure of what was to leave."""
        question = tr("The page warns that changes on it may not be saved. Leave it anyway?")
        leaves = self._person.approves_in_advance or self._person.approve(question)
        *_, effect = self.perform(AnswerDialog(accept=leaves), values, mandate, access)
        if not leaves:
            message = tr(
                "The page warned that changes on it may not be saved, so I stayed. Save them first, or add the step: "
                "Answer OK."
            )
            yield replace(effect, outcome=Outcome.FAILED, message=message)
        else:
            left = tr("The page warned that changes on it may not be saved. I left it, as you approved.")
            yield replace(effect, message=f"{left} {effect.message}".strip())

    def leave_shown_file(self) -> None:
        """If the last action opened a PDF, go back to the page that it came from."""
        if self._files.may_be_shown:
            self._files.step_off(self._gestures)

    def latest_file(self) -> Path:
        """What "the downloaded file" means now. Raises StepError if there is none."""
        return self._files.latest(self._gestures)

    def begin_run(self) -> None:
        """Nothing that an earlier run left behind is to hold up this one, or to pass for its own."""
        self.dismiss_dialogs()
        self._departures.disregard_page()
        with suppress(exceptions.WebDriverException):  # If it matters, the first action says so.
            self._files.forget()

    def dismiss_dialogs(self) -> None:
        dismiss_left_over(self._page)

    def follow_tabs(self) -> None:
        """Catch up with a tab that the page opened or closed after the last action had ended, and step off a PDF."""
        self._tabs.follow(self._gestures)
        try:
            self._files.step_off(self._gestures)
        except exceptions.WebDriverException:  # A page that has crashed or frozen can still be left.
            self._departures.disregard_page()

    def _attempt(
        self, action: Action, values: Values, gestures: Gestures, access: Access, expected: Confirmation | None
    ) -> Generator[Effect, None, tuple[Action, Verdict, Sequence[Change]]]:
        """The action as it was performed, what came of it, and what it changed."""

        def perform(action: Action) -> Doing:
            self._monitor.begin(action, values, access, expected)
            if self._files.was_done_by_leaving(action):
                return tr("Back on the page that opened the file.")
            if self._departures.holds(action):
                return asking(Dialog(LEAVE_WARNING))
            result = yield from self._in_an_open_tab(action, values, gestures)
            if held := self._departures.released_by(action):
                return (yield from self._in_an_open_tab(held, values, Gestures(self._page, self._attempts)))
            return result

        try:
            action, result = yield from with_replacements(action, self._person, perform)
            verdict = Verdict(Outcome.WORKED, result) if isinstance(result, str) else result
        except NeedsApprovalError:
            self._monitor.close_log(gestures)
            raise
        except StepError as error:
            verdict = Verdict(error.outcome, str(error))
        except exceptions.WebDriverException as error:
            verdict = self._explain(error)
        return action, *self._monitor.end(gestures, verdict)

    def _handlers(self, gestures: Gestures, values: Values) -> ActionHandlers:
        return ActionHandlers(gestures, values, self._gate, self._tabs, self._files, self._monitor, self._patience)

    def _in_an_open_tab(self, action: Action, values: Values, gestures: Gestures) -> Doing:
        code_before = gestures.code
        try:
            return (yield from self._handlers(gestures, values).do(action))
        except exceptions.NoSuchWindowException as error:
            had_begun = gestures.code != code_before
            said = self._tabs.follow(gestures)
            if had_begun and isinstance(action, Click | Press | AnswerDialog):
                return said
            if had_begun:
                raise StepError(tr("The tab closed before this was finished. Open it again, then retry.")) from error
        return (yield from self._handlers(gestures, values).do(action))

    def _explain(self, error: exceptions.WebDriverException) -> Verdict:
        if isinstance(error, exceptions.UnexpectedAlertPresentException) and (dialog := self._page.dialog()):
            return Verdict(Outcome.FAILED, tr("{dialog} Answer OK or Cancel first.", dialog=asking(dialog)))
        if fault := fault_of(error):
            self._departures.disregard_page()
            return Verdict(Outcome.UNKNOWN, tr("This may or may not have worked. {fault}", fault=fault))
        message = tr(
            "The browser did not finish this ({reason}), so it may or may not have worked. Look before retrying.",
            reason=(error.msg or type(error).__name__).splitlines()[0],
        )
        return Verdict(Outcome.UNKNOWN, message)
