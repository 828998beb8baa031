"""Pointing at a list, collecting it, and what can then be done with its table."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from webhand.automation.format import Automation, Collect
from webhand.automation.wording import collection_words
from webhand.core.i18n import tr
from webhand.core.steps import Aimed, RunEvent
from webhand.core.tables import Collection, Column
from webhand.runtime.failures import without_commands
from webhand.runtime.requests import CompositeRequest
from webhand.sheets.writer import write_table
from webhand.storage.folders import home_folder
from webhand.storage.private_profile import is_private
from webhand.ui.controllers import recording
from webhand.ui.controllers.observable import Notifier, Observed
from webhand.ui.controllers.run_state import Heading, RunSummary
from webhand.ui.controllers.runner import Runner
from webhand.ui.controllers.table_model import Board, Stage, check_columns

if TYPE_CHECKING:
    from webhand.browser.page import Page
    from webhand.core.observations import Element
    from webhand.runtime.session import Session
    from webhand.ui.controllers.collect_job import Job


def unfinished_file() -> Path:
    return home_folder() / "collecting" / "unfinished.json"


class CollectController:
    def __init__(self, runner: Runner, save: Callable[[Automation], None]) -> None:
        self.board: Observed[Board | None] = Observed(None)
        self.wanted: Notifier[None] = Notifier()
        """The table should be brought into view."""
        self._runner, self._save = runner, save
        self._edits: dict[str, Column] = {}
        self._job: Job | None = None
        """The one whose rows are on the board."""
        self._is_working = False
        runner.state.events.listen(self._follow_run)
        runner.state.outcome.listen(self._take_result)
        runner.state.phase.listen(self._follow_phase)

    def recover(self) -> None:
        """Bring back the table that was being collected when webhand last closed."""
        if is_private() or not unfinished_file().exists():
            return
        from webhand.ui.controllers.collect_job import Job, load_unfinished

        found = load_unfinished(unfinished_file())
        self._job = Job(found.collection, found.start, found.progress)
        self._begin(self._job.board("unfinished", tr("This was not finished when webhand last closed.")))

    def point(self, done: Callable[[Board], object] | None = None) -> None:
        """Let the person click an item. The list around it goes to `done`, or else on the board."""

        def preview(page: "Page", element: "Element") -> "Job":
            from webhand.ui.controllers.collect_job import Job

            return Job.pointed_at(page, element)

        def take(job: "Job") -> None:
            self._job = self._job if done else job
            (done or self._begin)(job.board("preview"))

        recording.point_at(self._runner, preview, take, at_list=True)

    def point_at_detail(self) -> None:
        """Open an item, let the person click a detail that they want, and come back to the list."""
        if not ((job := self._job) and (board := self.board.value) and board.collection and board.rows):
            return
        job.choose(board.wanted())

        def work(session: "Session") -> Board:
            from webhand.ui.controllers.collect_job import go_to

            stepper = session.new_stepper()
            list_address = job.open_an_item(stepper)
            try:
                job.add_detail(session.page, recording.await_click(self._runner, session.page))
            finally:
                if list_address and not session.page.stop.is_set():
                    go_to(stepper, list_address)
            return job.board("preview")

        self._runner.state.points_at_list = False
        self._runner.start("preparing", work, self._show)

    def choose(self, chosen: Callable[[Collection], Collection]) -> None:
        """`chosen` applies the choices of the form."""
        if (board := self.board.value) and board.collection:
            collection = chosen(board.collection.model_copy(update={"columns": board.columns}))
            if collection.details != board.collection.details:
                self._edits = {name: each for name, each in self._edits.items() if each.renamed or not each.opened}
                board = replace(board, columns=collection.columns) if board.stage == "preview" else board
            self.board.send(replace(board, collection=collection))

    def edit(self, columns: Sequence[Column]) -> None:
        """Rename or drop columns, also while more rows and columns are on their way."""
        check_columns(columns)
        if board := self.board.value:
            self._edits |= {column.name: column for column in columns if column not in board.columns}
            self._show(board)

    def collect(self) -> None:
        from webhand.ui.controllers.collect_job import Job

        if (board := self.board.value) and board.collection:
            self._run(Job(board.wanted(), board.start))

    def carry_on(self) -> None:
        if self._job and (board := self.board.value) and board.collection:
            self._job.choose(board.collection.model_copy(update={"columns": self._job.collection.columns}))
            self._run(self._job)

    def save(self, path: Path) -> int:
        """Returns the number of rows."""
        assert self.board.value, "there is no table"
        from webhand.sheets.cell_types import typed_rows  # Babel is slow to import

        table = self.board.value.table()
        write_table(path, table.columns, typed_rows(table), overwrite=True)  # The file dialog has asked.
        return len(table.rows)

    def keep(self) -> None:
        if (board := self.board.value) and board.collection:
            name, step = (
                tr("Collect {value}", value=board.collection.listing.label or "a list"),
                Collect(collection=board.wanted()),
            )
            self._save(Automation(name=name, start=board.start, steps=(step,)))

    def clear(self) -> None:
        if (board := self.board.value) and board.collection and board.stage == "unfinished":
            unfinished_file().unlink(missing_ok=True)
        self._job = None
        self.board.send(None)
        self.remove_outlines()

    def remove_outlines(self) -> None:
        def remove(session: "Session") -> None:
            session.page.call_in_every_frame("outline", "draw", [])

        self._runner.start("preparing", remove, lambda _: None)

    def _run(self, job: "Job") -> None:
        if self._runner.idle:
            self._is_working, self._job = True, job
            self._show(job.board("collecting"))
            self._runner.start("running", lambda session: self._work(session, job), lambda _: None)
            self.wanted.send(None)

    def _work(self, session: "Session", job: "Job") -> None:
        """On the worker."""
        runner, title = self._runner, collection_words(job.collection)
        kept_in = None if is_private() else unfinished_file()
        runner.tell(runner.state.heading, Heading(title, "replay"))
        growing: Notifier[Board] = Notifier()
        growing.listen(self._show)
        events = partial(job.events, session.new_stepper(), lambda board: runner.tell(growing, board), kept_in)
        outcome = runner.perform(session, CompositeRequest(events))
        runner.keep(title, outcome)
        runner.tell(runner.state.outcome, outcome)
        board = job.board("done" if outcome.result.status == "done" else "unfinished", _remark(outcome))
        runner.tell(growing, board)  # The rows are shown even if the disk now fails.
        if kept_in and board.stage == "done":
            kept_in.unlink(missing_ok=True)
        elif kept_in and board.rows:
            job.keep(kept_in)

    def _begin(self, board: Board, edits: dict[str, Column] | None = None) -> None:
        self._edits = edits or {}
        self._show(board)
        self.wanted.send(None)

    def _show(self, board: Board) -> None:
        self.board.send(board.edited(self._edits))

    def _follow_phase(self, phase: str) -> None:
        if phase == "idle":
            self._is_working = False
            if (board := self.board.value) and board.stage == "collecting":
                self._show(replace(board, stage="unfinished"))

    def _follow_run(self, event: RunEvent) -> None:
        """An instruction or a replay is collecting."""
        if isinstance(event, Aimed) and event.table and not self._is_working:
            if (board := self.board.value) and board.stage == "collecting":
                self._show(Board.of("collecting", event.table))
            else:
                self._begin(Board.of("collecting", event.table))

    def _take_result(self, outcome: RunSummary | None) -> None:
        if outcome and not self._is_working and (table := outcome.result.table) and table.rows:
            stage: Stage = "done" if outcome.result.status == "done" else "unfinished"
            was_growing = self.board.value is not None and self.board.value.stage == "unfinished"
            self._begin(Board.of(stage, table, _remark(outcome)), self._edits if was_growing else None)


def _remark(outcome: RunSummary) -> str:
    steps = outcome.result.steps
    last = next((step for step in reversed(steps) if step.table or (step is steps[-1] and not step.success)), None)
    return without_commands(last.message) if last else ""
