"""Small windows above the main one. None of them blocks the event loop, which a run needs."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QLineEdit, QWidget

from webhand.core.errors import SetupError, WebhandError
from webhand.ui.parts import STRETCH, Item, Label, button, column, row

WIDTH = 440


def show_dialog(parent: QWidget, title: str, content: QLayout, width: int = WIDTH) -> QDialog:
    dialog = QDialog(parent.window())
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setMinimumWidth(width)
    dialog.setLayout(content)
    dialog.open()
    return dialog


def ask(parent: QWidget, title: str, fields: list[Item], verb: str, submit: Callable[[], object]) -> QDialog:
    """A form. If `submit` refuses what was entered, the form stays open and shows why."""

    def confirm() -> None:
        try:
            submit()
        except WebhandError as error:
            problem.say(str(error))
        else:
            dialog.accept()

    problem = Label(look="bad")
    go = button(verb, confirm, look="primary")
    buttons = row(STRETCH, button("Cancel", lambda: dialog.reject()), go, margins=(0, 8, 0, 0))
    dialog = show_dialog(parent, title, column(Label(title, "title"), *fields, problem, buttons, margins=20))
    go.setDefault(True)
    return dialog


def choose_file(
    parent: QWidget,
    title: str,
    kinds: str,
    chosen: Callable[[Path], object],
    save_as: str = "",
    *,
    replaces: bool = True,
) -> None:
    """Pick a file to open or, given a suggested name, a place to save one."""
    dialog = QFileDialog(parent.window(), title, str(Path.home() / save_as), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
        dialog.setDefaultSuffix(Path(save_as).suffix)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def choose_folder(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent.window(), title, str(Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def web_address(field: QLineEdit) -> str:
    address = QUrl(field.text().strip())
    if address.scheme() not in ("http", "https") or not address.host():
        raise SetupError(f"That is not a whole address. Write it like {field.placeholderText()}")
    return address.toString()
