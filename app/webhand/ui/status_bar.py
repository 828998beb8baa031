"""Which model and which browser are in use. Each leads to its page of Settings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from webhand.core.i18n import tr
from webhand.storage.private_profile import is_private
from webhand.ui.controllers.model_downloads import PAUSED, Transfer
from webhand.ui.controllers.model_selection import ModelStatus
from webhand.ui.controllers.run_state import Notice, Offer
from webhand.ui.controllers.runner import Runner
from webhand.ui.panes import browser_name
from webhand.ui.settings.dialog import Subject
from webhand.ui.theme import icon
from webhand.ui.tips_form import edit_tips
from webhand.ui.welcome.download_progress import fallback_words, in_words
from webhand.ui.widgets import STRETCH, button, relabel, row


class StatusBar(QFrame):
    def __init__(
        self, runner: Runner, open_settings: Callable[[Subject], None], open_welcome: Callable[[], None]
    ) -> None:
        super().__init__()
        self._runner, self._keeper = runner, runner.models
        self._open_settings, self._open_welcome = open_settings, open_welcome
        self._model = button("", self._choose_model, look="link")
        self._model.setToolTip(tr("Choose a model"))
        self._fallback = button(tr("A smaller stand-in is in use. Why?"), self._explain_model, look="link")
        self._fallback.setIcon(icon("information-outline", "warn"))
        self._download = button("", open_welcome, look="link")
        self._sight = button("", partial(open_settings, "vision"), look="link")
        tips = button(tr("Tips for this site"), self._edit_tips, "lightbulb-on-outline", "link")
        words, glyph = (tr("Private window"), "incognito") if is_private() else (tr("Privacy"), "shield-lock-outline")
        privacy = button(words, partial(open_settings, "privacy"), glyph, "link")
        browser = button("", partial(open_settings, "browser"), "web", "link")
        settings = button(tr("Settings"), partial(open_settings, "models"), "cog-outline", "link")
        self.setProperty("look", "status")
        models = self._model, self._fallback, self._download
        self.setLayout(row(*models, STRETCH, tips, self._sight, privacy, browser, settings, margins=(10, 0, 10, 4)))
        self._keeper.status.listen(self._show_model)
        self._keeper.sight.listen(self._show_sight)
        self._keeper.failures.listen(runner.state.report)
        self._keeper.fetcher.transfer.listen(self._show_download)
        self._keeper.fetcher.arrived.listen(lambda _: self._announce_arrival())
        runner.state.browser.listen(lambda choice: relabel(browser, browser_name(choice)))
        runner.state.phase.listen(lambda _: tips.setEnabled(runner.idle))

    def _edit_tips(self) -> None:
        self._runner.start("preparing", lambda session: session.address(), partial(edit_tips, self))

    def _choose_model(self) -> None:
        if self._keeper.status.value.lacking:
            self._open_welcome()
        else:
            self._open_settings("models")

    def _show_model(self, status: ModelStatus) -> None:
        if status.stage == "loading" and status.message:
            words = tr("You can record and replay already. {progress}", progress=status.message)
            glyph = icon("timer-sand")
        elif status.stage == "loading":
            words, glyph = tr("Getting the model ready. You can start already."), icon("timer-sand")
        elif status.stage == "unusable":
            words, glyph = tr("No model is ready. Choose one…"), icon("alert", "warn")
            if status.message and not status.lacking:
                self._explain_model()
        elif status.remote:
            words = tr("{title} · runs on a server, which sees text from your pages", title=status.title)
            glyph = icon("cloud", "warn")
        else:
            words, glyph = tr("{title} · runs on this computer", title=status.title), icon("shield-check", "good")
        relabel(self._model, words)
        self._model.setIcon(glyph)
        self._show_download(self._keeper.fetcher.transfer.value)

    def _explain_model(self) -> None:
        message = self._keeper.status.value.message
        self._runner.state.notice.send(Notice(message, Offer(tr("Choose a model"), self._choose_model)))

    def _show_download(self, transfer: Transfer | None) -> None:
        status = self._keeper.status.value
        self._model.setVisible(not (transfer and status.lacking))
        self._fallback.setVisible(status.has_stand_in and not transfer)
        self._download.setVisible(transfer is not None)
        if transfer:
            relabel(self._download, in_words(transfer))
            self._download.setIcon(icon("pause-circle-outline" if transfer.what == PAUSED else "download", "accent"))

    def _announce_arrival(self) -> None:
        """The person may have left the welcome page before a fallback was taken."""
        if fallbacks := self._keeper.fetcher.fallbacks.value:
            self._runner.state.notice.send(Notice(" ".join(map(fallback_words, fallbacks))))

    def _show_sight(self, sight: ModelStatus | None) -> None:
        self._sight.setVisible(sight is not None)
        if sight is None:
            return
        if sight.stage == "loading":
            words, glyph = tr("Getting ready to look"), icon("timer-sand")
        elif sight.remote:
            words, glyph = tr("A server sees the page"), icon("cloud", "warn")
        else:
            words, glyph = tr("Looks with {title}", title=sight.title), icon("eye-outline", "accent")
        relabel(self._sight, words)
        self._sight.setIcon(glyph)
