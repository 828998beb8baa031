"""The page beside the demo shop that a newcomer sees first."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from webhand.runtime import showing
from webhand.runtime.workspace import Workspace
from webhand.ui.parts import CardList, Label, Tile, column, frame
from webhand.ui.welcome.model_card import ModelCard
from webhand.ui.welcome.tour import Tour
from webhand.webview.translation import tr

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
            showing.record(runner, self._workspace.shelf.add)
            self._tour.follow_recording()

        runner = self._workspace.runner
        runner.start("preparing", lambda session: session.visit(REPAIRS), begin)


def _step(title: str, about: str) -> QFrame:
    return frame(column(Label(title, "strong"), Label(about, "small"), margins=(0, 8, 0, 0), spacing=0))
