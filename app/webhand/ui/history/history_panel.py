"""The list of past runs."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from webhand.core.i18n import tr
from webhand.runtime.user_data import erase_history
from webhand.storage.history import History, PastRun
from webhand.ui.controllers.run_state import State
from webhand.ui.dialogs import ask
from webhand.ui.history.past_run import when_and_how
from webhand.ui.row_list import Row, RowList
from webhand.ui.steps.outcome_card import ENDINGS
from webhand.ui.widgets import Label, button, column


class HistoryPanel(QFrame):
    def __init__(self, state: State, show_run: Callable[[PastRun | None], None]) -> None:
        super().__init__()
        self._state, self._show_run = state, show_run
        self._shown: PastRun | None = None
        self._list: RowList[PastRun] = RowList(tr("Past runs"), self._show)
        self._clear = button(tr("Clear the history"), self._confirm_clearing, look="link")
        self.setLayout(column(self._list, self._clear, margins=(8, 0, 8, 8)))
        state.history_grew.listen(lambda _: self._follow_history())

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _show(self, run: PastRun | None) -> None:
        self._shown = run
        self._show_run(run)

    def _follow_history(self) -> None:
        """Refresh the list, and close the run on show if the history was erased."""
        with self._state.reporting():
            if self._shown and not History().count():
                self._show(None)
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            with self._state.reporting():
                runs = History().runs()
                rows = [Row(run, run.title, when_and_how(run), *ENDINGS[run.status][1:]) for run in runs]
                self._list.fill(rows, tr("Nothing has run yet. Each run will be kept here, with its screenshots."))
                self._clear.setVisible(bool(runs))

    def _confirm_clearing(self) -> None:
        def clear() -> None:
            erase_history()
            self._follow_history()

        warning = Label(tr("Every past run goes for good. Your automations stay."), "soft")
        ask(self, tr("Clear the history?"), [warning], tr("Clear"), clear)
