"""A browser without its toolbar: all that a run with no window needs."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, Qt

from webhand.core.observations import HEADLESS_VIEWPORT
from webhand.webview.command_executor import CommandExecutor
from webhand.webview.context import Context
from webhand.webview.tabs import Tabs


class HiddenTabs:
    def __init__(self, beside: Context, downloads: Path) -> None:
        self._tabs = Tabs(Context(beside, downloads, attended=False))
        self.command_executor = CommandExecutor(self._tabs)
        self._tabs.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._tabs.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._tabs.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
        self._tabs.resize(*HEADLESS_VIEWPORT)
        self._tabs.show()  # A view that is not shown stops working.

    def shutdown(self) -> None:
        """Close the tabs. Call it before the profile is destroyed."""
        self.command_executor.shut_down()
        self._tabs.context.dialogs.answer(accept=False)
        self._tabs.blockSignals(True)
        self._tabs.deleteLater()


class Browser:
    def __init__(self, profile: Path | None, downloads: Path, *, attended: bool) -> None:
        """The caller must hold the profile's lock."""
        self.context = Context(profile, downloads, attended=attended)
        self.tabs = Tabs(self.context)
        self.command_executor = CommandExecutor(self.tabs)
        self._downloads = downloads
        self._hidden: HiddenTabs | None = None

    def hidden_tabs(self) -> CommandExecutor:
        """The executor of the hidden tabs, which are created at the first call."""
        self._hidden = self._hidden or HiddenTabs(self.context, self._downloads / "scheduled")
        return self._hidden.command_executor

    def shutdown(self) -> None:
        """Chromium writes its cookies out when the profile is destroyed, which must come after its pages."""
        if self._hidden:
            self._hidden.shutdown()
        self.command_executor.shut_down()
        self.tabs.blockSignals(True)
        page_is_waiting = self.context.dialogs.holds_a_page
        self.context.dialogs.answer(accept=False)
        for part in (*self.tabs.all, self.context.profile):
            part.deleteLater()
        if not page_is_waiting:  # otherwise its code is still on the stack, and the event loop deletes it
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
