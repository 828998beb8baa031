"""The rows that are still to run, handed out to one browser or several, and the reasons to pause."""

import re
import threading
from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from webhand.automation.format import Automation
from webhand.automation.repairs import Repair, rewritten
from webhand.automation.rows.plan import PlannedRow
from webhand.automation.rows.progress import Ledger
from webhand.automation.rows.status import LEFT, RowStatus
from webhand.automation.step_tree import StepPath, splice, step_at
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.risks import Risk
from webhand.core.steps import Status, Step

LIKE_FAILURES = 3


class Batch:
    """Safe to share between threads. To the rows it is the `Person`, who is asked one thing at a time."""

    def __init__(self, ledger: Ledger, person: Person, wanted: Collection[RowStatus] = LEFT) -> None:
        self.ledger, self.plan = ledger, ledger.plan
        self.automation = self.plan.automation
        """With the repairs that rows have proved."""
        self.halted: tuple[Status, str] | None = None
        """How and why the run ended before its last row."""
        self.approves_in_advance = person.approves_in_advance
        self.granted: frozenset[Risk] = frozenset()
        """The kinds that the person allowed in one row. The question may differ in the next, as a file's name does."""
        self._person = person
        self._turn = threading.RLock()
        self._queue = deque(
            row for row in self.plan.rows if ledger.row_results[row.number].status in wanted and not row.problem
        )
        self._failed_before = set(ledger.numbers("failed"))
        self._failures: list[tuple[str, str]] = []
        self._allowed: set[str] = set()
        if ledger.finished and ledger.numbers("earlier") and not ledger.has_progressed:
            self.halt("stopped", tr("Every row was entered before, so nothing was sent."))

    @property
    def remaining(self) -> int:
        return 0 if self.halted else len(self._queue)

    @property
    def status(self) -> Status:
        ledger = self.ledger
        if self.halted:
            return self.halted[0]
        if ledger.finished:  # If no record at all is found, the steps may be at fault.
            return "failed" if len(ledger.numbers("missing")) == len(ledger.row_results) > 1 else "done"
        return "unconfirmed" if ledger.numbers("unsure") and not ledger.numbers("failed") else "failed"

    @property
    def repaired(self) -> Automation | None:
        """The automation to keep in place of the old one. A rehearsal never shows that the site takes the result."""
        return None if self.plan.choices.rehearse or self.automation == self.plan.automation else self.automation

    def take(self) -> PlannedRow | None:
        """Waits while the person is being asked something."""
        with self._turn:
            return self._queue.popleft() if self.remaining else None

    def put_back(self, row: PlannedRow) -> None:
        with self._turn:
            self._queue.appendleft(row)

    def halt(self, status: Status, why: str) -> None:
        self.halted = self.halted or (status, why)

    def grant(self, risks: Iterable[Risk]) -> None:
        with self._turn:
            self.granted = self.granted.union(risks)

    def succeeded(self, repairs: Iterable[Repair], memos: Mapping[StepPath, dict[str, Any]]) -> None:
        with self._turn:
            self._failures.clear()
            if proved := {repair.before: repair for repair in repairs}:
                self.automation = rewritten(self.automation, proved)
            for path, memo in memos.items():
                step = step_at(self.automation, path).model_copy(update={"memo": memo})
                self.automation = self.automation.model_copy(
                    update={"steps": splice(self.automation.steps, path, 1, step)}
                )

    def failed(self, row: PlannedRow, step: Step) -> None:
        """Pause after three like failures. A row that fails again, or finds no record, says nothing about the site."""
        with self._turn:
            if row.number in self._failed_before or self.ledger.row_results[row.number].status == "missing":
                return
            failure = step.instruction, _gist(step.message, row.values.values())
            self._failures = [*self._failures, failure] if failure in self._failures else [failure]
            if len(self._failures) >= LIKE_FAILURES and self.remaining:
                self._failures.clear()
                self.pause(
                    tr(
                        "{like_failures} rows in a row failed at “{instruction}”. {message}",
                        like_failures=LIKE_FAILURES,
                        instruction=step.instruction,
                        message=step.message,
                    )
                )

    def pause(self, why: str) -> None:
        """Until the person says to carry on. With nobody there, the run ends, and can be taken up later."""
        if not self.take_over(tr("Paused. {why}", why=why)):
            self.halt("stopped", why)

    def pick(self, question: str, choices: Sequence[str]) -> int | None:
        with self._turn:
            return self._person.pick(question, choices)

    def approve(self, question: str) -> bool:
        with self._turn:
            if question in self._allowed or self._person.approve(
                tr("{question} This allows it for every row.", question=question)
            ):
                self._allowed.add(question)
            return question in self._allowed

    def ask(self, question: str) -> str | None:
        with self._turn:
            return self._person.ask(question)

    def take_over(self, request: str) -> bool:
        with self._turn:
            return self._person.take_over(request)


def _gist(message: str, values: Iterable[str]) -> str:
    """The message without what differs from row to row."""
    for value in sorted(filter(None, values), key=len, reverse=True):
        message = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "", message)
    return re.sub(r"\d+", "", message)
