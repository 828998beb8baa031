"""When the welcome page is shown, and the ways into Settings and the doctor."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from webhand.core.errors import SetupError
from webhand.runtime.model_keeper import ModelStatus
from webhand.runtime.state import Notice, Offer, Phase
from webhand.runtime.workspace import Workspace
from webhand.storage.history import History
from webhand.ui.doctor import show_doctor
from webhand.ui.settings.dialog import Subject, show_settings
from webhand.ui.tabs import Tabs
from webhand.ui.welcome.page import WelcomePage
from webhand.webview.translation import tr
from webhand.webview.widget import BrowserWidget


class Reception:
    def __init__(
        self, window: QWidget, workspace: Workspace, browser: BrowserWidget, try_example: Callable[[str], None]
    ) -> None:
        self._window, self._workspace, self._browser = window, workspace, browser
        self._runner = workspace.runner
        self.page = WelcomePage(workspace, try_example, self.open_settings)

    def settle_in(self, tabs: Tabs) -> None:
        """The page must be one of the tabs."""
        self._tabs = tabs
        tabs.put_away(self.page)
        self._runner.models.status.listen(self._follow_models)
        self._runner.state.phase.listen(self._follow_phase)

    def greet_newcomer(self) -> None:
        if not self._workspace.shelf.entries.value and not History().count():
            self.open_welcome()

    def open_welcome(self) -> None:
        self._tabs.turn_to(self.page)

    def open_settings(self, subject: Subject = "models") -> None:
        try:
            show_settings(self._window, self._runner, self._browser, subject)
        except SetupError as error:
            mend = Offer(tr("Check this installation"), self.open_doctor)
            self._runner.state.notice.send(Notice(str(error), mend, bad=True))

    def open_doctor(self) -> None:
        show_doctor(self._window, self._runner)

    def _follow_models(self, status: ModelStatus) -> None:
        if status.lacking and self._runner.state.phase.value in ("idle", "preparing"):
            self.open_welcome()

    def _follow_phase(self, phase: Phase) -> None:
        """Once work begins, the page stays only while it has a model to offer."""
        keeper = self._runner.models
        if phase in ("running", "recording") and not (keeper.status.value.lacking or keeper.fetcher.transfer.value):
            self._tabs.put_away(self.page)
