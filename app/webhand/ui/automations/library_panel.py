"""The list of automations."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QUrl
from PySide6.QtWidgets import QFrame, QMenu

from webhand.automation.library import Entry
from webhand.automation.schedules.format import Schedule
from webhand.automation.tree import walk
from webhand.runtime.workspace import Workspace
from webhand.ui.automations.entry_menu import AUTOMATION_FILES
from webhand.ui.automations.group_form import ask_for_group
from webhand.ui.dialogs import choose_file
from webhand.ui.parts import column, icon_button, line_edit, nothing, row, with_menu
from webhand.ui.rows import Row, RowList
from webhand.ui.times import runs_when
from webhand.webview.shortcuts import Standard, action
from webhand.webview.translation import tr

NONE_YET = tr("No automations yet.\n\nPress Record and use a site, or run some instructions and save them.")
NONE_FOUND = tr("Nothing matches. Try other words.")


class LibraryPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._shelf = workspace, workspace.shelf
        self._search = line_edit(tr("Search automations"), hint=tr("Search"))
        self._search.textChanged.connect(self._shelf.search)
        self._search.setAcceptDrops(False)  # A file that is dropped here is for the window.
        self.import_file = action(self, tr("Import an automation…"), self._choose_file, Standard.Open)
        self.run_several = action(self, tr("Run several, for one report…"), lambda: ask_for_group(self, workspace))
        self._list: RowList[Entry] = RowList(tr("Automations"), self._shelf.open)
        more = with_menu(icon_button(tr("More for the library"), nothing, "dots-horizontal"), self._fill_menu)
        self.setLayout(column(row(self._search, more, spacing=2), self._list, margins=(8, 0, 8, 8)))
        self._shelf.entries.listen(self._show)
        workspace.schedules.all.listen(lambda _: self._show(self._shelf.entries.value))
        self._shelf.opened.listen(self._mark)
        workspace.replays.report_wanted.listen(self._save_report)
        workspace.state.phase.listen(lambda _: self._allow_actions())

    def begin_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._workspace.state.guarded(self._shelf.catch_up)()
        return super().event(event)

    def _show(self, entries: list[Entry]) -> None:
        rows = [_row(entry, self._workspace.schedules.all.value.get(entry.path)) for entry in entries]
        self._list.fill(rows, NONE_FOUND if self._search.text() else NONE_YET)
        self._mark(self._shelf.opened.value)
        self._allow_actions()

    def _allow_actions(self) -> None:
        idle = self._workspace.runner.idle
        self.setEnabled(idle)
        self.import_file.setEnabled(idle)
        self.run_several.setEnabled(idle and bool(self._shelf.entries.value))

    def _choose_file(self) -> None:
        choose_file(self, tr("Import"), AUTOMATION_FILES, self._workspace.state.guarded(self._shelf.import_file))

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
