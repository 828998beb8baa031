"""WebDriver's keys as Qt key events."""

import sys

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from selenium.webdriver import Keys

from webhand.webview.tab import View

_Key = Qt.Key
_Modifier = Qt.KeyboardModifier

# On macOS, Qt calls the Command key Control and the Control key Meta.
_CONTROL, _META = (_Key.Key_Meta, _Key.Key_Control) if sys.platform == "darwin" else (_Key.Key_Control, _Key.Key_Meta)
_MODIFIERS = {
    _Key.Key_Shift: _Modifier.ShiftModifier,
    _Key.Key_Control: _Modifier.ControlModifier,
    _Key.Key_Alt: _Modifier.AltModifier,
    _Key.Key_Meta: _Modifier.MetaModifier,
}
ACTIVATION_KEY = "\ue0f0"  # ours: F20, which pages are not told of
_NAMED: dict[str, Qt.Key] = {
    Keys.CANCEL: _Key.Key_Cancel,
    Keys.HELP: _Key.Key_Help,
    Keys.BACKSPACE: _Key.Key_Backspace,
    Keys.TAB: _Key.Key_Tab,
    Keys.CLEAR: _Key.Key_Clear,
    Keys.RETURN: _Key.Key_Return,
    Keys.ENTER: _Key.Key_Return,
    Keys.SHIFT: _Key.Key_Shift,
    Keys.CONTROL: _CONTROL,
    Keys.ALT: _Key.Key_Alt,
    Keys.META: _META,
    Keys.PAUSE: _Key.Key_Pause,
    Keys.ESCAPE: _Key.Key_Escape,
    Keys.PAGE_UP: _Key.Key_PageUp,
    Keys.PAGE_DOWN: _Key.Key_PageDown,
    Keys.END: _Key.Key_End,
    Keys.HOME: _Key.Key_Home,
    Keys.LEFT: _Key.Key_Left,
    Keys.UP: _Key.Key_Up,
    Keys.RIGHT: _Key.Key_Right,
    Keys.DOWN: _Key.Key_Down,
    Keys.INSERT: _Key.Key_Insert,
    Keys.DELETE: _Key.Key_Delete,
    **{getattr(Keys, f"F{number}"): getattr(_Key, f"Key_F{number}") for number in range(1, 13)},
    ACTIVATION_KEY: _Key.Key_F20,
    "\n": _Key.Key_Return,
    "\t": _Key.Key_Tab,
    "\b": _Key.Key_Backspace,
}
_TEXT_OF_NAMED = {_Key.Key_Return: "\r", _Key.Key_Tab: "\t"}
# From Keys.SEMICOLON to Keys.DIVIDE, the codes stand for plain characters.
_CHARACTERS = {Keys.SPACE: " "} | {chr(ord(Keys.SEMICOLON) + at): text for at, text in enumerate(";=0123456789*+,-./")}
_SHIFTED = dict(zip("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?', strict=True))


class Keyboard:
    def __init__(self) -> None:
        self.held: list[str] = []

    @property
    def modifiers(self) -> Qt.KeyboardModifier:
        modifiers = _Modifier.NoModifier
        for key in filter(is_modifier, self.held):
            modifiers |= _MODIFIERS[_NAMED[key]]
        return modifiers

    def press(self, view: View, key: str) -> None:
        if key not in self.held:
            self.held.append(key)
        view.send(self._event(QEvent.Type.KeyPress, key))

    def release(self, view: View, key: str) -> None:
        if key in self.held:
            self.held.remove(key)
        view.send(self._event(QEvent.Type.KeyRelease, key))

    def _event(self, kind: QEvent.Type, key: str) -> QKeyEvent:
        modifiers = self.modifiers
        if named := _NAMED.get(key):
            return QKeyEvent(kind, named, modifiers, _TEXT_OF_NAMED.get(named, ""))
        text = _CHARACTERS.get(key, key)
        if modifiers & _Modifier.ShiftModifier:
            text = _SHIFTED.get(text, text.upper())
        if not text.isascii():
            return QKeyEvent(kind, _Key.Key_unknown, modifiers, text)
        if text.isupper() or text in _SHIFTED.values():
            modifiers |= _Modifier.ShiftModifier
        return QKeyEvent(kind, ord(text[0].upper()), modifiers, text)


def is_modifier(key: str) -> bool:
    return _NAMED.get(key) in _MODIFIERS
