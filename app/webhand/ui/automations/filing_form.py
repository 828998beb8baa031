"""The form for where a step saves its file, and under what name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QFormLayout, QMenu, QWidget

from webhand.automation.file_names import name_parts, parse_name
from webhand.automation.format import Act, Automation
from webhand.core.actions import Download, SavePdf
from webhand.core.errors import SetupError
from webhand.core.filing import Filing, spell_name
from webhand.ui.dialogs import ask, choose_folder
from webhand.ui.parts import Label, button, line_edit, nothing, row, with_menu

ABOUT = "The file keeps its ending, and never replaces another. To use text from the page, add a Remember step first."


def ask_for_filing(
    parent: QWidget, automation: Automation, action: Download | SavePdf, submit: Callable[[Act], object]
) -> None:
    def fill_parts(menu: QMenu) -> None:
        for part in name_parts(automation):
            menu.addAction(part, partial(name.insert, f"{{{part}}}"))

    def save() -> None:
        where, pattern = _whole_folder(folder.text()), parse_name(name.text(), automation)
        filing = Filing(folder=where, name=pattern, skip_fetched=skip.isChecked())
        submit(Act(action=action.model_copy(update={"filing": filing})))

    start = action.filing or Filing()
    folder = line_edit("Folder", start.folder, "webhand’s downloads folder")
    name = line_edit("File name", spell_name(start.name))
    skip = QCheckBox("Skip a file that was fetched before")
    skip.setChecked(start.skip_fetched)
    if isinstance(action, SavePdf):
        skip.hide()
    choose = button("Choose…", lambda: choose_folder(folder, "Save files in", lambda path: folder.setText(str(path))))
    form = QFormLayout()
    form.addRow(Label("Folder", wrap=False), row(folder, choose))
    form.addRow(Label("Name", wrap=False), row(name, with_menu(button("Insert", nothing, "plus"), fill_parts)))
    ask(parent, "Folder and name", [form, Label(ABOUT, "small"), skip], "Save", save)


def _whole_folder(text: str) -> str:
    folder = text.strip()
    if folder and not (Path(folder).is_absolute() or folder.startswith(("~/", "~\\"))):
        raise SetupError("That is not the whole path of a folder. Press Choose… to pick one.")
    return folder
