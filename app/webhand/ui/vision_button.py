"""Whether things are found by the page's text or on a picture of it, and with which model."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton

from webhand.inference import catalog
from webhand.runtime.model_keeper import ModelKeeper, ModelStatus
from webhand.ui.dialogs import ask, choose_file, web_address
from webhand.ui.parts import Label, button, line_edit, nothing, relabel, with_menu
from webhand.ui.theme import icon


def vision_button(keeper: ModelKeeper) -> QPushButton:
    made = button("", nothing, look="link")
    made.setToolTip("Choose how things are found on the page")
    keeper.sight.listen(partial(_show, made))
    return with_menu(made, partial(_fill, made, keeper))


def _show(made: QPushButton, sight: ModelStatus | None) -> None:
    if sight is None:
        words, glyph = "Reads the page", icon("text-search", "accent")
    elif sight.stage == "loading":
        words, glyph = "Getting ready to look", icon("timer-sand")
    elif sight.remote:
        words, glyph = "A server sees the page", icon("cloud", "warn")
    else:
        words, glyph = f"Looks with {sight.title}", icon("eye-outline", "accent")
    relabel(made, words)
    made.setIcon(glyph)


def _fill(parent: QPushButton, keeper: ModelKeeper, menu: QMenu) -> None:
    reading = menu.addAction("Read the page’s text (quickest)", partial(keeper.look_with, ""))
    reading.setCheckable(True)
    reading.setChecked(keeper.sight.value is None)
    menu.addSeparator()
    for entry in catalog.entries("vision").values():
        cost = "" if entry.installed else f" (downloads {entry.size:g} GB)"
        looking = menu.addAction(f"Look at the page with {entry.title}{cost}", partial(keeper.fetch, entry))
        looking.setEnabled(keeper.download.value is None)
    menu.addAction("Look with a model from a file…", partial(_choose_file, parent, keeper))
    menu.addAction("Look with a model on a server…", partial(_ask_for_server, parent, keeper))


def _choose_file(parent: QPushButton, keeper: ModelKeeper) -> None:
    def chosen(path: Path) -> None:
        keeper.look_with(str(path.parent if "mmproj" in path.name else path))

    choose_file(parent, "Choose a vision model’s file", "GGUF models (*.gguf)", chosen)


def _ask_for_server(parent: QPushButton, keeper: ModelKeeper) -> None:
    address = line_edit("The server’s address", hint="http://localhost:8080/v1")
    about = Label("An OpenAI-compatible server. It will see your instructions and pictures of your pages.", "soft")
    ask(parent, "Look with a server", [about, address], "Connect", lambda: keeper.look_with(web_address(address)))
