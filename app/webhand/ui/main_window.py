"""The window: automations on the left, the page in the middle, steps on the right, and instructions below."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from threading import Thread

from PySide6.QtCore import QEventLoop, QObject, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from webhand.automation.library import Entry
from webhand.core.i18n import tr
from webhand.runtime.background_runner import BackgroundRunner
from webhand.runtime.user_data import downloads_folder, forget_old_screenshots, profiles_folder
from webhand.storage.folders import home_folder
from webhand.storage.history import PastRun
from webhand.ui.automations.editor_panel import EditorPanel
from webhand.ui.automations.library_panel import LibraryPanel
from webhand.ui.banners import Banners
from webhand.ui.collecting.table_panel import TablePanel
from webhand.ui.controllers import recording
from webhand.ui.controllers.rows import Board
from webhand.ui.controllers.run_state import Phase
from webhand.ui.controllers.runner import Runner
from webhand.ui.controllers.workspace import Workspace
from webhand.ui.first_run import Onboarding
from webhand.ui.help import show_about, show_shortcuts
from webhand.ui.history.history_panel import HistoryPanel
from webhand.ui.history.past_run import PastRunPanel
from webhand.ui.instruction_box import InstructionBar
from webhand.ui.menus import Items, Role, editing_actions, fill_menu_bar, with_role
from webhand.ui.open_files import dropped_files, take_files
from webhand.ui.panes import LEFT, RIGHT, BrowserPane, Panes, restore_layout, store_layout
from webhand.ui.spreadsheets.rows_panel import RowsPanel
from webhand.ui.status_bar import StatusBar
from webhand.ui.steps.code_view import python_lexer
from webhand.ui.steps.steps_panel import StepsPanel
from webhand.ui.tab_order import move_focus
from webhand.ui.tabs import Tab, Tabs
from webhand.ui.theme import app_icon
from webhand.ui.tray import Tray
from webhand.ui.widgets import column, frame
from webhand.webview.shortcuts import Standard, action, reserved
from webhand.webview.widget import BrowserWidget

DEMO = "webhand://demo/"
CLOSING_PATIENCE_MS = 10_000


@dataclass(frozen=True, slots=True)
class Launch:
    """What the command line asked for."""

    address: str | None = None
    model: str | None = None
    embedder: str | None = None
    browser: str = ""


class _CallQueue(QObject):
    """Carries calls from other threads to the window's."""

    posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, call: Callable[[], object]) -> None:
        call()


class MainWindow(QMainWindow):
    def __init__(self, launch: Launch) -> None:
        super().__init__()
        self._settings = QSettings(str(home_folder() / "window.ini"), QSettings.Format.IniFormat)
        self.browser = BrowserWidget(profiles_folder(), downloads_folder())
        model, post = launch.model, _CallQueue(self).posted.emit
        self._runner = Runner(self.browser.command_executor, post, model, launch.embedder)
        signed_in = self.browser.keeps_sign_ins
        background = BackgroundRunner(self.browser.hidden_tabs, post, model, launch.embedder, signed_in=signed_in)
        self.workspace = Workspace(self._runner, background)
        self.tray = Tray(self, self.workspace)
        self.setWindowTitle("webhand")
        self.setWindowIcon(app_icon())
        self._lay_out()
        self._connect()
        fill_menu_bar(self.menuBar(), _menus(self))
        restore_layout(self, self.panes, self._settings)
        self.setAcceptDrops(True)
        self.instruction_bar.box.setFocus()
        self._launch: Launch | None = launch

    def find_automation(self) -> None:
        self.left.turn_to(self.library)
        self.library.begin_search()

    def _lay_out(self) -> None:
        workspace, state = self.workspace, self.workspace.state
        self._steps = StepsPanel(state, workspace.typed_runs.steering, self._try_example)
        self.editor, self.past_run = EditorPanel(workspace), PastRunPanel(state)
        self._rows = RowsPanel(state, workspace.rows)
        self._table = TablePanel(state, workspace.collecting)
        self.onboarding = Onboarding(self, workspace, self.browser, self._try_example)
        pages = [
            Tab(tr("Steps"), "format-list-checks", self._steps),
            Tab(tr("Welcome"), "hand-wave-outline", self.onboarding.page),
            Tab(tr("Rows"), "table-row", self._rows),
            Tab(tr("Table"), "table-arrow-down", self._table),
            Tab(tr("Automation"), "lightning-bolt-outline", self.editor),
            Tab(tr("Past run"), "history", self.past_run),
        ]
        self.right = Tabs(pages, RIGHT)
        self.onboarding.attach_to(self.right)
        self.library, self.history = LibraryPanel(workspace), HistoryPanel(state, self._show_past_run)
        self.left = Tabs(
            [
                Tab(tr("Automations"), "lightning-bolt-outline", self.library),
                Tab(tr("History"), "history", self.history),
            ],
            LEFT,
        )
        self.panes = Panes(self.left, BrowserPane(self.browser, self._runner), self.right)
        self.instruction_bar = InstructionBar(
            self._runner, workspace.typed_runs, self._record, workspace.collecting.point
        )
        status = StatusBar(self._runner, self.onboarding.open_settings, self.onboarding.open_welcome)
        everything = column(self.panes, Banners(self._runner), self.instruction_bar, status, spacing=0)
        everything.setStretch(0, 1)
        self.setCentralWidget(frame(everything))

    def _connect(self) -> None:
        state, library_model = self.workspace.state, self.workspace.library_model
        self._show_past_run(None)
        library_model.opened.listen(self._show_automation)
        library_model.edited.listen(lambda _: self._show_edit())
        state.phase.listen(self._follow_phase)
        self.right.turned.connect(self._follow_tab)
        state.code_open.send(str(self._settings.value("code_open")).lower() == "true")
        state.code_open.listen_from_now(partial(self._settings.setValue, "code_open"))
        self.workspace.rows.board.listen(self._show_rows)
        self.workspace.collecting.wanted.listen(lambda _: self.right.turn_to(self._table))
        self.workspace.collecting.board.listen(lambda board: None if board else self.right.put_away(self._table))
        self.workspace.typed_runs.replay_wanted.listen(self._replay)

    def _get_ready(self, launch: Launch) -> None:
        with self.workspace.state.reporting():
            self.workspace.library_model.refresh()
            self.browser.open(launch.address or DEMO)
            if not launch.address:
                self.onboarding.greet_newcomer()
        with self.workspace.state.reporting():
            self.workspace.collecting.recover()
        with self.workspace.state.reporting():
            forget_old_screenshots()
        self._runner.prepare(launch.browser)
        Thread(target=python_lexer, name="lexer").start()

    def _try_example(self, text: str) -> None:
        self.instruction_bar.box.setFocus()
        self.instruction_bar.box.setPlainText(text)
        self.instruction_bar.run(address=DEMO)

    def _replay(self, entry: Entry) -> None:
        self.workspace.library_model.open(entry)
        self.editor.run()

    def _record(self) -> None:
        recording.record(self._runner, self.workspace.library_model.add)

    def _follow_phase(self, phase: Phase) -> None:
        if phase in ("running", "recording"):
            self.right.turn_to(self._steps)
        elif phase == "pointing":
            self.browser.focus_page()

    def _follow_tab(self, page: QWidget) -> None:
        if page is self.editor:
            entry = self.workspace.library_model.opened.value
            self.instruction_bar.run_instead(self.editor.run if entry and entry.automation else None)

    def _show_edit(self) -> None:
        """Steps that were just recorded are shown in the editor. A repair must not hide the run that made it."""
        if self.workspace.state.heading.value is None:
            self.right.turn_to(self.editor)

    def _show_automation(self, entry: Entry | None) -> None:
        if entry:
            self.right.turn_to(self.editor)
        else:
            self.right.put_away(self.editor)
            self.instruction_bar.run_instead(None)

    def _show_rows(self, board: Board | None) -> None:
        if board:
            self.right.turn_to(self._rows)
        else:
            self.right.put_away(self._rows)

    def _show_past_run(self, run: PastRun | None) -> None:
        self.past_run.show_run(run)
        if run:
            self.right.turn_to(self.past_run)
        else:
            self.right.put_away(self.past_run)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward=forward) or super().focusNextPrevChild(forward)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        """Only as a copy: after a move, a file manager deletes the file."""
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(bool(dropped_files(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        files, take = dropped_files(event.mimeData()), self.workspace.state.guarded(take_files)
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        QTimer.singleShot(0, self, lambda: take(self, self.workspace, files))  # The file manager waits until then.

    def showEvent(self, event: QShowEvent) -> None:
        """Start-up work waits for the first showing, so that no model is loaded while the app is in the tray."""
        if launch := self._launch:
            self._launch = None
            QTimer.singleShot(0, self, lambda: self._get_ready(launch))

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and self.tray.keeps_open():
            event.ignore()
        elif not self._runner.closed:
            store_layout(self, self.panes, self._settings)
            self.hide()
            self.workspace.schedules.close()
            self._runner.close()
            self._wait_for_workers()
            self.browser.shutdown()

    def _wait_for_workers(self) -> None:
        """Keep the event loop running until the workers end, since they wait on it."""
        waiting = QEventLoop()
        poll = QTimer(waiting)
        poll.timeout.connect(
            lambda: waiting.quit() if self._runner.closed and self.workspace.schedules.closed else None
        )
        poll.start(10)
        QTimer.singleShot(CLOSING_PATIENCE_MS, waiting, waiting.quit)
        waiting.exec()
        poll.stop()


def _menus(window: MainWindow) -> dict[str, Items]:
    """An item that also has a button shares that button's action."""
    return {
        tr("&File"): _file(window),
        tr("&Edit"): _edit(window),
        tr("&View"): _view(window),
        tr("&Browser"): window.browser.toolbar.menu_items,
        tr("&Run"): window.instruction_bar.menu_items,
        tr("&Automation"): [*window.editor.menu_items, None, window.library.run_several],
        tr("&Help"): _help(window),
    }


def _file(window: MainWindow) -> Items:
    return [
        window.library.import_file,
        window.editor.export_file,
        None,
        window.past_run.save_page,
        None,
        with_role(Role.QuitRole, _item(window, tr("Quit"), window.tray.quit, Standard.Quit, "Ctrl+Q")),
    ]


def _edit(window: MainWindow) -> Items:
    settings = _item(window, tr("Settings…"), window.onboarding.open_settings, Standard.Preferences, "Ctrl+,")
    return [
        *editing_actions(window),
        None,
        _item(window, tr("Find an automation"), window.find_automation, "Ctrl+Shift+F"),
        None,
        with_role(Role.PreferencesRole, settings),
    ]


def _view(window: MainWindow) -> Items:
    def toggle_full_screen() -> None:
        window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)

    moves = [
        _item(window, tr("Go to the instruction box"), window.instruction_bar.box.setFocus, "Ctrl+K"),
        _item(window, tr("Go to the automations"), partial(window.left.enter, window.library), "Ctrl+1"),
        _item(window, tr("Go to the history"), partial(window.left.enter, window.history), "Ctrl+2"),
        _item(window, tr("Go to the page"), window.browser.focus_page, "Ctrl+3"),
        _item(window, tr("Go to the right panel"), window.right.enter, "Ctrl+4"),
    ]
    return [
        *map(reserved, moves),
        None,
        _item(window, tr("Widen this side panel"), partial(window.panes.widen, 1), "Ctrl+6"),
        _item(window, tr("Narrow this side panel"), partial(window.panes.widen, -1), "Ctrl+5"),
        _item(window, tr("Full screen"), toggle_full_screen, Standard.FullScreen, "F11"),
    ]


def _help(window: MainWindow) -> Items:
    return [
        _item(window, tr("Welcome"), window.onboarding.open_welcome),
        _item(window, tr("Check this installation…"), window.onboarding.open_doctor),
        _item(window, tr("Keyboard shortcuts"), partial(show_shortcuts, window, window.menuBar()), "F1"),
        None,
        with_role(Role.AboutRole, _item(window, tr("About webhand"), partial(show_about, window))),
    ]


def _item(window: MainWindow, words: str, act: Callable[[], object], *keys: Standard | str) -> QAction:
    return action(window, words, window.workspace.state.guarded(act), *keys)
