"""Rows carried out in one browser, or spread over several."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from webhand.automation.approval import approved_risks
from webhand.automation.browser_reset import BrowserReset
from webhand.automation.format import Automation
from webhand.automation.replay import Replay
from webhand.automation.rows.attempt import Attempt, trouble
from webhand.automation.rows.batch import Batch
from webhand.automation.rows.binding import first_steps, once_automation, row_automation, row_values
from webhand.automation.rows.plan import PlannedRow
from webhand.automation.sign_in import SIGNED_OUT
from webhand.automation.stages import sign_in_steps, types_password
from webhand.core.errors import SetupError, StoppedError
from webhand.core.i18n import tr
from webhand.core.steps import RunResult, StepEvent
from webhand.runtime.failures import explain
from webhand.runtime.requests import CompositeRequest, Request
from webhand.runtime.secrets import find_secret
from webhand.runtime.session import Session


class Audience(Protocol):
    """Whoever follows the run. Each browser calls it from its own thread."""

    def perform(self, session: Session, row: int | None, request: Request) -> RunResult:
        """Run the request for a row or, with no row, for the steps that run once."""

    def ended(self, row: int, result: RunResult) -> None:
        """The ledger has what came of the row."""


class RowWorker:
    """Takes rows from a batch and enters them in one browser."""

    def __init__(
        self,
        session: Session,
        batch: Batch,
        audience: Audience,
        *,
        screenshots: bool = False,
        strict: bool = False,
        folder: Path | None = None,
    ) -> None:
        """`folder` is as in a `ReplayRequest`."""
        self._session, self._batch, self._audience, self._strict = session.asking(batch), batch, audience, strict
        self._plan, self._folder = batch.plan, folder
        self._stepper = self._session.new_stepper(screenshots=screenshots)
        self._stepper.rerun = batch.ledger.rerun
        self._signed_in_for: Counter[int] = Counter()
        self._carried: dict[str, str] = {}
        self._start: BrowserReset | None = None

    def lead(self, after_a_row: Callable[[], None] = lambda: None) -> None:
        """Work until no row is left or the batch is halted. The person is asked to put things right in this browser."""
        try:
            if self._batch.remaining and not self._start:
                self._start = self._get_ready()
            while self._start and (row := self._batch.take()):
                if self._enter(row, self._start).signed_out and self._batch.remaining and not self._sign_in_again(row):
                    self._batch.pause(SIGNED_OUT)
                after_a_row()
        except (StoppedError, KeyboardInterrupt):
            self._batch.halt("stopped", "")

    def assist(self) -> None:
        """Work beside the leader. Raises `SetupError`, and leaves the rows to the others, if it cannot get in."""
        if (result := self._run_once()).status != "done":
            raise SetupError(trouble(result))
        place = self._place()
        while row := self._batch.take():
            if self._enter(row, place).signed_out and not self._sign_in_again(row):
                raise SetupError(SIGNED_OUT)

    def _get_ready(self) -> BrowserReset | None:
        result = self._run_once()
        if result.bad_setup:
            raise SetupError(result.steps[-1].message)
        if result.status != "done":
            self._batch.halt(result.status, trouble(result))
        steps, once = self._plan.automation.steps, self._plan.layout.once
        signed_in = types_password(steps[:once]) and not types_password(steps[once:])
        while signed_in and not self._batch.halted and self._place().asks_to_sign_in():
            self._batch.pause(SIGNED_OUT)
        return None if self._batch.halted else self._place()

    def _place(self) -> BrowserReset:
        return BrowserReset(self._session.page, "" if self._plan.layout.once else self._plan.automation.start)

    def _run_once(self) -> RunResult:
        if not self._plan.layout.once:
            return RunResult("done")
        return self._audience.perform(self._session, None, CompositeRequest(self._once_events))

    def _once_events(self) -> Iterator[StepEvent]:
        automation = once_automation(self._plan, self._batch.automation)
        values, replay = row_values(self._plan, None, find_secret, {}), self._replay(automation)
        given = dict(values.variables)
        yield from replay.run(values)
        self._carried = {name: text for name, text in values.variables.items() if given.get(name) != text}
        if replay.repaired:
            self._batch.succeeded(replay.repairs, replay.memos)

    def _sign_in_again(self, row: PlannedRow) -> bool:
        """Twice at most for one row, if the steps that run once sign in. Returns whether the site took that."""
        automation = self._batch.automation
        length = sign_in_steps(automation.steps)
        if not (0 < length <= self._plan.layout.once and automation.start) or self._signed_in_for[row.number] > 1:
            return False
        self._signed_in_for[row.number] += 1
        values, replay = row_values(self._plan, None, find_secret, {}), self._replay(first_steps(automation, length))
        result = self._audience.perform(self._session, None, CompositeRequest(lambda: replay.run(values)))
        if result.status == "stopped":
            raise StoppedError
        return result.status == "done" and not self._place().asks_to_sign_in()

    def _enter(self, row: PlannedRow, place: BrowserReset) -> Attempt:
        batch = self._batch
        automation = row_automation(self._plan, batch.automation, row, place.start)
        replay = self._replay(automation)
        replay.always_signs_in = True  # A row that signs in does so as its own user.
        attempt = Attempt(batch.ledger, row, replay, row_values(self._plan, row, find_secret, self._carried), place)
        self._stepper.access = "rehearse" if self._plan.choices.rehearse else "write"
        result = self._audience.perform(self._session, row.number, CompositeRequest(attempt.events))
        status = attempt.conclude(result)
        if mandate := self._stepper.mandate:
            batch.grant(mandate.granted)
        self._audience.ended(row.number, result)
        if result.status == "done":
            batch.succeeded(replay.repairs, replay.memos)
        elif result.status not in ("failed", "unconfirmed"):
            batch.halt(result.status, trouble(result))
        elif status == "waiting":
            batch.put_back(row)
        elif not attempt.signed_out:
            batch.failed(row, result.steps[-1])
        return attempt

    def _replay(self, automation: Automation) -> Replay:
        approved = {*approved_risks(self._plan.automation), *self._batch.granted}
        replay = self._session.new_replay(automation, self._stepper, strict=self._strict, approved=approved)
        replay.folder = self._folder
        return replay


def spread(
    batch: Batch,
    leader: RowWorker,
    workers: int,
    open_assistant: Callable[[], AbstractContextManager[RowWorker]],
    warn: Callable[[str], None],
) -> None:
    """The first row runs alone, so that a changed page is repaired once and a run that cannot work ends early."""

    def assist() -> None:
        try:
            with open_assistant() as row_worker:
                row_worker.assist()
        except Exception as error:
            warn(tr("One of the extra browsers has left its rows to the others. {error}", error=explain(error)))

    def call_assistants() -> None:
        if not assistants:
            for _ in range(min(workers, batch.remaining) - 1):
                assistants.append(threading.Thread(target=assist, name="webhand-rows", daemon=True))
                assistants[-1].start()

    assistants: list[threading.Thread] = []
    try:
        leader.lead(call_assistants)
    except Exception:
        batch.halt("failed", "")
        raise
    finally:
        for assistant in assistants:
            assistant.join()
    leader.lead()  # An assistant may have handed back the last row.
