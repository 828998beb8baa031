"""The window's three panes, and storing their layout."""

from urllib.parse import urlsplit

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from webhand.core.i18n import tr
from webhand.ui.controllers.runner import Runner
from webhand.ui.widgets import STRETCH, Glyph, Item, Label, button, column, frame, row

VERSION = 1
SIZE = QSize(1400, 860)
LEFT, RIGHT = 210, 368
NARROWEST_PAGE = 400
STEP = 60
BROWSERS = {
    "embedded": (tr("Built-in browser"), tr("In the middle of this window. Only this one can record.")),
    "chrome": (tr("Chrome"), tr("For sites that turn the other away. It needs Chrome and chromedriver.")),
}


class Panes(QSplitter):
    def __init__(self, left: QWidget, page: QWidget, right: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._left = left
        page.setMinimumWidth(NARROWEST_PAGE)
        for pane in (left, page, right):
            self.addWidget(pane)
        self.setStretchFactor(1, 1)

    def set_sides(self, left: int, right: int, whole: int) -> None:
        """Use the default widths if these leave too little for the page, as on a smaller screen."""
        if min(left, right) <= 0 or whole - left - right < NARROWEST_PAGE:
            left, right = LEFT, RIGHT
        self.setSizes([left, whole - left - right - 2 * self.handleWidth(), right])

    def widen(self, steps: int) -> None:
        """Resize the left pane if it has the focus, or else the right."""
        left, _, right = self.sizes()
        focused = self.window().focusWidget()
        if focused and self._left.isAncestorOf(focused):
            self.moveSplitter(left + steps * STEP, 1)
        else:
            self.moveSplitter(self.width() - right - self.handleWidth() - steps * STEP, 2)


def restore_layout(window: QWidget, panes: Panes, stored: QSettings) -> None:
    """Restore the size and the panes. Qt itself moves the window off a screen that no longer exists."""
    window.resize(SIZE)
    sides = 0, 0
    if _is_ours(stored):
        if isinstance(geometry := stored.value("geometry"), QByteArray):
            window.restoreGeometry(geometry)
        sides = _number(stored, "left"), _number(stored, "right")
    if not window.isMaximized():
        window.resize(window.size().boundedTo(window.screen().availableSize()))
    panes.set_sides(*sides, window.screen().availableSize().width() if window.isMaximized() else window.width())


def store_layout(window: QWidget, panes: Panes, stored: QSettings) -> None:
    if _is_ours(stored):
        left, _, right = panes.sizes()
        for key, value in {"version": VERSION, "geometry": window.saveGeometry(), "left": left, "right": right}.items():
            stored.setValue(key, value)
    stored.sync()


def _is_ours(stored: QSettings) -> bool:
    """False for a layout from a newer version, which is neither used nor overwritten."""
    return _number(stored, "version") <= VERSION


def _number(stored: QSettings, key: str) -> int:
    text = str(stored.value(key, ""))
    return int(text) if text.isdecimal() else 0


def browser_name(choice: str) -> str:
    return BROWSERS[choice][0] if choice in BROWSERS else tr("Selenium Grid at {host}", host=urlsplit(choice).hostname)


class BrowserPane(QStackedWidget):
    """The middle pane: the built-in browser, or a note that another is in use."""

    def __init__(self, browser: QWidget, runner: Runner) -> None:
        super().__init__()
        self._title = Label(look="title")
        advice = Label(
            tr("The page is in that browser’s own window. Its steps and screenshots still appear here."), "soft"
        )
        for label in (self._title, advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        back = button(tr("Back to the built-in browser"), lambda: runner.use_browser("embedded"))
        glyph = Glyph("open-in-new", "accent", 40)
        note = column(STRETCH, _centred(glyph), self._title, advice, _centred(back), STRETCH, margins=40, spacing=12)
        self.addWidget(browser)
        self.addWidget(frame(note))
        runner.state.browser.listen(self._show)
        runner.state.phase.listen(lambda phase: back.setEnabled(phase == "idle"))

    def _show(self, choice: str) -> None:
        self._title.say(tr("Working in {browser}", browser=browser_name(choice)))
        self.setCurrentIndex(choice != "embedded")


def _centred(widget: QWidget) -> Item:
    return row(STRETCH, widget, STRETCH)
