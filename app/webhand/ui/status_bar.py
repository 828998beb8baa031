"""Which model and which browser are in use, and the way to change each."""

from functools import partial
from urllib.parse import urlsplit

from PySide6.QtWidgets import QFrame, QMenu, QProgressBar, QWidget

from webhand.runtime.model_keeper import ModelStatus, Transfer
from webhand.runtime.runner import Runner
from webhand.runtime.state import Notice, Offer
from webhand.ui.dialogs import ask, web_address
from webhand.ui.model_chooser import choose_model
from webhand.ui.parts import STRETCH, Label, button, frame, line_edit, nothing, relabel, row, with_menu
from webhand.ui.theme import icon
from webhand.ui.tips_form import edit_tips
from webhand.ui.vision_button import vision_button

BROWSERS = {"embedded": "Built-in browser", "chrome": "Chrome"}
PROGRESS_WIDTH = 140


class StatusBar(QFrame):
    def __init__(self, runner: Runner, privacy: QWidget) -> None:
        super().__init__()
        self._runner = runner
        self._model = button("", self._choose_model, look="link")
        self._model.setToolTip("Choose a model")
        self._fallback = button("A smaller stand-in is in use. Why?", self._explain_model, look="link")
        self._fallback.setIcon(icon("information-outline", "warn"))
        self._what = Label(look="small", wrap=False)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setAccessibleName("Download")
        self._progress.setFixedWidth(PROGRESS_WIDTH)
        self._download = frame(
            row(self._what, self._progress, button("Cancel", runner.models.cancel_download, look="link"))
        )
        self._browser = with_menu(button("", nothing, "web", "link"), self._fill_browsers)
        self._browser.setToolTip("Choose a browser")
        self._tips = button("Tips for this site", self._edit_tips, "lightbulb-on-outline", "link")
        self._vision = vision_button(runner.models)
        self.setProperty("look", "status")
        models = self._model, self._fallback, self._download
        self.setLayout(row(*models, STRETCH, self._tips, self._vision, privacy, self._browser, margins=(10, 0, 10, 4)))
        runner.models.status.listen(self._show_model)
        runner.models.download.listen(self._show_download)
        runner.models.failures.listen(runner.state.report)
        runner.state.browser.listen(lambda choice: relabel(self._browser, browser_name(choice)))
        runner.state.phase.listen(self._allow_changes)

    def _allow_changes(self, _: object) -> None:
        for chooser in (self._model, self._tips, self._vision, self._browser):
            chooser.setEnabled(self._runner.idle)

    def _edit_tips(self) -> None:
        self._runner.start("preparing", lambda session: session.address(), partial(edit_tips, self))

    def _choose_model(self) -> None:
        choose_model(self, self._runner.models)

    def _show_model(self, status: ModelStatus) -> None:
        self._fallback.setVisible(status.stage == "ready" and bool(status.message) and not status.remote)
        if status.stage == "loading":
            words, glyph = "Getting the model ready. You can start already.", icon("timer-sand")
        elif status.stage == "unusable":
            words, glyph = "No model is ready. Choose one…", icon("alert", "warn")
            if status.message:
                self._explain_model()
        elif status.remote:
            words, glyph = f"{status.title} · runs on a server, which sees text from your pages", icon("cloud", "warn")
        else:
            words, glyph = f"{status.title} · runs on this computer", icon("shield-check", "good")
        relabel(self._model, words)
        self._model.setIcon(glyph)

    def _explain_model(self) -> None:
        message = self._runner.models.status.value.message
        self._runner.state.notice.send(Notice(message, Offer("Choose a model", self._choose_model)))

    def _show_download(self, transfer: Transfer | None) -> None:
        self._download.setVisible(transfer is not None)
        if transfer:
            self._what.say(f"{transfer.what}: {transfer.share:.0%}")
            self._progress.setValue(round(transfer.share * 100))

    def _fill_browsers(self, menu: QMenu) -> None:
        for choice, name in BROWSERS.items():
            action = menu.addAction(name, partial(self._runner.use_browser, choice))
            action.setCheckable(True)
            action.setChecked(choice == self._runner.state.browser.value)
            action.setEnabled(not action.isChecked())
        menu.addAction("A Selenium Grid…", self._ask_for_grid)

    def _ask_for_grid(self) -> None:
        address = line_edit("The Grid’s address", hint="http://localhost:4444")
        about = Label("Pages will open on that computer, which sees all that is typed into them.", "soft")
        ask(
            self,
            "Use a Selenium Grid",
            [about, address],
            "Connect",
            lambda: self._runner.use_browser(web_address(address)),
        )


def browser_name(choice: str) -> str:
    return BROWSERS.get(choice) or f"Selenium Grid at {urlsplit(choice).hostname}"
