"""From “Run for every row…” to the form that sets the run up."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from webhand.core.errors import SetupError
from webhand.runtime.replays import Saved
from webhand.runtime.rows_runs import RowRuns
from webhand.ui.dialogs import choose_file

if TYPE_CHECKING:
    from webhand.runtime.rows_draft import Draft

SHEETS = "Spreadsheets (*.xlsx *.xlsm *.csv *.tsv *.txt);;All files (*)"


def choose_sheet(parent: QWidget, runs: RowRuns, saved: Saved) -> None:
    def set_up(read: "Draft | SetupError") -> None:
        from webhand.ui.spreadsheets.setup_form import SetupForm  # It needs the engine, which the worker imports.

        if isinstance(read, SetupError):
            raise read
        SetupForm(parent, runs, read)

    def read(path: Path) -> None:
        runs.read(saved, path, "", set_up)

    choose_file(parent, "Choose the sheet", SHEETS, read)
