"""The list of automations."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QUrl
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from webhand.automation.library import Entry
from webhand.automation.schedules.schedule import Schedule
from webhand.automation.step_tree import walk
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.ui.controllers.library_model import Saved
from webhand.ui.controllers.replays import secrets_to_ask
from webhand.ui.controllers.workspace import Workspace
from webhand.ui.dialogs import ask, choose_file
from webhand.ui.importing import IMPORTED_FILES, import_file
from webhand.ui.row_list import Row, RowList
from webhand.ui.time_formats import runs_when
from webhand.ui.value_form import ask_for_values
from webhand.ui.widgets import CardList, Label, column, icon_button, line_edit, nothing, row, tick_box, with_menu
from webhand.webview.shortcuts import Standard, action

LONGEST_NAME = 48
NONE_YET = tr("No automations yet.\n\nPress Record and use a site, or run some instructions and save them.")
NONE_FOUND = tr("Nothing matches. Try other words.")


def ask_for_group(parent: QWidget, workspace: Workspace) -> None:
    def run() -> None:
        chosen = [member for member, box in zip(members, boxes, strict=True) if box.isChecked()]
        if not chosen:
            raise SetupError(tr("Tick at least one automation."))
        names = [name for member in chosen for name in secrets_to_ask(member.automation)]
        workspace.replays.strict = strict.isChecked()
        ask_for_values(parent, {}, names, lambda secrets: workspace.replays.run_group(chosen, secrets))

    members = [
        Saved(entry.path, entry.automation) for entry in workspace.library_model.entries.value if entry.automation
    ]
    boxes = [tick_box(_short(member.automation.name), ticked=True) for member in members]
    choices = CardList(tr("Automations to run"), margins=0)
    for box in boxes:
        choices.add(box)
    strict = tick_box(tr("Strict: fail if a page has changed, in place of adapting"), ticked=workspace.replays.strict)
    about = Label(tr("Each runs with its usual values. The group passes only if every one of them does."), "soft")
    ask(parent, tr("Run several automations"), [about, choices, strict], tr("Run them"), run)


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[:LONGEST_NAME]}…"


class LibraryPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._library_model = workspace, workspace.library_model
        self._search = line_edit(tr("Search automations"), hint=tr("Search"))
        self._search.textChanged.connect(self._library_model.search)
        self._search.setAcceptDrops(False)  # A file that is dropped here is for the window.
        self.import_file = action(self, tr("Import an automation…"), self._choose_file, Standard.Open)
        self.run_several = action(self, tr("Run several, for one report…"), lambda: ask_for_group(self, workspace))
        self._list: RowList[Entry] = RowList(tr("Automations"), self._library_model.open)
        more = with_menu(icon_button(tr("More for the library"), nothing, "dots-horizontal"), self._fill_menu)
        self.setLayout(column(row(self._search, more, spacing=2), self._list, margins=(8, 0, 8, 8)))
        self._library_model.entries.listen(self._show)
        workspace.schedules.all.listen(lambda _: self._show(self._library_model.entries.value))
        self._library_model.opened.listen(self._mark)
        workspace.replays.report_wanted.listen(self._save_report)
        workspace.state.phase.listen(lambda _: self._allow_actions())

    def begin_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._workspace.state.guarded(self._library_model.catch_up)()
        return super().event(event)

    def _show(self, entries: list[Entry]) -> None:
        rows = [_row(entry, self._workspace.schedules.all.value.get(entry.path)) for entry in entries]
        self._list.fill(rows, NONE_FOUND if self._search.text() else NONE_YET)
        self._mark(self._library_model.opened.value)
        self._allow_actions()

    def _allow_actions(self) -> None:
        idle = self._workspace.runner.idle
        self.setEnabled(idle)
        self.import_file.setEnabled(idle)
        self.run_several.setEnabled(idle and bool(self._library_model.entries.value))

    def _choose_file(self) -> None:
        take = self._workspace.state.guarded(partial(import_file, self, self._workspace))
        choose_file(self, tr("Import"), IMPORTED_FILES, take)

    def _mark(self, opened: Entry | None) -> None:
        self._list.select(lambda entry: opened is not None and entry.path == opened.path)

    def _save_report(self, write: Callable[[Path], None]) -> None:
        kinds = tr("Text (*.txt);;JUnit XML (*.xml)")
        choose_file(self, tr("Save the report"), kinds, self._workspace.state.guarded(write), "report.txt")

    def _fill_menu(self, menu: QMenu) -> None:
        menu.addActions([self.import_file, self.run_several])


def _row(entry: Entry, schedule: Schedule | None) -> Row[Entry]:
    if entry.automation is None:
        return Row(entry, entry.name, tr("Cannot be opened"), "file-alert-outline", "bad")
    if schedule:
        return Row(entry, entry.name, runs_when(schedule.when), "clock-outline")
    count = len(list(walk(entry.automation.steps)))
    details = [tr("%n step(s)", "", count), QUrl(entry.automation.start).host()]
    return Row(entry, entry.name, " · ".join(filter(None, details)), "lightning-bolt-outline")
