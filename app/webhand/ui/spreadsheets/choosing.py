"""From “Run for every row…” to the form that sets the run up."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from webhand.core.errors import SetupError
from webhand.runtime.replays import Saved
from webhand.runtime.rows.runs import RowRuns
from webhand.ui.dialogs import choose_file
from webhand.webview.translation import tr

if TYPE_CHECKING:
    from webhand.runtime.rows.draft import Draft

SHEET_ENDINGS = (".xlsx", ".xlsm", ".csv", ".tsv", ".txt")
SHEETS = tr("Spreadsheets ({endings});;All files (*)", endings=" ".join(f"*{ending}" for ending in SHEET_ENDINGS))


def choose_sheet(parent: QWidget, runs: RowRuns, saved: Saved) -> None:
    choose_file(parent, tr("Choose the sheet"), SHEETS, lambda path: use_sheet(parent, runs, saved, path))


def use_sheet(parent: QWidget, runs: RowRuns, saved: Saved, path: Path) -> None:
    def set_up(read: "Draft | SetupError") -> None:
        from webhand.ui.spreadsheets.setup_form import SetupForm  # It needs the engine, which the worker imports.

        if isinstance(read, SetupError):
            raise read
        SetupForm(parent, runs, read)

    runs.read(saved, path, "", set_up)
