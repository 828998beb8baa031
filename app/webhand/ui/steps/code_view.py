"""A step's Selenium code, highlighted."""

from functools import cache
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFontDatabase, QSyntaxHighlighter, QWheelEvent
from PySide6.QtWidgets import QTextEdit

from webhand.core.i18n import tr
from webhand.ui.theme import colour

TONES = {"Keyword": "bad", "String": "good", "Number": "warn", "Comment": "soft"}
POINTS = 8.5
PADDING = 8
LINES_IN_SIGHT = 2


class CodeView(QTextEdit):
    """Its first lines or, once opened, all of its text, which can be selected and copied."""

    def __init__(self) -> None:
        super().__init__()
        self._is_open = False
        self._highlighter = _Highlighter(self.document())
        self.setAccessibleName(tr("Selenium code"))
        self.setProperty("look", "code")
        self.setReadOnly(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setTabChangesFocus(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(POINTS)
        self.setFont(font)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def set_open(self, is_open: bool) -> None:
        self._is_open = is_open
        self._fit()
        self.verticalScrollBar().setValue(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls the list of steps.

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._highlighter.rehighlight()
        super().changeEvent(event)

    def _fit(self) -> None:
        whole = self.document().size().height()
        in_sight = self.document().documentMargin() + LINES_IN_SIGHT * self.fontMetrics().lineSpacing()
        self.setFixedHeight(round(whole if self._is_open else min(whole, in_sight)) + PADDING)


@cache
def python_lexer() -> Any:
    """The first call takes long enough to stall the window, so it is made beforehand on another thread."""
    from pygments.lexers.python import PythonLexer

    return PythonLexer()


class _Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        if not text:
            return
        for start, token, word in python_lexer().get_tokens_unprocessed(text):
            called = "Name" in token[:1] and text.startswith("(", start + len(word))
            tone = "accent" if called else next((TONES[kind] for kind in token if kind in TONES), None)
            if tone:
                self.setFormat(_qt_length(text[:start]), _qt_length(word), colour(tone))


def _qt_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
