"""Small windows above the main one. None of them blocks the event loop, which a run needs."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QLineEdit, QWidget

from webhand.core.errors import SetupError, WebhandError
from webhand.core.i18n import tr
from webhand.ui.tab_order import move_focus
from webhand.ui.widgets import STRETCH, Item, Label, button, column, row

WIDTH = 440
TITLE_BAR = 40
LAST_FOLDER = "lastFolder"


class _Dialog(QDialog):
    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward=forward) or super().focusNextPrevChild(forward)


def show_dialog(
    parent: QWidget, title: str, content: QLayout, width: int = WIDTH, size: QSize | None = None
) -> QDialog:
    dialog = _Dialog(parent.window())
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setMinimumWidth(width)
    dialog.setLayout(content)
    if size:
        dialog.resize(size.boundedTo(dialog.screen().availableSize() - QSize(0, TITLE_BAR)))
    dialog.open()
    return dialog


def inform(parent: QWidget, title: str, items: list[Item], width: int = WIDTH, heading: str = "") -> QDialog:
    """Something to read, and a button that closes it."""
    close = button(tr("Close"), lambda: dialog.accept())
    content = column(Label(heading or title, "title"), *items, row(STRETCH, close), margins=20)
    dialog = show_dialog(parent, title, content, width)
    close.setDefault(True)
    return dialog


def ask(parent: QWidget, title: str, fields: list[Item], verb: str, submit: Callable[[], object]) -> QDialog:
    """A form. If `submit` refuses what was entered, the form stays open and shows why."""

    def confirm() -> None:
        try:
            submit()
        except WebhandError as error:
            problem.say(str(error))
            dialog.resize(dialog.width(), max(dialog.height(), dialog.heightForWidth(dialog.width())))
        else:
            dialog.accept()

    problem = Label(look="bad")
    go = button(verb, confirm, look="primary")
    buttons = row(STRETCH, button(tr("Cancel"), lambda: dialog.reject()), go, margins=(0, 8, 0, 0))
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
    dialog = QFileDialog(parent.window(), title, str(_last_folder() / save_as), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replaces)
        dialog.setDefaultSuffix(Path(save_as).suffix)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: _application().setProperty(LAST_FOLDER, str(Path(name).parent)))
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def choose_folder(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    dialog = QFileDialog(parent.window(), title, str(_last_folder()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()


def _last_folder() -> Path:
    """The folder of the last file chosen since start-up."""
    last = _application().property(LAST_FOLDER)
    return Path(last) if last and Path(last).is_dir() else Path.home()


def _application() -> QCoreApplication:
    application = QCoreApplication.instance()
    assert application
    return application


def reveal(path: Path) -> None:
    """Open a file or a folder with the system's program for it."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def web_address(field: QLineEdit) -> str:
    address = QUrl(field.text().strip())
    if address.scheme() not in ("http", "https") or not address.host():
        raise SetupError(tr("That is not a whole address. Write it like {example}", example=field.placeholderText()))
    return address.toString()
