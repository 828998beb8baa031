"""A page's questions, shown over the page. The person or the driver may answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QEventLoop, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QFrame, QLabel, QLineEdit, QVBoxLayout

from webhand.core.i18n import tr

_Button = QDialogButtonBox.StandardButton
_LONGEST_SHOWN = 600


@dataclass(frozen=True)
class Question:
    kind: Literal["alert", "confirm", "prompt", "sign-in", "choice", "pin", "wait"]
    """The first three are the page's. The others are parts of signing in, which no driver can answer."""
    site: str
    text: str
    default: str = ""
    choices: tuple[str, ...] = ()


class DialogPanel(QFrame):
    toggled = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.question: Question | None = None
        self.reply = QLineEdit()
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.password.setAccessibleName(tr("Password"))
        self.choice = QComboBox()
        self.choice.setAccessibleName(tr("Your choice"))
        self._site = QLabel(textFormat=Qt.TextFormat.PlainText)
        self._site.setStyleSheet("font-weight: bold")
        self._text = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self._buttons.accepted.connect(lambda: self.answer(accept=True))
        self._buttons.rejected.connect(lambda: self.answer(accept=False))
        for button in self._buttons.buttons():
            button.setAccessibleName(button.text().replace("&", ""))
        self._loop = QEventLoop(self)
        self._then: Callable[[bool], object] = bool
        self.setAccessibleName(tr("Question from the page"))
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.setFixedWidth(420)
        layout = QVBoxLayout(self)
        for widget in (self._site, self._text, self.reply, self.password, self.choice, self._buttons):
            layout.addWidget(widget)
        self.hide()

    @property
    def is_signing_in(self) -> bool:
        return self.question is not None and self.question.kind not in ("alert", "confirm", "prompt")

    @property
    def holds_a_page(self) -> bool:
        """Whether a page's code is on the stack, waiting in `ask`."""
        return self._loop.isRunning()

    @property
    def alert(self) -> Question | None:
        """The open question, if it is one that WebDriver can answer."""
        return None if self.is_signing_in else self.question

    def ask(self, question: Question, *, take_focus: bool) -> bool:
        """Returns whether it was accepted. Qt wants the answer before this returns, so events are handled meanwhile."""
        answers: list[bool] = []

        def resume(accepted: bool) -> None:
            answers.append(accepted)
            self._loop.quit()

        if self.put(question, resume, take_focus=take_focus):
            self._loop.exec()
            self.question = None
        return any(answers)

    def put(self, question: Question, then: Callable[[bool], object], *, take_focus: bool) -> bool:
        """Show it and return at once. False if another is on show: a click meant for that must not answer this."""
        if self.question:
            return False
        self.question, self._then = question, then
        self._present(question)
        if take_focus:
            parts = (self.reply, self.password, self.choice, *map(self._buttons.button, (_Button.Ok, _Button.Cancel)))
            next(part for part in parts if not part.isHidden()).setFocus()
        return True

    def answer(self, *, accept: bool) -> None:
        if (question := self.question) and not (accept and question.kind == "wait"):
            self.withdraw()
            self._then(accept)
            if question.kind == "pin":
                self.password.clear()

    def withdraw(self) -> None:
        if not self.holds_a_page:  # Otherwise the question stands until `ask` returns.
            self.question = None
        self.toggled.emit(False)
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.answer(accept=not self._buttons.button(_Button.Cancel).hasFocus())
        elif event.key() == Qt.Key.Key_Escape:
            self.answer(accept=False)
        else:
            super().keyPressEvent(event)

    def _present(self, question: Question) -> None:
        site = question.site or tr("This page")
        self._site.setText(tr("Sign in to {site}", site=site) if self.is_signing_in else tr("{site} says", site=site))
        self._text.setText("\n".join(question.text[:_LONGEST_SHOWN].splitlines()[:15]))
        self.reply.setText(question.default)
        self.reply.setPlaceholderText(tr("User name") if self.is_signing_in else tr("Your answer"))
        self.reply.setAccessibleName(self.reply.placeholderText())
        self.reply.setVisible(question.kind in ("prompt", "sign-in"))
        self.password.clear()
        self.password.setPlaceholderText(tr("PIN") if question.kind == "pin" else tr("Password"))
        self.password.setAccessibleName(self.password.placeholderText())
        self.password.setVisible(question.kind in ("sign-in", "pin"))
        self.choice.clear()
        self.choice.addItems(question.choices)
        self.choice.setVisible(bool(question.choices))
        self._buttons.button(_Button.Ok).setVisible(question.kind != "wait")
        self._buttons.button(_Button.Cancel).setVisible(question.kind != "alert")
        self.show()
        self.raise_()
        self.toggled.emit(True)
