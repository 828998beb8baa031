"""How a run ended, what it brought back, and what can be done next."""

from functools import partial
from pathlib import Path
from textwrap import shorten

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from webhand.core.plans import Source
from webhand.core.steps import Status
from webhand.runtime.state import Outcome, State
from webhand.ui.parts import STRETCH, Glyph, Item, Label, button, column, row

ENDINGS: dict[Status, tuple[str, str, str]] = {
    "done": ("Done", "check-circle", "good"),
    "failed": ("Not done", "close-circle", "bad"),
    "impossible": ("This cannot be done here", "cancel", "warn"),
    "stopped": ("Stopped", "stop-circle", "soft"),
    "needs_approval": ("Not allowed, so not done", "shield-alert", "warn"),
}
MOST_LINES = 4
MOST_LETTERS = 300
MOST_QUOTED = 160
SCROLLING_HEIGHT = 110


class OutcomeCard(QFrame):
    def __init__(self, outcome: Outcome, state: State) -> None:
        super().__init__()
        words, glyph, tone = ENDINGS[outcome.result.status]
        self.setProperty("look", "card")
        self.setAccessibleName(f"Result: {words}")
        time = Label(f"{outcome.seconds:.1f} s" if outcome.seconds else "", "small", wrap=False)
        items: list[Item] = [row(Glyph(glyph, tone), Label(words, "strong", wrap=False), STRETCH, time)]
        remembered = [f"{name}: {text}" for name, texts in outcome.remembered.items() for text in texts]
        if lines := [*filter(None, [outcome.result.answer]), *remembered, *outcome.remarks]:
            items.append(_findings(lines))
        if outcome.result.source:
            items.append(_source(outcome.result.source, outcome.result.answer))
        if outcome.files:
            first, *others = outcome.files
            saved = f"Saved {first.name}" + (f" and {len(others)} more" if others else "")
            items += [Label(saved), row(button("Show the folder", partial(reveal, first.parent), look="link"), STRETCH)]
        if outcome.offers:
            items.append(row(*(button(offer.words, state.guarded(offer.take)) for offer in outcome.offers)))
        self.setLayout(column(*items, margins=10))


def reveal(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def _source(source: Source, answer: str | None) -> QWidget:
    passage = "" if source.passage == answer else shorten(source.passage, MOST_QUOTED, placeholder="…")
    page = source.address.partition("?")[0]
    label = Label(f"“{passage}”\nFrom {page}" if passage else f"From {page}", "small")
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def _findings(lines: list[str]) -> QWidget:
    text = "\n".join(lines)
    if len(lines) <= MOST_LINES and len(text) <= MOST_LETTERS:
        label = Label(text)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        return label
    view = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
    view.setAccessibleName("What the run found")
    view.setFixedHeight(SCROLLING_HEIGHT)
    return view
