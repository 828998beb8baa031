"""Making `QAction`s, each shared by a menu item, a button and a keyboard shortcut."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence

Standard = QKeySequence.StandardKey
_RESERVED = "reserved"


def action(owner: QObject, words: str, act: Callable[[], object], *keys: Standard | str) -> QAction:
    """An action whose shortcut is the first of `keys` that exists on this system."""
    made = QAction(owner)
    made.setMenuRole(QAction.MenuRole.NoRole)  # or macOS moves items about by their English words
    made.setShortcuts(next(filter(None, map(_bindings, keys)), []))
    made.triggered.connect(lambda: act())
    reword(made, words)
    return made


def reserved(made: QAction) -> QAction:
    """Its keys are the window's, even in a page's field that has a use for them."""
    made.setProperty(_RESERVED, True)
    return made


def is_reserved(event: QKeyEvent, window: QObject) -> bool:
    keys = QKeySequence(event.keyCombination())
    return any(each.property(_RESERVED) and keys in each.shortcuts() for each in window.findChildren(QAction))


def reword(made: QAction, words: str) -> None:
    made.setText(words)
    made.setIconText(words)  # for its button, or Qt drops the dots
    made.setToolTip(f"{words} ({shown_keys(made)})" if made.shortcuts() else words)


def shown_keys(made: QAction) -> str:
    return made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def _bindings(keys: Standard | str) -> list[QKeySequence]:
    """Keys without Ctrl, Alt or Command are left out, such as Backspace for Back, and a Settings key that few have."""
    if isinstance(keys, str):
        return [QKeySequence(keys)]
    bindings = QKeySequence.keyBindings(keys)
    return [each for each in bindings if each.toString().startswith(("Ctrl+", "Alt+", "Meta+"))]
