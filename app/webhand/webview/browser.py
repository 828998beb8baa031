"""A browser without its toolbar: all that a run with no window needs."""

from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent

from webhand.webview.context import Context
from webhand.webview.executor import Executor
from webhand.webview.hidden import HiddenTabs
from webhand.webview.tabs import Tabs


class Browser:
    def __init__(self, profile: Path | None, downloads: Path, *, attended: bool) -> None:
        """The caller must hold the profile's lock."""
        self.context = Context(profile, downloads, attended=attended)
        self.tabs = Tabs(self.context)
        self.executor = Executor(self.tabs)
        self._downloads = downloads
        self._hidden: HiddenTabs | None = None

    def hidden_tabs(self) -> Executor:
        """They are made at the first call."""
        self._hidden = self._hidden or HiddenTabs(self.context, self._downloads / "scheduled")
        return self._hidden.executor

    def shutdown(self) -> None:
        """Chromium writes its cookies out when the profile is destroyed, which must come after its pages."""
        if self._hidden:
            self._hidden.shutdown()
        self.executor.shut_down()
        self.tabs.blockSignals(True)
        page_is_waiting = self.context.dialogs.question is not None
        self.context.dialogs.answer(accept=False)
        for part in (*self.tabs.all, self.context.profile):
            part.deleteLater()
        if not page_is_waiting:  # otherwise its code is still on the stack, and the event loop deletes it
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
