"""Past runs: the list, and one run's steps with their screenshots."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QDateTime, QLocale
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from webhand.core.steps import RunResult
from webhand.runtime.privacy import erase_history
from webhand.runtime.state import Outcome, State
from webhand.storage.history import History, PastRun
from webhand.ui.dialogs import ask
from webhand.ui.outcome_card import ENDINGS, OutcomeCard
from webhand.ui.parts import CardList, Label, button, column
from webhand.ui.rows import Row, RowList
from webhand.ui.step_card import StepCard
from webhand.ui.steps_panel import MOST_CARDS


class HistoryPanel(QFrame):
    def __init__(self, state: State, show_run: Callable[[PastRun | None], None]) -> None:
        super().__init__()
        self._state, self._show_run = state, show_run
        self._list: RowList[PastRun] = RowList("Past runs", show_run)
        self._clear = button("Clear the history", self._confirm_clearing, look="link")
        self.setLayout(column(self._list, self._clear, margins=(8, 0, 8, 8)))
        state.history_grew.listen(lambda _: self._refresh())

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            with self._state.reporting():
                runs = History().runs()
                rows = [Row(run, run.title, _when(run), *ENDINGS[run.status][1:]) for run in runs]
                self._list.fill(rows, "Nothing has run yet. Each run will be kept here, with its screenshots.")
                self._clear.setVisible(bool(runs))

    def _confirm_clearing(self) -> None:
        def clear() -> None:
            erase_history()
            self._show_run(None)
            self._refresh()

        warning = Label("Every past run goes for good. Your automations stay.", "soft")
        ask(self, "Clear the history?", [warning], "Clear", clear)


class PastRunView(CardList):
    def __init__(self, state: State) -> None:
        super().__init__("A past run")
        self._state = state

    def show_run(self, run: PastRun) -> None:
        self.clear()
        self.add(Label(run.title[:200], "strong"))
        self.add(Label(_when(run), "small"))
        self.add(OutcomeCard(Outcome(RunResult(run.status, answer=run.answer), run.seconds, run.results), self._state))
        with self._state.reporting():
            steps = list(enumerate(History().steps(run.id)))
            if len(steps) > MOST_CARDS:
                self.add(Label(f"These are the last {MOST_CARDS} of its {len(steps)} steps.", "small"))
            for index, step in steps[-MOST_CARDS:]:
                card = StepCard(step, code_open=False)
                card.add_picture(partial(History().screenshot, run.id, index))
                self.add(card)


def _when(run: PastRun) -> str:
    started = QDateTime.fromSecsSinceEpoch(round(run.started.timestamp()))
    return f"{ENDINGS[run.status][0]} · {QLocale().toString(started, 'd MMM, HH:mm')}"
