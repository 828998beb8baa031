"""The Edit menu's usual items, which act on whatever has the focus."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWebEngineCore import QWebEnginePage
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication, QWidget

from webhand.webview.shortcuts import Standard, action
from webhand.webview.translation import tr


def editing_actions(window: QWidget) -> list[QAction | None]:
    def item(words: str, keys: Standard) -> QAction:
        made = action(window, words, partial(_edit, keys), keys)
        # The menu only shows the keys. They go straight to the focused control, and a page may have a use for them.
        made.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        return made

    return [
        item(tr("Undo"), Standard.Undo),
        item(tr("Redo"), Standard.Redo),
        None,
        item(tr("Cut"), Standard.Cut),
        item(tr("Copy"), Standard.Copy),
        item(tr("Paste"), Standard.Paste),
        item(tr("Select all"), Standard.SelectAll),
    ]


def _edit(keys: Standard) -> None:
    if (focused := QApplication.focusWidget()) is None:
        return
    if isinstance(view := focused.parentWidget(), QWebEngineView):
        view.triggerPageAction(QWebEnginePage.WebAction[keys.name])
    else:
        pressed = QKeySequence(keys)[0]  # type: ignore[index]
        QApplication.sendEvent(focused, QKeyEvent(QEvent.Type.KeyPress, pressed.key(), pressed.keyboardModifiers()))
