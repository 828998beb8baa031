"""One tab: a view of a page, or a plain message when the page cannot be shown."""

from collections.abc import Callable

from PySide6.QtCore import QChildEvent, QEvent, QObject, Qt, QUrl, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWebEngineCore import QWebEnginePage
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication, QGridLayout, QLabel, QWidget

from webhand.core.addresses import BLANK_PAGE
from webhand.core.i18n import tr
from webhand.core.observations import HEADLESS_VIEWPORT
from webhand.webview.context import Context
from webhand.webview.injection import KEY, World
from webhand.webview.page import Page
from webhand.webview.shortcuts import is_reserved

_CRASHED = tr("This page stopped working.\n\nPress Reload to open it again.")
_FROZEN = tr("This page is not answering.\n\nWait for it, or press Reload to open it again.")
_UNREACHABLE = tr("{site} cannot be reached.\n\nCheck the address and your connection, then press Reload.")
_UNSAFE = tr("{site} could not prove that it is the real site, so it was not opened.\n\nCheck the address.")
_BLOCKED = tr("{site} is not allowed by your privacy settings, or leads to a site that is not.\n\nSee Privacy, below.")
_UNIDENTIFIED = tr("{site} needs a certificate that says who you are, and got none that it accepts.\n\nAsk its owner.")
_CAUSES = {"CLIENT_AUTH": _UNIDENTIFIED, "_CERT_": _UNSAFE, "ERR_ACCESS_DENIED": _BLOCKED}
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress, QEvent.Type.TouchBegin)
_MENU_WAYS = {
    QWebEnginePage.WebAction.Back: "back",
    QWebEnginePage.WebAction.Forward: "forward",
    QWebEnginePage.WebAction.Reload: "reload",
}
_SIDE_BUTTONS = {Qt.MouseButton.BackButton: "back", Qt.MouseButton.ForwardButton: "forward"}
_ZOOMS = 0.25, 5.0  # Qt ignores any other
_ROUNDING = 0.005  # of a pixel, or the page may come out just short of its width

OpenPopUp = Callable[["Tab", QWebEnginePage.WebWindowType], "Tab | None"]


def _is_from_driver(event: QEvent, context: Context) -> bool:
    return context.driven and not event.spontaneous()


class Tab(QWidget):
    def __init__(self, context: Context, open_pop_up: OpenPopUp, opener: "Tab | None") -> None:
        super().__init__()
        self.opener = opener
        self.view = View(context, lambda kind: open_pop_up(self, kind))
        self.page = Page(context, self.view)
        self.view.setPage(self.page)
        for action, way in _MENU_WAYS.items():
            self.page.action(action).triggered.connect(
                lambda _=False, way=way: self.page.post(kind="navigate", way=way)
            )
        self.page.scripts_held.connect(self._release_scripts, Qt.ConnectionType.QueuedConnection)
        self.view.side_button.connect(self._note_side_button)
        self._context = context
        self._notice = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True, margin=40)
        self._notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._notice.setAutoFillBackground(True)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.view, 0, 0)
        layout.addWidget(self._notice, 0, 0)
        self._notice.hide()
        self.page.progress.changed.connect(self._show_notice)
        self.page.visibleChanged.connect(self._stay_visible, Qt.ConnectionType.QueuedConnection)

    @property
    def address(self) -> str:
        """Empty for a blank tab, and never with a password."""
        text = self.page.url().toDisplayString()
        return "" if text == BLANK_PAGE else text

    @property
    def title(self) -> str:
        return (self.page.title() or self.address) if self.address else tr("New tab")

    def load(self, address: str) -> None:
        self.page.progress.expect()
        self.page.load(QUrl(address))

    def event(self, event: QEvent) -> bool:
        # Keys that the page leaves unhandled come here. The driver's must not go on to the window.
        if isinstance(event, QKeyEvent) and _is_from_driver(event, self._context):
            event.accept()
            return True
        return super().event(event)

    def _note_side_button(self, way: str) -> None:
        """Chromium navigates by itself. A recording has to be told."""
        history = self.page.history()
        if history.canGoBack() if way == "back" else history.canGoForward():
            self.page.post(kind="navigate", way=way)

    def _release_scripts(self) -> None:
        width = self.view.width() / self.view.zoomFactor()
        self.page.runJavaScript(f"document.{KEY}?.release?.({width})", World.ISOLATED.value)

    def _stay_visible(self, visible: bool) -> None:
        """A hidden page, as in a minimised window, stops painting and drops input."""
        if not visible:
            self.page.setVisible(True)

    def _show_notice(self) -> None:
        progress = self.page.progress
        cause = next((message for code, message in _CAUSES.items() if code in progress.error), _UNREACHABLE)
        message = _CRASHED if progress.crashed else _FROZEN if progress.frozen else cause
        self._notice.setText(message.replace("{site}", self.page.url().host() or tr("This address")))
        self._notice.setVisible(progress.crashed or progress.frozen or bool(progress.error))
        self._notice.raise_()


class View(QWebEngineView):
    """Takes the driver's input as well as the person's, and keeps the driver's from disturbing the window."""

    side_button = Signal(str)

    def __init__(self, context: Context, open_pop_up: Callable[[QWebEnginePage.WebWindowType], Tab | None]) -> None:
        super().__init__()
        self._context = context
        self._open_pop_up = open_pop_up
        self._wants_drop = False
        self._magnification = 1.0
        self.setAccessibleName(tr("Web page"))

    def send(self, event: QEvent) -> None:
        self._context.driven = True
        # A cross-site navigation replaces the widget that takes input, and a crash removes it.
        if target := self.focusProxy():
            QApplication.sendEvent(target, event)

    def feign_focus(self) -> None:
        """Send the page a focus event, so that it takes keys, without moving the window's real focus."""
        self.send(QFocusEvent(QEvent.Type.FocusIn, Qt.FocusReason.OtherFocusReason))

    def magnify(self, factor: float | None) -> None:
        """The person's own zoom, on top of the scale that fits the page. None takes it away."""
        least, most = _ZOOMS
        self._magnification = min(max(self.zoomFactor() * factor, least), most) / self._fitting_zoom() if factor else 1
        self._fit()

    def _fitting_zoom(self) -> float:
        """Whatever the pane's width, a site lays itself out as it does for a run that nobody watches."""
        width = HEADLESS_VIEWPORT[0]
        return self.width() / (width + _ROUNDING) if self._context.attended and self.width() != width else 1

    def _fit(self) -> None:
        least, most = _ZOOMS
        self.setZoomFactor(min(max(self._fitting_zoom() * self._magnification, least), most))

    def childEvent(self, event: QChildEvent) -> None:
        if event.added():
            event.child().installEventFilter(self)
        super().childEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.spontaneous() and event.type() in _PRESSES:
            self._context.note_person()
        is_release = event.type() == QEvent.Type.MouseButtonRelease
        if isinstance(event, QMouseEvent) and is_release and event.button() in _SIDE_BUTTONS:
            self.side_button.emit(_SIDE_BUTTONS[event.button()])
        if event.type() == QEvent.Type.ShortcutOverride and _is_from_driver(event, self._context):
            event.accept()  # the key is for the page, not for one of the window's shortcuts
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            return is_reserved(event, self.window())  # Unless the page accepts it, the shortcut works.
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return self._context.driven or super().focusNextPrevChild(forward)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)
        self._wants_drop = event.isAccepted()
        if not self._wants_drop:
            self.window().dragMoveEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        """Qt gives the page every drop. One that it has no use for at that spot goes on to the window."""
        if self._wants_drop:
            super().dropEvent(event)
        else:
            super().dragLeaveEvent(QDragLeaveEvent())
            self.window().dropEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self._context.driven:
            super().contextMenuEvent(event)

    def createWindow(self, kind: QWebEnginePage.WebWindowType) -> QWebEngineView:
        tab = self._open_pop_up(kind)
        return tab.view if tab else None  # type: ignore[return-value]
