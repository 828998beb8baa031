"""What can be done with an automation as a whole."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from webhand.automation.approval import risks_of, with_approval
from webhand.automation.library import Entry
from webhand.core.risks import HARMS
from webhand.runtime.state import Notice, Offer
from webhand.runtime.workspace import Workspace
from webhand.ui.automations.step_forms import ask_for_text
from webhand.ui.dialogs import choose_file
from webhand.ui.outcome_card import reveal

AUTOMATION_FILES = "webhand automations (*.json)"
PYTHON_FILES = "Python files (*.py)"


def ask_for_name(parent: QWidget, workspace: Workspace, entry: Entry) -> None:
    ask_for_text(parent, "Rename", "", entry.name, lambda name: workspace.shelf.rename(entry, name))


def fill_entry_menu(menu: QMenu, parent: QWidget, workspace: Workspace, entry: Entry) -> None:
    shelf, guarded = workspace.shelf, workspace.state.guarded

    def add_export(words: str, kinds: str, name: str, write: Callable[[Path], None]) -> None:
        def export(path: Path) -> None:
            write(path)
            workspace.state.notice.send(Notice(f"Saved {path}", Offer("Show the folder", lambda: reveal(path.parent))))

        menu.addAction(f"{words}…", lambda: choose_file(parent, words, kinds, guarded(export), name))

    def change_start() -> None:
        about = "The address that is opened first. Leave it empty to use whatever page is open."
        ask_for_text(parent, "Start page", about, shelf.editor.automation.start, shelf.editor.set_start)

    def set_strict(strict: bool) -> None:
        workspace.replays.strict = strict

    def set_approved(approved: bool) -> None:
        shelf.editor.apply("Change the approval", with_approval(shelf.editor.automation, approved=approved))

    stem = "_".join(re.findall(r"\w+", entry.name.lower())) or "automation"
    menu.addAction("Rename…", lambda: ask_for_name(parent, workspace, entry))
    menu.addAction("Change the start page…", change_start)
    menu.addAction("Duplicate", guarded(lambda: shelf.duplicate(entry)))
    menu.addSeparator()
    add_export("Export as a file to share", AUTOMATION_FILES, f"{stem}.json", lambda to: shelf.export_file(entry, to))
    add_export("Export as a Selenium script", PYTHON_FILES, f"{stem}.py", lambda to: shelf.export_code("selenium", to))
    add_export("Export as a pytest test", PYTHON_FILES, f"test_{stem}.py", lambda to: shelf.export_code("pytest", to))
    menu.addSeparator()
    strict = menu.addAction("Strict runs: fail if the page has changed")
    strict.setCheckable(True)
    strict.setChecked(workspace.replays.strict)
    strict.toggled.connect(set_strict)
    if risks := risks_of(shelf.editor.automation):
        approval = menu.addAction(f"Let its steps {' or '.join(HARMS[risk] for risk in risks)} without asking")
        approval.setCheckable(True)
        approval.setChecked(set(risks) <= set(shelf.editor.automation.approved))
        approval.toggled.connect(guarded(set_approved))
    menu.addSeparator()
    menu.addAction("Delete", guarded(lambda: shelf.delete(entry)))
