"""The model that suits this computer, and the way to get it."""

from collections.abc import Callable

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.inference import catalog
from webhand.inference.files import size_in_words
from webhand.runtime import hardware
from webhand.ui.controllers.model_selection import ModelSelection, ModelStatus
from webhand.ui.welcome.download_progress import FallbackNote, TransferView
from webhand.ui.welcome.model_import import ask_for_own_model
from webhand.ui.widgets import STRETCH, Glyph, Item, Label, button, column, empty, frame, row


class ModelCard(QFrame):
    def __init__(self, keeper: ModelSelection, choose_another: Callable[[], None]) -> None:
        super().__init__()
        self._keeper, self._fetcher, self._choose_another = keeper, keeper.fetcher, choose_another
        self._body = column()
        self._shown: tuple[ModelStatus, bool] | None = None
        self.setProperty("look", "card")
        self.setLayout(column(TransferView(self._fetcher), self._body, FallbackNote(self._fetcher), margins=12))
        keeper.status.listen(lambda _: self._refresh())
        self._fetcher.transfer.listen(lambda _: self._refresh())

    def _refresh(self) -> None:
        status, arriving = self._keeper.status.value, self._fetcher.transfer.value is not None
        if self._shown != (status, arriving):
            self._shown = status, arriving
            empty(self._body)
            self._body.addWidget(frame(column(*self._content(status, arriving=arriving), spacing=6)))

    def _content(self, status: ModelStatus, *, arriving: bool) -> list[Item]:
        if arriving:
            return [Label(tr("No need to wait: everything below works meanwhile."), "soft")]
        if status.stage == "loading":
            return [Label(status.message or tr("Looking for the models…"), "soft")]
        if status.has_stand_in:
            heading = row(Glyph("information-outline", "warn"), Label(tr("A smaller stand-in is in use."), "strong"))
            others = row(button(tr("Other models…"), self._choose_another, look="link"), STRETCH)
            return [heading, Label(f"{status.message} {tr('It works, but understands less.')}", "soft"), others]
        if status.stage == "ready":
            return [row(Glyph("check-circle", "good"), Label(tr("{title} is ready.", title=status.title), "strong"))]
        if "language" in status.lacking:
            why = tr("Recommended for this computer’s {memory} GB of memory", memory=hardware.memory_as_sold())
            return self._offer(hardware.recommended_model(), why)
        if status.lacking:
            why = tr("One small part is still missing: the word matcher")
            return self._offer(catalog.defaults("embedder")[0], why)
        return [Label(status.message, "bad"), row(button(tr("Choose another model…"), self._choose_another), STRETCH)]

    def _offer(self, entry: catalog.Entry, why: str) -> list[Item]:
        download = button(tr("Download"), lambda: self._fetcher.fetch(entry), "download", "primary")
        download.setAccessibleName(tr("Download {title}", title=entry.title))
        title = tr("{title} · {size}", title=entry.title, size=size_in_words(entry.download_size * 1e9))
        top = row(column(Label(title, "strong"), Label(why, "small"), spacing=0), download)
        top.setStretch(0, 1)
        licence = tr("Licence: {licence}", licence=entry.licence)
        read = button(licence, lambda: QDesktopServices.openUrl(QUrl(entry.page)), look="link")
        others = row(
            button(tr("Use a file or a folder…"), lambda: ask_for_own_model(self, self._fetcher), look="link"),
            button(tr("Other models…"), self._choose_another, look="link"),
            STRETCH,
        )
        return [top, Label(_want_of_room(entry), "warn"), column(row(read, STRETCH), others, spacing=0)]


def _want_of_room(entry: catalog.Entry) -> str:
    try:
        free = hardware.free_disk_gb()
    except SetupError as error:
        return str(error)
    if free >= entry.room_needed:
        return ""
    sizes = {"needed": size_in_words(entry.room_needed * 1e9), "free": size_in_words(free * 1e9)}
    return tr("It needs {needed} of the disk, which has {free} free. Make room first.", **sizes)
