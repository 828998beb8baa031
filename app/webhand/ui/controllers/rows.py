"""Running an automation for every row, in the window. What is slow to import is imported on the worker."""

import os
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from webhand.automation.files import load_automation
from webhand.automation.rows.status import LEFT, RowResult, RowStatus, tally
from webhand.core.downloads import unused_path
from webhand.core.errors import SetupError
from webhand.core.i18n import tr, translatable
from webhand.core.steps import RunResult
from webhand.runtime.failures import explain, without_commands
from webhand.runtime.requests import Request
from webhand.runtime.results import Totals
from webhand.runtime.secrets import find_secret
from webhand.runtime.user_data import downloads_folder
from webhand.ui.controllers.library_model import LibraryModel, Saved
from webhand.ui.controllers.observable import Notifier, Observed
from webhand.ui.controllers.replays import Replays
from webhand.ui.controllers.run_state import Heading, Notice, RunSummary
from webhand.ui.controllers.runner import Runner

if TYPE_CHECKING:
    from webhand.automation.rows.cell_values import Choices
    from webhand.automation.rows.plan import Plan
    from webhand.automation.rows.progress import Ledger
    from webhand.runtime.session import Session
    from webhand.ui.controllers.row_setup import Draft


@dataclass(frozen=True, slots=True)
class Board:
    """The rows of the present run, or of the last."""

    automation: Path
    plan: "Plan"
    results: Path
    start_over: bool = False
    workers: int = 1
    """How many browsers share the rows."""
    began: datetime = field(default_factory=lambda: datetime.now().astimezone())
    """Retrying and carrying on belong to the same run."""
    row_results: dict[int, RowResult] = field(default_factory=dict)
    """The window's own copy."""
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The cells that tell the rows apart, by their heading."""
    records: Mapping[int, Mapping[str, str]] = field(default_factory=dict)
    """The number and address of the record that each row created."""
    halted: str = ""

    def opened(self) -> "AbstractContextManager[Ledger]":
        from webhand.automation.rows.progress import open_ledger

        resume = bool(self.row_results)
        return open_ledger(
            self.plan, self.automation, self.results, start_over=self.start_over, resume=resume, since=self.began
        )

    def showing(self, ledger: "Ledger", halted: str = "") -> "Board":
        from webhand.automation.rows.preview import row_names
        from webhand.automation.rows.receipts import created_records

        return replace(
            self,
            results=ledger.results.path if ledger.results else self.results,
            start_over=self.start_over and self.plan.choices.rehearse,  # The real run is still to come.
            row_results=dict(ledger.row_results),
            names=row_names(self.plan),
            records=created_records(ledger.row_results.values()),
            halted=halted,
        )


class RowRuns:
    def __init__(self, runner: Runner, replays: Replays, library_model: LibraryModel) -> None:
        self.board: Observed[Board | None] = Observed(None)
        self.begun: Notifier[int] = Notifier()
        self.ended: Notifier[RowResult] = Notifier()
        self._runner, self._replays, self._library_model = runner, replays, library_model
        self.ended.listen(lambda row_result: self._shown.row_results.update({row_result.row: row_result}))

    def read(self, saved: Saved, path: Path, worksheet: str, done: "Callable[[Draft | SetupError], object]") -> None:
        def job(_: "Session") -> "Draft | SetupError":
            from webhand.ui.controllers.row_setup import Draft

            try:
                return Draft(saved, path, worksheet)
            except SetupError as error:
                return error

        self._runner.start("preparing", job, done)

    def run(self, draft: "Draft", given: dict[str, str], *, rehearse: bool, start_over: bool, workers: int) -> None:
        from webhand.automation.rows.plan import make_plan

        choices = draft.choices.model_copy(update={"fixed": {**draft.choices.fixed, **given}, "rehearse": rehearse})
        plan = make_plan(draft.automation, draft.sheet, choices)
        if draft.automation != draft.saved.automation:
            self._library_model.keep_change(translatable("Take values from a sheet"), *draft.saved, draft.automation)
        draft.keep()
        board = Board(draft.saved.path, plan, _results_path(plan), start_over, workers)
        self._runner.run(lambda session: self._play(session, board))

    def take_up(self, wanted: RowStatus, entering: Sequence[int] = ()) -> None:
        """Run the rows that failed, or those not run. The sheet and the automation may have been corrected since.

        With rows that the person has asked for `entering`, the sheet is the one that they were looking at.
        """
        board = self._shown

        def job(session: "Session") -> RunSummary:
            current = board if entering else _planned_anew(board, board.plan.choices)
            return self._play(session, current, (wanted,), entering)

        self._runner.run(job)

    def run_for_real(self) -> None:
        board = self._shown

        def job(session: "Session") -> RunSummary:
            plan = _planned_anew(board, board.plan.choices.model_copy(update={"rehearse": False})).plan
            return self._play(
                session, Board(board.automation, plan, _results_path(plan), board.start_over, board.workers)
            )

        self._runner.run(job)

    def settle(self, rows: Sequence[int], *, entered: bool) -> None:
        """The person has said whether the site has the rows."""
        board = self._shown

        def job(_: "Session") -> Board:
            with board.opened() as ledger:
                ledger.settle(rows, entered=entered)
            return board.showing(ledger)

        self._runner.start("preparing", job, self.board.send)

    @property
    def _shown(self) -> Board:
        assert self.board.value, "no rows have been run"
        return self.board.value

    def _play(
        self, session: "Session", board: Board, wanted: Collection[RowStatus] = LEFT, entering: Sequence[int] = ()
    ) -> RunSummary:
        from webhand.automation.rows.batch import Batch
        from webhand.automation.rows.binding import check_supplies
        from webhand.runtime.row_worker import RowWorker, spread

        def row_worker(browser: "Session") -> RowWorker:
            return RowWorker(browser, batch, watching, strict=self._replays.strict)

        @contextmanager
        def open_assistant() -> Iterator[RowWorker]:
            with runner.extra_browser() as extra:
                yield row_worker(extra)

        def warn(text: str) -> None:
            if not session.models.stop.is_set():
                runner.tell(runner.state.notice, Notice(text))

        runner, plan, since = self._runner, board.plan, time.monotonic()
        check_supplies(plan, find_secret)
        with board.opened() as ledger:
            ledger.settle(entering, entered=False)
            runner.tell(self.board, board.showing(ledger))
            batch = Batch(ledger, session.person, wanted)
            watching = _Watching(self, runner, ledger, session)
            try:
                spread(batch, row_worker(session), board.workers, open_assistant, warn)
            except Exception as error:
                if not watching.totals.summary("failed", "").changes:
                    raise
                batch.halt("failed", explain(error))  # What was entered so far must still be shown and kept.
        board = board.showing(ledger, without_commands(batch.halted[1]) if batch.halted else "")
        runner.tell(self.board, board)
        if batch.repaired:
            runner.tell(self._replays.repaired, (Saved(board.automation, plan.automation), batch.repaired))
        result = watching.totals.summary(batch.status, f"{tally(ledger.row_results.values())}.")
        outcome = RunSummary(result, time.monotonic() - since, files=(board.results,))
        runner.keep(plan.title, outcome, board.automation)
        return outcome


class _Watching:
    """The window as a row worker's audience. The list of steps holds the row of the browser on show."""

    def __init__(self, runs: RowRuns, runner: Runner, ledger: "Ledger", shown: "Session") -> None:
        self._runs, self._runner, self._ledger, self._shown = runs, runner, ledger, shown
        self.totals = Totals()

    def perform(self, session: "Session", row: int | None, request: Request) -> RunResult:
        if row:
            self._runner.tell(self._runs.begun, row)
        if session.page is not self._shown.page:
            return self.totals.add(self._runner.perform_unseen(session, request))
        self._runner.tell(
            self._runner.state.heading, Heading(tr("Row {row}", row=row) if row else tr("Before the rows"), "replay")
        )
        return self.totals.add(self._runner.perform(session, request).result)

    def ended(self, row: int, result: RunResult) -> None:
        self._runner.tell(self._runs.ended, self._ledger.row_results[row])


def _planned_anew(board: Board, choices: "Choices") -> Board:
    from webhand.automation.rows.plan import make_plan
    from webhand.sheets.reader import read_sheet

    old = board.plan.sheet
    sheet = read_sheet(old.path, old.worksheet, old.columns)
    return replace(board, plan=make_plan(load_automation(board.automation), sheet, choices))


def _results_path(plan: "Plan") -> Path:
    """Beside the sheet, and never in place of another file."""
    sheet = plan.sheet.path
    folder = sheet.parent if os.access(sheet.parent, os.W_OK) else downloads_folder()
    return unused_path(folder, f"{sheet.stem} {'rehearsal' if plan.choices.rehearse else 'results'}.xlsx")
