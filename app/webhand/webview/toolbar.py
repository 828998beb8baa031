"""The controls above the page: back, forward, reload, the address, and the tabs."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeySequence, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QTabBar, QToolButton, QVBoxLayout, QWidget

from webhand.webview.frozen import leave
from webhand.webview.icons import font_icon
from webhand.webview.tabs import Tabs

_LONGEST_TITLE = 28


class Toolbar(QWidget):
    address_entered = Signal(str)

    def __init__(self, tabs: Tabs) -> None:
        super().__init__()
        self._tabs = tabs
        self._icons: dict[QToolButton, str] = {}
        self._back = self._button("Back", "arrow-left", "Alt+Left", lambda: self._go("back"))
        self._forward = self._button("Forward", "arrow-right", "Alt+Right", lambda: self._go("forward"))
        self._reload = self._button("Reload", "refresh", "Ctrl+R", lambda: self._go("reload"))
        self._stop = self._button("Stop loading", "close", "", lambda: tabs.shown.view.stop())
        self._new = self._button("New tab", "plus", "Ctrl+T", self._open_tab)
        self._address = QLineEdit(placeholderText="Type an address, such as example.com")
        self._address.setAccessibleName("Address")
        self._address.returnPressed.connect(self._enter_address)
        self._strip = QTabBar(documentMode=True, expanding=False, tabsClosable=True, drawBase=False)
        self._strip.setAccessibleName("Tabs")
        self._strip.currentChanged.connect(self._select_tab)
        self._strip.tabCloseRequested.connect(self._close_tab)
        self._add_shortcut("Ctrl+L", self._edit_address)
        self._add_shortcut("Ctrl+W", lambda: self._close_tab(self._strip.currentIndex()))
        self._lay_out()
        self._paint_icons()
        self._shown = tabs.shown
        tabs.changed.connect(self._refresh)
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._paint_icons()
        super().changeEvent(event)

    def _button(self, name: str, icon: str, keys: str, act: Callable[[], None]) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setAccessibleName(name)
        button.setShortcut(QKeySequence(keys))
        shown_keys = button.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        button.setToolTip(f"{name} ({shown_keys})" if keys else name)
        button.clicked.connect(self._tabs.context.note_person)
        button.clicked.connect(act)
        self._icons[button] = icon
        return button

    def _add_shortcut(self, keys: str, act: Callable[[], None]) -> None:
        action = self.addAction("")
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(act)

    def _lay_out(self) -> None:
        strip, controls = QHBoxLayout(), QHBoxLayout()
        strip.addWidget(self._strip)
        strip.addWidget(self._new)
        strip.addStretch()
        for widget in (self._back, self._forward, self._reload, self._stop, self._address):
            controls.addWidget(widget)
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
        for button, name in self._icons.items():
            button.setIcon(font_icon(name, usual, disabled))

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
                    close.setAccessibleName("Close tab")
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

    def _select_tab(self, index: int) -> None:
        self._tabs.context.note_person()
        self._tabs.select(self._tabs.all[index])

    def _close_tab(self, index: int) -> None:
        self._tabs.context.note_person()
        self._tabs.all[index].page.post(kind="close_tab")
        self._tabs.remove(self._tabs.all[index])
