"""The controls above the page: back, forward, reload, the address, and the tabs."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QFocusEvent, QMouseEvent, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QTabBar, QToolButton, QVBoxLayout, QWidget

from webhand.core.i18n import tr
from webhand.webview.frozen_pages import leave
from webhand.webview.icons import font_icon
from webhand.webview.shortcuts import Standard, action
from webhand.webview.tabs import Tabs

_LONGEST_TITLE = 28
_ZOOM_STEP = 1.1


class _AddressField(QLineEdit):
    """As in any browser, the first click selects the whole address, so that typing replaces it."""

    _is_first_click = False

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._is_first_click = event.reason() == Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._is_first_click and not self.hasSelectedText():
            self.selectAll()
        self._is_first_click = False


class Toolbar(QWidget):
    address_entered = Signal(str)

    def __init__(self, tabs: Tabs) -> None:
        super().__init__()
        self._tabs = tabs
        self._make_actions()
        self._address = _AddressField(placeholderText=tr("Type an address, such as example.com"))
        self._address.setAccessibleName(tr("Address"))
        self._address.setAcceptDrops(False)
        self._address.returnPressed.connect(self._enter_address)
        self._strip = QTabBar(documentMode=True, expanding=False, tabsClosable=True, drawBase=False)
        self._strip.setAccessibleName(tr("Tabs"))
        self._strip.currentChanged.connect(self._select_tab)
        self._strip.tabCloseRequested.connect(self._close_tab)
        self._lay_out()
        self._paint_icons()
        self._shown = tabs.shown
        tabs.changed.connect(self._refresh)
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._paint_icons()
        elif event.type() == QEvent.Type.EnabledChange:
            self._group.setEnabled(self.isEnabled())
        super().changeEvent(event)

    def _make_actions(self) -> None:
        self._group = QActionGroup(self, exclusionPolicy=QActionGroup.ExclusionPolicy.None_)
        self._back = self._action(tr("Back"), lambda: self._go("back"), Standard.Back)
        self._forward = self._action(tr("Forward"), lambda: self._go("forward"), Standard.Forward)
        self._reload = self._action(tr("Reload"), lambda: self._go("reload"), "Ctrl+R")  # F5 is taken by Run.
        self._stop = self._action(tr("Stop loading"), lambda: self._tabs.shown.view.stop())
        self._new = self._action(tr("New tab"), self._open_tab, Standard.AddTab)
        self._icons = {
            self._back: "arrow-left",
            self._forward: "arrow-right",
            self._reload: "refresh",
            self._stop: "close",
            self._new: "plus",
        }
        self.menu_items = [
            self._action(tr("Type an address"), self._edit_address, "Ctrl+L"),
            *(self._back, self._forward, self._reload, self._stop),
            None,
            self._new,
            self._action(tr("Close tab"), lambda: self._close_tab(self._strip.currentIndex()), Standard.Close),
            self._action(tr("Next tab"), lambda: self._turn_tab(1), "Ctrl+PgDown"),
            self._action(tr("Previous tab"), lambda: self._turn_tab(-1), "Ctrl+PgUp"),
            None,
            self._action(tr("Zoom in"), lambda: self._tabs.shown.view.magnify(_ZOOM_STEP), Standard.ZoomIn),
            self._action(tr("Zoom out"), lambda: self._tabs.shown.view.magnify(1 / _ZOOM_STEP), Standard.ZoomOut),
            self._action(tr("Fit the page"), lambda: self._tabs.shown.view.magnify(None), "Ctrl+0"),
        ]

    def _action(self, words: str, act: Callable[[], None], *keys: Standard | str) -> QAction:
        def act_for_the_person() -> None:
            self._tabs.context.note_person()
            act()

        made = self._group.addAction(action(self, words, act_for_the_person, *keys))
        self.addAction(made)
        return made

    def _lay_out(self) -> None:
        strip, controls = QHBoxLayout(), QHBoxLayout()
        strip.addWidget(self._strip)
        strip.addWidget(_button(self._new))
        strip.addStretch()
        for each in (self._back, self._forward, self._reload, self._stop):
            controls.addWidget(_button(each))
        controls.addWidget(self._address)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(4)
        layout.addLayout(strip)
        layout.addLayout(controls)

    def _paint_icons(self) -> None:
        palette, role = self.palette(), QPalette.ColorRole.ButtonText
        usual, disabled = (
            palette.color(group, role) for group in (palette.ColorGroup.Active, palette.ColorGroup.Disabled)
        )
        for each, name in self._icons.items():
            each.setIcon(font_icon(name, usual, disabled))

    def _refresh(self) -> None:
        tab = self._tabs.shown
        self._back.setEnabled(tab.page.history().canGoBack())
        self._forward.setEnabled(tab.page.history().canGoForward())
        self._stop.setEnabled(tab.page.isLoading())
        is_being_edited = self._address.hasFocus() and self._address.isModified() and tab is self._shown
        if not is_being_edited and self._address.text() != tab.address:
            self._address.setText(tab.address)
            self._address.setCursorPosition(0)
        self._shown = tab
        self._refresh_strip()

    def _refresh_strip(self) -> None:
        strip, tabs = self._strip, self._tabs.all
        strip.blockSignals(True)
        while strip.count() > len(tabs):
            strip.removeTab(strip.count() - 1)
        while strip.count() < len(tabs):
            index = strip.addTab("")
            for side in QTabBar.ButtonPosition:
                if close := strip.tabButton(index, side):
                    close.setAccessibleName(tr("Close tab"))
                    close.setToolTip(close.accessibleName())
        for index, tab in enumerate(tabs):
            title = tab.title if len(tab.title) <= _LONGEST_TITLE else f"{tab.title[: _LONGEST_TITLE - 1]}…"
            strip.setTabText(index, title.replace("&", "&&"))  # or Qt makes a shortcut of it
            strip.setTabIcon(index, tab.page.icon())
        strip.setCurrentIndex(tabs.index(self._tabs.shown))
        strip.blockSignals(False)

    def _edit_address(self) -> None:
        self._address.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self._address.selectAll()

    def _enter_address(self) -> None:
        self.address_entered.emit(self._address.text())

    def _go(self, way: str) -> None:
        tab = self._tabs.shown
        tab.page.post(kind="navigate", way=way)
        leave(tab.page, {"back": tab.view.back, "forward": tab.view.forward, "reload": tab.view.reload}[way])

    def _open_tab(self) -> None:
        self._tabs.select(self._tabs.add_blank())
        self._tabs.shown.page.post(kind="new_tab")
        self._edit_address()

    def _turn_tab(self, step: int) -> None:
        self._select_tab((self._strip.currentIndex() + step) % self._strip.count())

    def _select_tab(self, index: int) -> None:
        self._tabs.context.note_person()
        self._tabs.select(self._tabs.all[index])

    def _close_tab(self, index: int) -> None:
        self._tabs.context.note_person()
        self._tabs.all[index].page.post(kind="close_tab")
        self._tabs.remove(self._tabs.all[index])


def _button(shown: QAction) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setDefaultAction(shown)
    button.setAccessibleName(shown.text())
    return button
