"""The form for where a step saves its file, and under what name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QMenu, QWidget

from webhand.automation.file_names import name_parts, parse_name
from webhand.automation.format import Act, Automation
from webhand.core.actions import Download, SavePdf
from webhand.core.errors import SetupError
from webhand.core.filing import Filing, spell_name
from webhand.ui.dialogs import ask, choose_folder
from webhand.ui.parts import Label, button, line_edit, nothing, row, tick_box, with_menu
from webhand.webview.translation import tr

ABOUT = tr(
    "The file keeps its ending, and never replaces another. To use text from the page, add a Remember step first."
)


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
    folder = line_edit(tr("Folder"), start.folder, tr("webhand’s downloads folder"))
    name = line_edit(tr("File name"), spell_name(start.name))
    skip = tick_box(tr("Skip a file that was fetched before"), ticked=start.skip_fetched)
    if isinstance(action, SavePdf):
        skip.hide()
    choose = button(
        tr("Choose…"), lambda: choose_folder(folder, tr("Save files in"), lambda path: folder.setText(str(path)))
    )
    form = QFormLayout()
    form.addRow(Label(tr("Folder"), wrap=False), row(folder, choose))
    form.addRow(Label(tr("Name"), wrap=False), row(name, with_menu(button(tr("Insert"), nothing, "plus"), fill_parts)))
    ask(parent, tr("Folder and name"), [form, Label(ABOUT, "small"), skip], tr("Save"), save)


def _whole_folder(text: str) -> str:
    folder = text.strip()
    if folder and not (Path(folder).is_absolute() or folder.startswith(("~/", "~\\"))):
        raise SetupError(tr("That is not the whole path of a folder. Press Choose… to pick one."))
    return folder
