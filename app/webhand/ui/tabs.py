"""A pane with a few named pages."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QPushButton, QStackedWidget, QStyle, QWidget

from webhand.ui.tab_order import focus_inside
from webhand.ui.theme import icon
from webhand.ui.widgets import button, column, row

SPACING, ICON_WIDTH = 2, 38


class Tab(NamedTuple):
    name: str
    glyph: str
    """Stands for the name where there is no room for it."""
    page: QWidget


class Tabs(QFrame):
    turned = Signal(QWidget)

    def __init__(self, tabs: Sequence[Tab], narrowest: int) -> None:
        super().__init__()
        self._stack = QStackedWidget()
        self._buttons = {tab.page: self._add(tab) for tab in tabs}
        self._strip = _Strip({self._buttons[tab.page]: tab for tab in tabs})
        self.setMinimumWidth(narrowest)
        self.setLayout(column(row(self._strip, margins=8), self._stack, spacing=0))
        self.turn_to(tabs[0].page)

    def turn_to(self, page: QWidget) -> None:
        self._stack.setCurrentWidget(page)
        self._buttons[page].show()
        for other, tab in self._buttons.items():
            tab.setChecked(other is page)
        self._strip.arrange()
        self.turned.emit(page)

    def enter(self, page: QWidget | None = None) -> None:
        """Give the keyboard to that page, or to the one that is shown."""
        page = page or self._stack.currentWidget()
        assert page is not None
        self.turn_to(page)
        self._buttons[page].setFocus(Qt.FocusReason.TabFocusReason)  # in case nothing on it takes the focus
        focus_inside(page)

    def put_away(self, page: QWidget) -> None:
        """Hide the page's tab until it is next turned to."""
        self._buttons[page].hide()
        if self._stack.currentWidget() is page:
            self.turn_to(next(iter(self._buttons)))

    def _add(self, tab: Tab) -> QPushButton:
        self._stack.addWidget(tab.page)
        made = button(tab.name, lambda: self.turn_to(tab.page), look="tab")
        made.setCheckable(True)
        return made


class _Strip(QWidget):
    """Keeps to one line. From its end, tabs shrink to their icons until all fit. The chosen one keeps its name."""

    def __init__(self, tabs: dict[QPushButton, Tab]) -> None:
        super().__init__()
        self._tabs = tabs
        for each in tabs:
            each.setParent(self)
            each.ensurePolished()
        self._widths = {each: each.sizeHint().width() for each in tabs}
        self.setFixedHeight(max(each.sizeHint().height() for each in tabs))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self.arrange()
        return super().event(event)

    def arrange(self) -> None:
        widths = {each: width for each, width in self._widths.items() if each.isVisibleTo(self)}
        for each in reversed(list(widths)):
            shrinks = not each.isChecked() and sum(widths.values()) + SPACING * (len(widths) - 1) > self.width()
            widths[each] = ICON_WIDTH if shrinks else widths[each]
            if shrinks == bool(each.text()):
                name, glyph, _ = self._tabs[each]
                each.setText("" if shrinks else name)
                each.setToolTip(name if shrinks else "")
                each.setIcon(icon(glyph) if shrinks else QIcon())
        x = 0
        for each, width in widths.items():
            each.setGeometry(QStyle.visualRect(self.layoutDirection(), self.rect(), QRect(x, 0, width, self.height())))
            x += width + SPACING
