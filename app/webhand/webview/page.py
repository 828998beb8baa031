"""One tab's page: its dialogs, its file chooser, and the messages from its documents."""

import ctypes
import json
import os
import time
import uuid
from collections import Counter
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, QUrl, Signal
from PySide6.QtNetwork import QAuthenticator
from PySide6.QtWebEngineCore import QWebEnginePage
from shiboken6 import getCppPointer, isValid

from webhand.core.i18n import tr
from webhand.core.observations import LEAVE_WARNING
from webhand.webview.context import Context
from webhand.webview.credentials import attend_security_key, choose_certificate
from webhand.webview.dialogs import Question
from webhand.webview.garbage_collection import GarbageCollector
from webhand.webview.injection import SECRET
from webhand.webview.loading import Loading

_MOST_IN_A_ROW = 10
_PAUSE_SECONDS = 1.0


class DialogLimiter:
    """Limits dialogs in a row: those with no pause and no key or mouse press between them."""

    def __init__(self, felt: Counter[str]) -> None:
        self._felt = felt
        self._in_a_row = self._presses = 0
        self._ended = 0.0

    def admits_another(self) -> bool:
        presses = self._felt["pointerdown"] + self._felt["keydown"]
        follows_on = presses == self._presses and time.monotonic() - self._ended < _PAUSE_SECONDS
        self._in_a_row, self._presses = self._in_a_row + 1 if follows_on else 1, presses
        self.note_end()
        return self._in_a_row <= _MOST_IN_A_ROW

    def note_end(self) -> None:
        self._ended = time.monotonic()


class Page(QWebEnginePage):
    scripts_held = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(context.profile, parent)
        self.context = context
        self.handle = uuid.uuid4().hex
        self.progress = Loading(self)
        self._garbage_collector = GarbageCollector(self, self.progress)
        self.results: dict[int, str | None] = {}  # of the script calls that are awaited
        self.felt: Counter[str] = Counter()  # input events that have arrived, by type
        self._flood = DialogLimiter(self.felt)
        self.pointed_document = ""  # the one that last received a mouse move
        self.files_to_choose: list[str] = []
        self.is_abandoned = False  # the driver is leaving it, and WebDriver prescribes that no warning stops that
        context.install_scripts(self.scripts())
        self.progress.changed.connect(context.scheduler.wake)
        self.loadFinished.connect(self._make_up_for_scripts)
        self.authenticationRequired.connect(self._sign_in_to_site)
        self.proxyAuthenticationRequired.connect(lambda _, authenticator, host: self._sign_in(host, authenticator))
        self.selectClientCertificate.connect(lambda offered: choose_certificate(context, offered))
        self.webAuthUxRequested.connect(lambda request: attend_security_key(context, request))
        context.consent.watch(self)

    @property
    def is_closed(self) -> bool:
        return not isValid(self)

    def post(self, /, **fields: Any) -> None:
        """Leave a message for the driver: from an isolated script, or about what happened outside the page."""
        self.context.posted.append({**fields, "tab": self.handle})

    def receive_result(self, call: int, text: str) -> None:
        if call in self.results and text != "pending":
            self.results[call] = text
            self.context.scheduler.wake()

    def javaScriptConsoleMessage(self, level: Any, message: str, line: int, source: str) -> None:
        if not message.startswith(SECRET):
            return
        match json.loads(message.removeprefix(SECRET)):
            case {"kind": "result", "data": {"call": call, "text": text}}:
                self.receive_result(call, text)
            case {"kind": "felt", "data": {"type": event, "document": document}}:
                self.felt[event] += 1
                if event == "pointermove":
                    self.pointed_document = document
                self.context.scheduler.wake()
            case {"kind": "post", "data": dict(fields)}:
                self.post(**fields)
            case {"kind": "held"}:
                self.scripts_held.emit()
            case {"kind": news}:
                self.progress.hear(news)

    def javaScriptAlert(self, origin: QUrl | str, text: str) -> None:
        self._ask(Question("alert", QUrl(origin).host(), text))

    def javaScriptConfirm(self, origin: QUrl | str, text: str) -> bool:
        if text == QCoreApplication.translate("QWebEnginePage", LEAVE_WARNING):  # Qt's words for `beforeunload`
            return self.is_abandoned or self._ask(Question("confirm", QUrl(origin).host(), LEAVE_WARNING))
        return self._ask(Question("confirm", QUrl(origin).host(), text))

    def javaScriptPrompt(self, origin: QUrl | str, text: str, default: str) -> tuple[bool, str]:
        accepted = self._ask(Question("prompt", QUrl(origin).host(), text, default))
        return accepted, self.context.dialogs.reply.text()

    def chooseFiles(
        self, mode: QWebEnginePage.FileSelectionMode, old: Sequence[str], types: Sequence[str]
    ) -> list[str]:
        files = self.files_to_choose if self.context.driven else super().chooseFiles(mode, old, types)
        self.files_to_choose = []
        if files:
            downloaded = [str(path) for path in self.context.downloads.finished[-1:]]
            self.post(kind="files", paths=files, is_last_download=[*map(os.path.normpath, files)] == downloaded)
        return files

    def _make_up_for_scripts(self) -> None:
        """Inject the page scripts again, since Qt sometimes omits them after a crash. They are idempotent."""
        if self.progress.has_ever_crashed:
            for script in self.context.scripts:
                self.runJavaScript(script.source, script.world.value)

    def _ask(self, question: Question) -> bool:
        if not self._flood.admits_another():
            return False
        dialogs = self.context.dialogs
        accepted = dialogs.ask(question, take_focus=not self.context.driven)
        self._flood.note_end()
        reply = dialogs.reply.text() if accepted and question.kind == "prompt" else None
        self.post(kind="dialog", accept=accepted, reply=reply, question=question.text)
        return accepted

    def _sign_in_to_site(self, url: QUrl, authenticator: QAuthenticator) -> None:
        self._sign_in(url.host(), authenticator)

    def _sign_in(self, host: str, authenticator: QAuthenticator) -> None:
        dialogs = self.context.dialogs
        question = Question("sign-in", host, tr("It asks for a user name and a password."))
        if self.context.attended and dialogs.ask(question, take_focus=True):
            authenticator.setUser(dialogs.reply.text())
            authenticator.setPassword(dialogs.password.text())
        else:
            _refuse(authenticator)
        dialogs.password.clear()


def _refuse(authenticator: QAuthenticator) -> None:
    """Qt cancels a request only for a null authenticator, and otherwise asks again and again.

    Python cannot write C++'s `*authenticator = QAuthenticator()`, so swap the one pointer that each holds.
    """
    null = QAuthenticator()
    first, second = (ctypes.c_void_p.from_address(getCppPointer(each)[0]) for each in (authenticator, null))
    first.value, second.value = second.value, first.value
