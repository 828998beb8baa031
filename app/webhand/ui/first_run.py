"""The page that a newcomer sees first, and when it is shown."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QWidget

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.storage.history import History
from webhand.ui.controllers import recording
from webhand.ui.controllers.model_selection import ModelStatus
from webhand.ui.controllers.run_state import Notice, Offer, Phase
from webhand.ui.controllers.workspace import Workspace
from webhand.ui.doctor import show_doctor
from webhand.ui.settings.dialog import Subject, show_settings
from webhand.ui.tabs import Tabs
from webhand.ui.welcome.model_card import ModelCard
from webhand.ui.welcome.tour import Tour
from webhand.ui.widgets import CardList, Label, Tile, column, frame
from webhand.webview.widget import BrowserWidget

REPAIRS = "webhand://demo/repairs.html"
# It names everything outright, so it needs no model.
FORM_FILLING = "Click Repairs\nType Ada Lovelace into Owner\nChoose Copper in Made of\nClick Request repair"


class WelcomePage(CardList):
    def __init__(
        self, workspace: Workspace, try_example: Callable[[str], None], choose_model: Callable[[], None]
    ) -> None:
        super().__init__(tr("Welcome to webhand"), margins=(14, 2, 14, 12))
        self._workspace, self._try_example = workspace, try_example
        self._tour = Tour(workspace)
        state = workspace.state
        self._examples = frame(
            column(
                Tile(tr("Tell it: watch it fill in a form"), "form-textbox", self._watch),
                Tile(tr("Show it: record the form yourself"), "record-circle-outline", self._record),
            )
        )
        self.add(Label(tr("Welcome to webhand"), "title"))
        self.add(Label(tr("Say or show what to do on a website, and keep it to run again."), "soft"))
        self.add(_step(tr("1. Get a model"), tr("It works out what your words mean, on this computer alone.")))
        self.add(ModelCard(workspace.runner.models, choose_model))
        self.add(_step(tr("2. Make your first automation"), tr("Try it on the pretend shop. It needs no model.")))
        self.add(self._examples)
        state.phase.listen(lambda _: self._allow_examples())
        state.browser.listen(lambda _: self._allow_examples())

    def _allow_examples(self) -> None:
        self._examples.setEnabled(self._workspace.runner.idle and self._workspace.state.browser.value == "embedded")

    def _watch(self) -> None:
        self._tour.follow_example()
        self._try_example(FORM_FILLING)

    def _record(self) -> None:
        def begin(_: None) -> None:
            recording.record(runner, self._workspace.library_model.add)
            self._tour.follow_recording()

        runner = self._workspace.runner
        runner.start("preparing", lambda session: session.visit(REPAIRS), begin)


def _step(title: str, about: str) -> QFrame:
    return frame(column(Label(title, "strong"), Label(about, "small"), margins=(0, 8, 0, 0), spacing=0))


class Onboarding:
    def __init__(
        self, window: QWidget, workspace: Workspace, browser: BrowserWidget, try_example: Callable[[str], None]
    ) -> None:
        self._window, self._workspace, self._browser = window, workspace, browser
        self._runner = workspace.runner
        self.page = WelcomePage(workspace, try_example, self.open_settings)

    def attach_to(self, tabs: Tabs) -> None:
        """The page must be one of the tabs."""
        self._tabs = tabs
        tabs.put_away(self.page)
        self._runner.models.status.listen(self._follow_models)
        self._runner.state.phase.listen(self._follow_phase)

    def greet_newcomer(self) -> None:
        if not self._workspace.library_model.entries.value and not History().count():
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
