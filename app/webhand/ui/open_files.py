"""Files that are chosen or dropped on the window: an automation is imported, and a sheet is run row by row."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QWidget

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.ui.controllers.library_model import Saved
from webhand.ui.controllers.rows import RowRuns
from webhand.ui.controllers.workspace import Workspace
from webhand.ui.dialogs import ask, choose_file
from webhand.ui.importing import PROJECT_ENDING, import_file
from webhand.ui.widgets import Label, drop_down

if TYPE_CHECKING:
    from webhand.ui.controllers.row_setup import Draft

AUTOMATION_ENDINGS = (".json", PROJECT_ENDING)
SHEET_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt")
SHEETS = tr("Spreadsheets ({endings});;All files (*)", endings=" ".join(f"*{ending}" for ending in SHEET_ENDINGS))


def choose_sheet(parent: QWidget, runs: RowRuns, saved: Saved) -> None:
    choose_file(parent, tr("Choose the sheet"), SHEETS, lambda path: use_sheet(parent, runs, saved, path))


def use_sheet(parent: QWidget, runs: RowRuns, saved: Saved, path: Path) -> None:
    def set_up(read: "Draft | SetupError") -> None:
        from webhand.ui.spreadsheets.setup_form import SetupForm  # kept out of the window's start-up

        if isinstance(read, SetupError):
            raise read
        SetupForm(parent, runs, read)

    runs.read(saved, path, "", set_up)


def dropped_files(dragged: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile()]


def is_for_the_window(file: Path) -> bool:
    return file.suffix.lower() in (*AUTOMATION_ENDINGS, *SHEET_ENDINGS)


def take_files(parent: QWidget, workspace: Workspace, files: list[Path]) -> None:
    """If an automation and a sheet are dropped together, that automation is run for that sheet."""
    if not workspace.runner.idle:
        raise SetupError(tr("webhand is busy. Drop the file again when it has finished."))
    if other := next((file for file in files if not is_for_the_window(file)), None):
        raise SetupError(
            tr("{name} is neither a sheet (.xlsx, .csv) nor an automation (.json). Drop one of those.", name=other.name)
        )
    sheets = [file for file in files if file.suffix.lower() not in AUTOMATION_ENDINGS]
    if len(sheets) > 1:
        raise SetupError(tr("Drop one sheet at a time."))
    for file in files:
        if file not in sheets:
            import_file(parent, workspace, file)
    if sheets:
        _run_rows(parent, workspace, sheets[0])


def _run_rows(parent: QWidget, workspace: Workspace, sheet: Path) -> None:
    library_model = workspace.library_model

    def run_the_open_one() -> None:
        assert library_model.opened.value
        use_sheet(
            parent, workspace.rows, Saved(library_model.opened.value.path, library_model.editor.automation), sheet
        )

    def run_the_chosen_one() -> None:
        library_model.open(entries[choice.currentIndex()])
        run_the_open_one()

    if library_model.opened.value and library_model.opened.value.automation:
        run_the_open_one()
    elif entries := [entry for entry in library_model.entries.value if entry.automation]:
        choice = drop_down(tr("Automation"), dict(enumerate(entry.name for entry in entries)), 0)
        about = Label(tr("Which automation should run for every row of {name}?", name=sheet.name), "soft")
        ask(parent, tr("Run for every row"), [about, choice], tr("Next"), run_the_chosen_one)
    else:
        raise SetupError(tr("A sheet needs an automation. Press Record, enter one row, then drop the sheet again."))
