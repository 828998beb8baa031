"""Choosing the language model: from the catalogue, a file, or a server."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from webhand.inference import catalog
from webhand.runtime.model_keeper import ModelKeeper
from webhand.ui.dialogs import ask, choose_file, show_dialog, web_address
from webhand.ui.parts import STRETCH, CardList, Label, button, column, frame, line_edit, row

WIDTH, LIST_HEIGHT = 590, 330


def choose_model(parent: QWidget, keeper: ModelKeeper) -> None:
    def closing(action: Callable[[], None]) -> Callable[[], None]:
        def close_and_act() -> None:
            dialog.accept()
            action()

        return close_and_act

    cards = CardList("Models", margins=0)
    cards.setMinimumHeight(LIST_HEIGHT)
    for entry in catalog.entries("language").values():
        about = f"{entry.size:g} GB · needs {entry.memory:g} GB of memory · {entry.licence}"
        verb = "Use" if entry.installed else "Download"
        cards.add(_card(entry.title, about, verb, closing(partial(keeper.fetch, entry)), keeper))
    for name, path in catalog.own_models().items():
        cards.add(_card(name, "Your own file", "Use", closing(partial(keeper.choose, str(path))), keeper))
    others = row(
        button("Use a file…", closing(partial(_choose_file, parent, keeper)), "file-outline"),
        button("Use a server…", closing(partial(_ask_for_server, parent, keeper)), "cloud-outline"),
        STRETCH,
        button("Close", lambda: dialog.reject()),
    )
    about = "The model works out what your words mean. A larger one understands more, and is slower."
    content = column(Label("Choose a model", "title"), Label(about, "soft"), cards, others, margins=20, spacing=10)
    dialog = show_dialog(parent, "Choose a model", content, WIDTH)


def _card(title: str, about: str, verb: str, action: Callable[[], None], keeper: ModelKeeper) -> QFrame:
    in_use = title == keeper.status.value.title
    use = button("In use" if in_use else verb, action)
    use.setAccessibleName(f"{use.text()} {title}")
    use.setEnabled(not in_use and keeper.download.value is None)
    content = row(column(Label(title, "strong"), Label(about, "small"), spacing=0), use, margins=10)
    content.setStretch(0, 1)
    return frame(content, "active" if in_use else "card")


def _choose_file(parent: QWidget, keeper: ModelKeeper) -> None:
    choose_file(parent, "Choose a model file", "GGUF models (*.gguf)", lambda path: keeper.choose(str(path)))


def _ask_for_server(parent: QWidget, keeper: ModelKeeper) -> None:
    address = line_edit("The server’s address", hint="http://localhost:8080/v1")
    about = Label("An OpenAI-compatible server. It will see your instructions and text from your pages.", "soft")
    ask(parent, "Use a model on a server", [about, address], "Connect", lambda: keeper.choose(web_address(address)))
