"""The list of automations."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QUrl
from PySide6.QtWidgets import QFrame, QMenu

from webhand.automation.library import Entry
from webhand.automation.schedules.format import Schedule
from webhand.automation.schedules.timing import when_words
from webhand.automation.tree import walk
from webhand.runtime.workspace import Workspace
from webhand.ui.automations.entry_menu import AUTOMATION_FILES
from webhand.ui.automations.group_form import ask_for_group
from webhand.ui.dialogs import choose_file
from webhand.ui.parts import column, icon_button, line_edit, nothing, row, with_menu
from webhand.ui.rows import Row, RowList

NONE_YET = "No automations yet.\n\nPress Record and use a site, or run some instructions and save them."
NONE_FOUND = "Nothing matches. Try other words."


class LibraryPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._shelf = workspace, workspace.shelf
        self._search = line_edit("Search automations", hint="Search")
        self._search.textChanged.connect(self._shelf.search)
        self._list: RowList[Entry] = RowList("Automations", self._shelf.open)
        more = with_menu(icon_button("More for the library", nothing, "dots-horizontal"), self._fill_menu)
        self.setLayout(column(row(self._search, more, spacing=2), self._list, margins=(8, 0, 8, 8)))
        self._shelf.entries.listen(self._show)
        workspace.schedules.all.listen(lambda _: self._show(self._shelf.entries.value))
        self._shelf.opened.listen(self._mark)
        workspace.replays.report_wanted.listen(self._save_report)
        workspace.state.phase.listen(lambda phase: self.setEnabled(phase == "idle"))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._workspace.state.guarded(self._shelf.catch_up)()
        return super().event(event)

    def _show(self, entries: list[Entry]) -> None:
        rows = [_row(entry, self._workspace.schedules.all.value.get(entry.path)) for entry in entries]
        self._list.fill(rows, NONE_FOUND if self._search.text() else NONE_YET)
        self._mark(self._shelf.opened.value)

    def _mark(self, opened: Entry | None) -> None:
        self._list.select(lambda entry: opened is not None and entry.path == opened.path)

    def _save_report(self, write: Callable[[Path], None]) -> None:
        kinds = "Text (*.txt);;JUnit XML (*.xml)"
        choose_file(self, "Save the report", kinds, self._workspace.state.guarded(write), "report.txt")

    def _fill_menu(self, menu: QMenu) -> None:
        import_file = self._workspace.state.guarded(self._shelf.import_file)
        menu.addAction("Import a file…", lambda: choose_file(self, "Import", AUTOMATION_FILES, import_file))
        group = menu.addAction("Run several, for one report…", lambda: ask_for_group(self, self._workspace))
        group.setEnabled(bool(self._shelf.entries.value))


def _row(entry: Entry, schedule: Schedule | None) -> Row[Entry]:
    if entry.automation is None:
        return Row(entry, entry.name, "Cannot be opened", "file-alert-outline", "bad")
    if schedule:
        return Row(entry, entry.name, f"Runs {when_words(schedule.when)}", "clock-outline")
    count = len(list(walk(entry.automation.steps)))
    details = [f"{count} step{'' if count == 1 else 's'}", QUrl(entry.automation.start).host()]
    return Row(entry, entry.name, " · ".join(filter(None, details)), "lightning-bolt-outline")
