"""The three panes, and the size and place that the window had last time."""

from PySide6.QtCore import QByteArray, QSettings, QSize
from PySide6.QtWidgets import QSplitter, QWidget

VERSION = 1
SIZE = QSize(1400, 860)
LEFT, RIGHT = 210, 368
NARROWEST_PAGE = 400
STEP = 60


class Panes(QSplitter):
    def __init__(self, left: QWidget, page: QWidget, right: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._left = left
        page.setMinimumWidth(NARROWEST_PAGE)
        for pane in (left, page, right):
            self.addWidget(pane)
        self.setStretchFactor(1, 1)

    def set_sides(self, left: int, right: int, whole: int) -> None:
        """Widths that leave too little for the page, as after a move to a smaller screen, give way to the usual."""
        if min(left, right) <= 0 or whole - left - right < NARROWEST_PAGE:
            left, right = LEFT, RIGHT
        self.setSizes([left, whole - left - right - 2 * self.handleWidth(), right])

    def widen(self, steps: int) -> None:
        """The left pane if it has the focus, or else the right."""
        left, _, right = self.sizes()
        focused = self.window().focusWidget()
        if focused and self._left.isAncestorOf(focused):
            self.moveSplitter(left + steps * STEP, 1)
        else:
            self.moveSplitter(self.width() - right - self.handleWidth() - steps * STEP, 2)


def restore_layout(window: QWidget, panes: Panes, stored: QSettings) -> None:
    """Qt brings a window back from a screen that has gone."""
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
    """What a newer webhand stored is neither used nor overwritten."""
    return _number(stored, "version") <= VERSION


def _number(stored: QSettings, key: str) -> int:
    text = str(stored.value(key, ""))
    return int(text) if text.isdecimal() else 0
