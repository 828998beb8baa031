"""Bringing an automation's file, or the tests of a Selenium IDE project, into the library."""

from itertools import islice
from pathlib import Path

from PySide6.QtWidgets import QWidget

from webhand.core.i18n import tr
from webhand.ui.controllers.workspace import Workspace
from webhand.ui.dialogs import inform
from webhand.ui.widgets import CardList, Item, Label

PROJECT_ENDING = ".side"
IMPORTED_FILES = tr("Automations and Selenium IDE projects (*.json *.side)")
MOST_LINES = 50
"""For each test. Its steps show every command that was not imported."""


def import_file(parent: QWidget, workspace: Workspace, file: Path) -> None:
    if file.suffix.lower() == PROJECT_ENDING:
        _import_project(parent, workspace, file)
    else:
        workspace.library_model.import_file(file)


def _import_project(parent: QWidget, workspace: Workspace, file: Path) -> None:
    from webhand.automation.side import importer  # kept out of the window's start-up

    translations = importer.import_project(file)
    workspace.library_model.import_all([each.automation for each in translations])
    items: list[Item] = [Label(importer.summary(translations))]
    if noted := [each for each in translations if each.notes]:
        notes = CardList(tr("What did not carry over"), margins=0)
        notes.setMinimumHeight(240)
        for each in noted:
            lines = [*islice(importer.note_lines(each), MOST_LINES)]
            more = [tr("And %n more.", "", len(each.notes) - len(lines))] * (len(each.notes) > len(lines))
            notes.add(Label(each.automation.name, "strong"))
            notes.add(Label("\n".join([*lines, *more]), "soft").selectable())
        items.append(notes)
    inform(parent, tr("Imported from Selenium IDE"), items, 620)
