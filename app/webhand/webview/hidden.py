"""Tabs that are never on the screen. They have the browser's sign-ins, and a driver and dialogs of their own."""

from pathlib import Path

from PySide6.QtCore import Qt

from webhand.core.observations import HEADLESS_VIEWPORT
from webhand.webview.context import Context
from webhand.webview.executor import Executor
from webhand.webview.tabs import Tabs


class HiddenTabs:
    def __init__(self, beside: Context, downloads: Path) -> None:
        self._tabs = Tabs(Context(beside, downloads, attended=False))
        self.executor = Executor(self._tabs)
        self._tabs.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._tabs.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._tabs.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
        self._tabs.resize(*HEADLESS_VIEWPORT)
        self._tabs.show()  # A view that is not shown stops working.

    def shutdown(self) -> None:
        """Before the profile goes."""
        self.executor.shut_down()
        self._tabs.context.dialogs.answer(accept=False)
        self._tabs.blockSignals(True)
        self._tabs.deleteLater()
