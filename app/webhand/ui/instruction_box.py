"""The instruction box, and the buttons that control a run."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from webhand.core.i18n import tr
from webhand.ui.controllers.run_state import Phase, RunSummary
from webhand.ui.controllers.runner import Runner
from webhand.ui.controllers.typed_runs import TypedRuns
from webhand.ui.open_files import dropped_files, is_for_the_window
from webhand.ui.theme import icon
from webhand.ui.value_form import ask_for_values
from webhand.ui.widgets import action_button, row
from webhand.webview.shortcuts import action, reword

MOST_LINES = 5
PADDING = 22
INSIST_MS = 300
READY, LISTENING = tr("What should I do?"), tr("Anything to add or correct? Type it and press Enter")


class InstructionBox(QPlainTextEdit):
    """Enter runs, and Shift+Enter begins another line."""

    entered = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=READY)
        self.setAccessibleName(self.placeholderText())
        self.setProperty("look", "instruction")
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.ensurePolished()
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif shifted:
            self.insertPlainText("\n")
        else:
            self.entered.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(map(is_for_the_window, dropped_files(event.mimeData()))):
            event.ignore()
        else:
            super().dragEnterEvent(event)

    def invite(self, words: str) -> None:
        self.setPlaceholderText(words)
        self.viewport().update()  # Qt redraws only around the caret.

    def _fit(self) -> None:
        lines = min(max(self.document().lineCount(), 1), MOST_LINES)
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + PADDING)


class InstructionBar(QFrame):
    def __init__(
        self, runner: Runner, runs: TypedRuns, record: Callable[[], None], collect: Callable[[], None]
    ) -> None:
        super().__init__()
        self._runner, self._runs = runner, runs
        self._sent = self._given_back = ""
        self._run_automation: Callable[[], None] | None = None
        self.box = InstructionBox()
        self.box.entered.connect(self.run)
        self._run = action(self, tr("Run"), self._run_what_is_chosen, "F5")
        self._step = action(self, tr("Step"), lambda: self.run(stepwise=True), "F10")
        self._pause = action(self, tr("Pause"), self._ask_to_pause, "F6")
        self._stop = action(self, tr("Stop"), runner.stop, "Shift+F5")
        self._record = action(self, tr("Record"), record, "F9")
        self._collect = action(self, tr("Collect"), collect, "F8")
        self.menu_items = [self._run, self._step, self._pause, self._stop, None, self._record, self._collect]
        buttons = row(
            action_button(self._run, "play", "primary"),
            action_button(self._step, "debug-step-over"),
            action_button(self._pause, "pause"),
            action_button(self._stop, "stop"),
            recording := action_button(self._record, ""),
            action_button(self._collect, "table-arrow-down"),
            spacing=6,
        )
        recording.setIcon(icon("record", "bad"))
        buttons.insertSpacing(4, 8)
        self.setProperty("look", "bar")
        self.setLayout(row(self.box, buttons, margins=(12, 10, 12, 4), spacing=10))
        self._insist = QTimer(self, interval=INSIST_MS)
        self._insist.timeout.connect(runner.stop)
        runner.state.phase.listen(self._show_phase)
        runner.state.outcome.listen(self._give_back_words)
        runs.steering.listening.listen(lambda listening: self.box.invite(LISTENING if listening else READY))
        runs.steering.unheard.listen(self.box.insertPlainText)
        runs.replay_wanted.listen(self._forget_words)

    def run(self, *, stepwise: bool = False, address: str | None = None) -> None:
        def begin(given: dict[str, str]) -> None:
            self._runs.run(text, given, address=address, stepwise=stepwise)
            self._sent, self._run_automation = text, None
            self.box.clear()

        def correct(given: dict[str, str]) -> None:
            if self._runs.steering.listening.value:  # The run may have ended while the values were asked for.
                self._runs.correct(text, given)
                self.box.clear()
                self._runner.go_on(stepwise=stepwise)

        text = self.box.toPlainText()
        if self._runner.idle or (self._runs.steering.listening.value and text.strip()):
            with self._runner.state.reporting():
                ask_for_values(self, *self._runs.values_to_ask(text), begin if self._runner.idle else correct)
        else:
            self._runner.go_on(stepwise=stepwise)

    def run_instead(self, run_automation: Callable[[], None] | None) -> None:
        """An automation is on show, for Run to start while the box is empty. Words left by a failed run make way."""
        self._run_automation = run_automation
        if run_automation and self.box.toPlainText() == self._given_back:
            self.box.selectAll()
            self.box.insertPlainText("")  # Undo brings them back.

    def _run_what_is_chosen(self) -> None:
        if self._run_automation and self._runner.idle and not self.box.toPlainText().strip():
            self._runner.state.guarded(self._run_automation)()
        else:
            self.run()

    def _forget_words(self, _: object) -> None:
        self._sent = ""

    def _ask_to_pause(self) -> None:
        self._pause.setEnabled(False)
        self._runner.pause()

    def _show_phase(self, phase: Phase) -> None:
        reword(self._run, tr("Continue") if phase == "paused" else tr("Run"))
        self._run.setEnabled(phase in ("idle", "paused"))
        self._step.setEnabled(phase in ("idle", "paused"))
        self._pause.setEnabled(phase == "running")
        self._stop.setEnabled(phase not in ("idle", "stopping"))
        self._record.setEnabled(phase == "idle")
        self._collect.setEnabled(phase == "idle")
        if phase == "stopping":
            self._insist.start()
        else:
            self._insist.stop()

    def _give_back_words(self, outcome: RunSummary | None) -> None:
        """Return the text to the box for correction, unless it was carried out, or may have been."""
        if outcome:
            if outcome.result.status not in ("done", "unconfirmed") and not self.box.toPlainText():
                self.box.insertPlainText(self._sent)
                self._given_back = self.box.toPlainText()
            self._sent = ""
