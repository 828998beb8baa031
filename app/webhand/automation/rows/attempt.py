"""One row's replay, watched so that it is always known whether the site may have taken the row."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus

from selenium.common.exceptions import WebDriverException

from webhand.automation.browser_reset import BrowserReset
from webhand.automation.labelled_values import LABELLED, labelled_values
from webhand.automation.record_finder import RecordNotFoundError
from webhand.automation.replay import Replay
from webhand.automation.rows.plan import PlannedRow
from webhand.automation.rows.progress import Ledger
from webhand.automation.rows.receipts import Snapshot, identifiers_in, read_receipt, take_snapshot
from webhand.automation.rows.status import COLLECTED, Receipt, RowStatus
from webhand.automation.sign_in import SIGNED_OUT, SignedOutError, offers_sign_in, signs_in
from webhand.automation.stages import (
    looks_up,
    presses,
    presses_vary,
    pressing_steps,
    reads,
    says_it_submits,
    types_password,
)
from webhand.automation.step_tree import step_target, walk
from webhand.automation.variables import made_names
from webhand.core.actions import Action, AnswerDialog
from webhand.core.errors import StepError, StoppedError, WebhandError
from webhand.core.i18n import tr, translatable
from webhand.core.outcomes import Confirmation, Outcome
from webhand.core.steps import Aimed, RunResult, Started, Step, StepEvent
from webhand.core.tables import Table
from webhand.core.values import Values

IN_FLIGHT = translatable("webhand was cut off in the middle of this row.")
LOOK = translatable("See whether the site has it.")


class Attempt:
    def __init__(self, ledger: Ledger, row: PlannedRow, replay: Replay, values: Values, place: BrowserReset) -> None:
        self._ledger, self._row, self._replay, self._values, self._place = ledger, row, replay, values, place
        plan = ledger.plan
        self._submits = len(plan.automation.steps) if plan.layout.submits is None else plan.layout.submits
        self._steps = plan.automation.steps[plan.layout.once :]
        self._expects_password = types_password(self._steps)
        self._in_flight = False
        is_proven = any(each.only_looked and each.status != "missing" for each in ledger.row_results.values())
        self._is_look_up = is_proven and looks_up(self._steps) and not presses_vary(self._steps)
        """Another row went through every step and changed nothing, so this one is safe to run again."""
        self._submissions = 0
        """The presses made from the step that submits onwards, other than searches."""
        self._submitting = False
        """The latest step is one of them."""
        self._late_presses = () if plan.choices.rehearse else pressing_steps(plan.automation.steps, self._submits)
        self._before: Snapshot | None = None
        self._receipt = Receipt()
        self.signed_out = False

    def events(self) -> Iterator[StepEvent]:
        self._place.tidy()
        new_page, last = True, None
        for event in self._replay.run(self._values):
            if isinstance(event, Started):
                if new_page and not self._submissions:
                    self._refuse_sign_in_page()
                new_page = self._submitting = False
                self._look_before_submitting()
            if isinstance(event, Step) and event.outcome is Outcome.HELD_BACK:
                yield replace(event, outcome=Outcome.WORKED, message=tr("The rehearsal ends here: this would save."))
                return
            if isinstance(event, Step) and _sent(event):
                with suppress(StoppedError):  # The step must still be reported.
                    self._read_receipt()
            yield event
            # A press is done only when the next event is asked for.
            if isinstance(event, Aimed) and presses(event.action) and not event.only_looks:
                self._before_pressing(event.action)
                new_page = True
            elif isinstance(event, Step) and not event.incidental:
                last = event
                if self._submitting and _searched(event):
                    self._submissions, self._submitting = self._submissions - 1, False
        # A site that has signed us out answers a submission with its sign-in page, and the click itself goes well.
        if last and (last.action or not last.success):
            self._refuse_sign_in_page(has_failed=not last.success)

    def conclude(self, result: RunResult) -> RowStatus:
        """Put what came of it in the ledger."""
        why = tr("It was stopped.") if result.status == "stopped" else trouble(result)
        last = result.steps[-1].outcome if result.steps else None
        self.signed_out |= last is Outcome.SIGNED_OUT
        status: RowStatus
        if result.status == "done":
            status, why = "rehearsed" if self._ledger.plan.choices.rehearse else "done", ""
        elif self._found_nothing(result):
            status, why = "missing", result.steps[-1].message
        elif self._may_be_taken(result):
            is_told_to_look = result.status == "unconfirmed" and last is Outcome.UNKNOWN
            status, why = "unsure", why if is_told_to_look else f"{why} {tr(LOOK)}"
        else:
            status = "waiting" if self.signed_out or result.status != "failed" else "failed"
        self._ledger.note(
            self._row.number,
            status,
            why,
            remembered=self._remembered() | _collected(result),
            receipt=self._receipt if status in ("done", "unsure") else Receipt(),
            only_looked=status == "missing" or (status == "done" and self._only_looked(result)),
        )
        return status

    def _found_nothing(self, result: RunResult) -> bool:
        """Whether this is a look-up that failed only because the site has no such record."""
        page = self._place.page
        if result.status != "failed" or self.signed_out or not looks_up(self._steps) or not self._only_looked(result):
            return False
        if isinstance(self._replay.error, RecordNotFoundError):
            return True
        with suppress(WebDriverException, WebhandError):
            status = page.call("extraction/detail_page", "status")
            if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
                return bool(self._replay.position) and page.address() != self._place.start
            # A search that leads straight to a record stays on a page without any of its values if there is none.
            targets = {path: step_target(step) for path, step in walk(self._replay.automation.steps)}
            wanted = [each for each in targets.values() if each and each.description.role == LABELLED]
            is_blank = targets.get(self._replay.position) in wanted and not any(
                labelled_values(page, each) for each in wanted
            )
            return is_blank and (status or HTTPStatus.OK) < HTTPStatus.BAD_REQUEST
        return False

    def _may_be_taken(self, result: RunResult) -> bool:
        if any(change.outcome is not Outcome.REFUSED for change in result.changes):
            sending = list(filter(_sent, result.steps))
            ends_refused = result.steps[-1].outcome is Outcome.REFUSED and self._submissions <= len(sending) + 1
            return not (ends_refused and all(map(self._only_turned_page, sending)))
        return not self._is_look_up and self._submissions > (1 if self._submitting and _was_refused(result) else 0)

    def _only_turned_page(self, step: Step) -> bool:
        """As Next does in a form of several pages: what follows has no message, no entered value and no record's id."""
        known = identifiers_in(self._place.start)
        found = (each for change in step.changes for each in identifiers_in(change.address))
        return step.confirmation == Confirmation(effect="write", form="gone") and all(each in known for each in found)

    def _only_looked(self, result: RunResult) -> bool:
        """A link or a plain GET form may write unnoticed, so other presses count only in steps that read something."""
        actions = (step.action for step in result.steps if step.action and not (step.incidental or _searched(step)))
        others, steps = list(filter(presses, actions)), self._ledger.plan.automation.steps
        return not result.changes and (not others or (reads(steps) and not any(map(says_it_submits, others))))

    def _look_before_submitting(self) -> None:
        if self._replay.position[0] in self._late_presses and (snapshot := take_snapshot(self._place.page)).address:
            self._before = snapshot.masked(self._values.mask)

    def _read_receipt(self) -> None:
        """That of a later press goes first: the earlier ones may only have led through a form's pages."""
        if self._before:
            after = take_snapshot(self._place.page).masked(self._values.mask)
            new, old = read_receipt(self._before, after, self._row.values.values()), self._receipt
            self._receipt = Receipt(addresses=new.addresses + old.addresses, numbers=new.numbers + old.numbers)

    def _before_pressing(self, action: Action) -> None:
        if not (self._in_flight or self._is_look_up):
            self._ledger.note(self._row.number, "unsure", f"{tr(IN_FLIGHT)} {tr(LOOK)}")
            self._in_flight = True
        self._submitting = self._replay.position[0] >= self._submits
        # Agreeing to "Are you sure?" only finishes the press that asked it.
        if self._submitting and not (isinstance(action, AnswerDialog) and self._submissions):
            self._submissions += 1

    def _refuse_sign_in_page(self, *, has_failed: bool = False) -> None:
        if not self._expects_password and (self._place.asks_to_sign_in() or (has_failed and self._offers_sign_in())):
            self.signed_out = True
            raise SignedOutError(SIGNED_OUT)

    def _offers_sign_in(self) -> bool:
        """A site that is also open to the public only takes its controls away, and shows its sign-in link again."""
        with suppress(WebDriverException, StepError):
            return signs_in(self._ledger.plan.automation) and offers_sign_in(self._place.page.observe().elements)
        return False

    def _remembered(self) -> dict[str, str]:
        variables, names = self._values.variables, made_names(self._ledger.plan.automation)
        latest = {name: self._values.mask(variables[name]) for name in names if name in variables}
        return latest | {name: "; ".join(texts) for name, texts in self._replay.results.items()}


def _collected(result: RunResult) -> dict[str, str]:
    """Each collected column as one cell, with a line for each item."""
    table = result.table or Table(())
    return {COLLECTED + name: "\n".join(row[index] for row in table.rows) for index, name in enumerate(table.columns)}


def _sent(step: Step) -> bool:
    return any(change.outcome is not Outcome.REFUSED for change in step.changes)


def _searched(step: Step) -> bool:
    return step.confirmation is not None and step.confirmation.effect == "read"


def _was_refused(result: RunResult) -> bool:
    """By the person or by the site, so that the last press certainly came to nothing."""
    last = result.steps[-1] if result.steps else Step("", Outcome.FAILED)
    is_turned_away = last.outcome is Outcome.SIGNED_OUT and bool(last.changes)
    return result.status == "needs_approval" or last.outcome is Outcome.REFUSED or is_turned_away


def trouble(result: RunResult) -> str:
    """The step that failed, and why."""
    if result.status == "unconfirmed":
        last = next(
            step for step in reversed(result.steps) if any(each.outcome is Outcome.UNKNOWN for each in step.changes)
        )
    elif not result.steps or (last := result.steps[-1]).success:
        return ""
    return last.message if last.outcome is Outcome.SIGNED_OUT else f"{last.instruction}: {last.message}"
