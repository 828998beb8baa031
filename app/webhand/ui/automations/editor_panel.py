"""The open automation: run it, and change its steps."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from webhand.automation.calls import has_for_each
from webhand.automation.format import Automation
from webhand.automation.library import Entry
from webhand.automation.step_tree import StepPath
from webhand.core.i18n import tr
from webhand.ui.automations.add_step_menu import StepAdder
from webhand.ui.automations.entry_menu import ask_for_name, export_as_file, fill_entry_menu
from webhand.ui.automations.inspector import Inspector
from webhand.ui.automations.schedule_card import ScheduleCard
from webhand.ui.automations.schedule_form import ask_for_schedule
from webhand.ui.automations.step_tree import StepTree
from webhand.ui.controllers.library_model import Saved
from webhand.ui.controllers.replays import secrets_to_ask, variables_to_ask
from webhand.ui.controllers.run_state import Notice, Offer
from webhand.ui.controllers.step_placement import place_after
from webhand.ui.controllers.workspace import Workspace
from webhand.ui.dialogs import ask
from webhand.ui.open_files import choose_sheet
from webhand.ui.tab_order import keeping_focus
from webhand.ui.value_form import ask_for_values
from webhand.ui.widgets import (
    STRETCH,
    Flow,
    Label,
    action_button,
    button,
    column,
    empty,
    frame,
    icon_button,
    nothing,
    row,
    with_menu,
)
from webhand.webview.shortcuts import Standard, action

MARGINS = (12, 0, 12, 10)


class EditorPanel(QStackedWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._library_model = workspace, workspace.library_model
        guarded = workspace.state.guarded
        self._name, self._start = Label(look="title"), Label(look="small")
        self._problem = Label(look="bad")
        self._tree = StepTree()
        self._inspector = column()
        self._below = frame(self._inspector)
        self._make_actions()
        self._lay_out()
        self._tree.currentItemChanged.connect(lambda: self._inspect())
        self._tree.switched.connect(guarded(lambda path, on: self._library_model.editor.set_enabled(path, on)))
        self._tree.dropped.connect(
            guarded(lambda path, to: self._tree.select(self._library_model.editor.move(path, to)))
        )
        self._library_model.opened.listen(self._open)
        self._library_model.added.listen(self._announce)
        self._library_model.edited.listen(self._show)
        self._library_model.step_wanted.listen(self._tree.select)
        workspace.state.phase.listen(lambda _: self._allow_actions())

    def _make_actions(self) -> None:
        guarded = self._workspace.state.guarded
        self._run = action(self, tr("Run automation"), guarded(self.run), "Ctrl+F5")
        self._rows = action(self, tr("Run for every row…"), self._run_rows)
        self._rehearse = action(self, tr("Rehearse"), guarded(lambda: self.run(rehearse=True)))
        self._start_over = action(self, tr("Do every record again"), guarded(self._ask_to_start_over))
        self._scheduling = action(self, tr("Schedule…"), guarded(self._schedule))
        self._undo = action(
            self, tr("Undo the change"), guarded(lambda: self._library_model.editor.undo()), Standard.Undo
        )
        self._redo = action(
            self, tr("Redo the change"), guarded(lambda: self._library_model.editor.redo()), Standard.Redo
        )
        for each, name in ((self._undo, tr("Undo")), (self._redo, tr("Redo"))):
            each.setIconText(name)
            each.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            self.addAction(each)
        self.export_file = action(
            self,
            tr("Export the automation…"),
            lambda: export_as_file(self, self._workspace, self._entry),
            Standard.Save,
        )
        self.menu_items = [self._run, self._rows, self._scheduling, None, self._undo, self._redo]

    def _allow_actions(self) -> None:
        entry, idle = self._library_model.opened.value, self._workspace.runner.idle
        usable = idle and entry is not None and entry.automation is not None
        self.setEnabled(idle)
        for each in (self._run, self._rehearse, self._start_over, self._rows, self._scheduling, self.export_file):
            each.setEnabled(usable)
        self._undo.setEnabled(usable and self._library_model.editor.undo_label is not None)
        self._redo.setEnabled(usable and self._library_model.editor.redo_label is not None)

    def _lay_out(self) -> None:
        guarded = self._workspace.state.guarded
        more = with_menu(icon_button(tr("More for this automation"), nothing, "dots-horizontal"), self._fill_menu)
        top = row(column(self._name, self._start, spacing=0), more, margins=(2, 0, 0, 0))
        top.setStretch(0, 1)
        add = with_menu(button(tr("Add a step"), nothing, "plus"), self._fill_additions)
        tools = Flow(action_button(self._run, "play", "primary"), add)
        rows = row(
            Flow(action_button(self._rows, "table", "link"), action_button(self._scheduling, "clock-outline", "link")),
            action_button(self._undo, "undo", "quiet"),
            action_button(self._redo, "redo", "quiet"),
            spacing=0,
        )
        again = action_button(self._start_over, "refresh", "link")
        self._for_records = frame(column(Flow(action_button(self._rehearse, "eye-outline", "link"), again)))
        card = ScheduleCard(self._workspace)
        self.addWidget(
            frame(column(top, tools, rows, self._for_records, card, self._tree, self._below, margins=MARGINS))
        )
        delete = button(tr("Delete it"), guarded(lambda: self._library_model.delete(self._entry)), "trash-can-outline")
        title = Label(tr("This file cannot be opened"), "title")
        self.addWidget(frame(column(title, self._problem, row(delete, STRETCH), STRETCH, margins=MARGINS)))

    @property
    def _entry(self) -> Entry:
        assert self._library_model.opened.value, "the panel is shown only while one is open"
        return self._library_model.opened.value

    def _open(self, entry: Entry | None) -> None:
        self._allow_actions()
        if entry:
            self.setCurrentIndex(entry.automation is None)
            self._problem.say(entry.problem)
            self._tree.fill(Automation(name=""))
            if entry.automation:
                self._show(entry.automation)

    def _announce(self, entry: Entry) -> None:
        rename = Offer(tr("Rename it"), lambda: ask_for_name(self, self._workspace, entry))
        self._workspace.state.notice.send(
            Notice(tr("Saved as “{name}”. Any change is saved as you make it.", name=entry.name), rename)
        )

    def _show(self, automation: Automation) -> None:
        editor = self._library_model.editor
        self._name.say(automation.name)
        self._for_records.setVisible(has_for_each(automation))
        self._start.say(
            tr("Starts at {address}", address=automation.start[:90])
            if automation.start
            else tr("Starts on the open page")
        )
        self._undo.setToolTip(tr("Undo: {change}", change=tr(editor.undo_label or "")))
        self._redo.setToolTip(tr("Redo: {change}", change=tr(editor.redo_label or "")))
        self._allow_actions()
        with keeping_focus(self._below, self._tree):
            self._tree.fill(automation)
            self._inspect()

    def _inspect(self) -> None:
        with keeping_focus(self._below, self._tree):
            empty(self._inspector)
            self._inspector.addWidget(shown := self._inspector_or_advice())
            shown.show()

    def _inspector_or_advice(self) -> QWidget:
        if path := self._tree.selected:
            return Inspector(self._workspace, path, self._tree.select, self.run)
        if self._tree.topLevelItemCount():
            return Label(tr("Click a step to change it. Drag to reorder; untick to skip."), "small")
        return Label(tr("There are no steps. Press Add a step."), "small")

    def run(self, first: StepPath | None = None, *, rehearse: bool = False, start_over: bool = False) -> None:
        self._tree.setFocus()  # A value that is still being typed takes effect.
        automation, replays = self._library_model.editor.automation, self._workspace.replays
        saved = Saved(self._entry.path, automation)
        variables, secrets = variables_to_ask(automation), secrets_to_ask(automation)
        ask_for_values(
            self,
            variables,
            secrets,
            lambda given: replays.run(saved, given, first, rehearse=rehearse, start_over=start_over),
        )

    def _ask_to_start_over(self) -> None:
        about = Label(tr("Records that were done before are done a second time, including the one that you showed."))
        ask(self, tr("Do every record again"), [about], tr("Run"), lambda: self.run(start_over=True))

    def _run_rows(self) -> None:
        self._tree.setFocus()
        choose_sheet(self, self._workspace.rows, Saved(self._entry.path, self._library_model.editor.automation))

    def _schedule(self) -> None:
        self._tree.setFocus()
        ask_for_schedule(
            self, self._workspace.schedules, Saved(self._entry.path, self._library_model.editor.automation)
        )

    def _fill_menu(self, menu: QMenu) -> None:
        fill_entry_menu(menu, self, self._workspace, self._entry)

    def _fill_additions(self, menu: QMenu) -> None:
        place = place_after(self._library_model.editor.automation, self._tree.selected)
        StepAdder(self, self._workspace, place, self._tree.select).fill(menu)
