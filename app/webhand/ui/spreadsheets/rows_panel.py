"""The rows of a run: how far it is, how each stands, and what can be done about those that are left."""

from collections import Counter
from functools import partial

from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QTreeWidgetItem

from webhand.automation.rows.status import STATUS_WORDS, RowResult, RowStatus, tally
from webhand.core.i18n import tr
from webhand.runtime.failures import without_commands
from webhand.ui.controllers.rows import Board, RowRuns
from webhand.ui.controllers.run_state import State
from webhand.ui.dialogs import reveal
from webhand.ui.theme import icon
from webhand.ui.widgets import Flow, Item, Label, Table, button, column, empty, frame

MARKS: dict[RowStatus, tuple[str, str]] = {
    "done": ("check-circle", "good"),
    "earlier": ("history", "soft"),
    "rehearsed": ("check-circle-outline", "good"),
    "skipped": ("skip-next-circle-outline", "soft"),
    "missing": ("magnify-close", "warn"),
    "failed": ("close-circle", "bad"),
    "unsure": ("help-circle", "warn"),
    "waiting": ("circle-outline", "faint"),
}
NUMBER, STATUS = 0, 1
STATUS_WIDTH = 135


class RowsPanel(QFrame):
    def __init__(self, state: State, runs: RowRuns) -> None:
        super().__init__()
        self._state, self._runs = state, runs
        self._items: dict[int, QTreeWidgetItem] = {}
        self._title, self._tally, self._halted = Label(look="strong"), Label(look="soft"), Label(look="warn")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Rows finished"))
        self._table = Table(tr("Rows"))
        self._table.currentItemChanged.connect(lambda: self._show_below())
        self._below = column()
        parts = (self._title, self._bar, self._tally, self._halted, self._table, self._below)
        self.setLayout(column(*parts, margins=(12, 0, 12, 10)))
        runs.board.listen(self._show_board)
        runs.begun.listen(self._show_begun)
        runs.ended.listen(self._show_ended)
        state.phase.listen(lambda _: self._show_below())

    def _show_board(self, board: Board | None) -> None:
        if board is None:
            return
        self._title.say(board.plan.title)
        self._halted.say(board.halted)
        named = zip(board.row_results, *board.names.values(), strict=True)
        lines = [[str(number), "", *names] for number, *names in named]
        items = self._table.fill([tr("Row"), tr("Status"), *board.names], lines)
        self._items = dict(zip(board.row_results, items, strict=True))
        self._table.setColumnWidth(STATUS, STATUS_WIDTH)
        for row_result in board.row_results.values():
            self._mark(row_result)
        self._show_progress(board)
        troubled = [each.row for status in ("unsure", "failed", "earlier") for each in _with(board, status)]
        if troubled:
            self._table.setCurrentItem(self._items[troubled[0]])
        self._show_below()

    def _show_begun(self, number: int) -> None:
        item = self._items[number]
        item.setText(STATUS, tr("running"))
        item.setIcon(STATUS, icon("play-circle", "accent"))
        if not self._table.underMouse():
            self._table.scrollToItem(item)

    def _show_ended(self, row_result: RowResult) -> None:
        self._mark(row_result)
        if board := self._runs.board.value:
            self._show_progress(board)
        if self._items[row_result.row] is self._table.currentItem():
            self._show_below()

    def _mark(self, row_result: RowResult) -> None:
        self._items[row_result.row].setText(STATUS, tr(STATUS_WORDS[row_result.status]))
        self._items[row_result.row].setIcon(STATUS, icon(*MARKS[row_result.status]))

    def _show_progress(self, board: Board) -> None:
        self._bar.setRange(0, len(board.row_results))
        self._bar.setValue(len(board.row_results) - len(_with(board, "waiting")))
        self._tally.say(tally(board.row_results.values()))

    def _show_below(self) -> None:
        empty(self._below)
        board, item, idle = self._runs.board.value, self._table.currentItem(), self._state.phase.value == "idle"
        if board and item and (row_result := board.row_results.get(int(item.text(NUMBER)))):
            self._below.addWidget(self._details(board, row_result, idle=idle))
        if board and idle:
            self._below.addWidget(frame(column(*self._next_moves(board), spacing=6)))

    def _details(self, board: Board, row_result: RowResult, *, idle: bool) -> QFrame:
        lines = [
            without_commands(row_result.note),
            *(f"{tr(name)}: {text}" for name, text in board.records.get(row_result.row, {}).items()),
            *(f"{name}: {text}" for name, text in row_result.remembered.items()),
        ]
        heading = Label(
            tr("Row {number}: {status}", number=row_result.row, status=tr(STATUS_WORDS[row_result.status])), "strong"
        )
        items: list[Item] = [heading, Label("\n".join(line[:400] for line in lines if line))]
        if idle and not board.plan.choices.rehearse and (answers := self._answers(row_result)):
            items.append(Flow(*answers))
        return frame(column(*items, margins=10, spacing=6), "card")

    def _answers(self, row_result: RowResult) -> list[QPushButton]:
        settle = partial(self._runs.settle, [row_result.row])
        if row_result.status == "earlier":
            return [button(tr("Enter it again"), partial(self._runs.take_up, "waiting", [row_result.row]))]
        if row_result.status != "unsure":
            return []
        return [
            button(tr("The site has it"), partial(settle, entered=True)),
            button(tr("It is new") if row_result.similar else tr("It is not there"), partial(settle, entered=False)),
        ]

    def _next_moves(self, board: Board) -> list[Item]:
        runs, counts = self._runs, Counter(row_result.status for row_result in board.row_results.values())
        moves = []
        if board.plan.choices.rehearse:
            moves.append(button(tr("Run them for real"), runs.run_for_real, "play", "primary"))
        else:
            if counts["waiting"]:
                moves.append(button(tr("Carry on"), partial(runs.take_up, "waiting"), "play", "primary"))
            if counts["failed"]:
                moves.append(button(tr("Retry the failed rows"), partial(runs.take_up, "failed"), "refresh"))
            if len(similar := [each.row for each in board.row_results.values() if each.similar]) > 1:
                enter = partial(runs.take_up, "waiting", similar)
                moves.append(button(tr("Enter the %n similar row(s)", "", len(similar)), enter))
                moves.append(button(tr("The site has them all"), partial(runs.settle, similar, entered=True)))
            if counts["earlier"] > 1:
                again = partial(runs.take_up, "waiting", [each.row for each in _with(board, "earlier")])
                moves.append(button(tr("Enter the %n row(s) again", "", counts["earlier"]), again))
        results = button(tr("Open the results"), partial(reveal, board.results), "table", "link")
        folder = button(tr("Show the folder"), partial(reveal, board.results.parent), look="link")
        return [
            Flow(*moves),
            Label(tr("Results are in {file}", file=board.results.name), "small"),
            Flow(results, folder),
        ]


def _with(board: Board, status: str) -> list[RowResult]:
    return [row_result for row_result in board.row_results.values() if row_result.status == status]
