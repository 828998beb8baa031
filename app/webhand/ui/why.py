"""The answer to "Why this one?": what else was considered, and what the model was asked."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from webhand.core.steps import Considered, Reasoning
from webhand.ui.dialogs import show_dialog
from webhand.ui.parts import STRETCH, Glyph, Item, Label, button, column, row

WIDTH = 560
MOST_CANDIDATES = 8


def show_why(parent: QWidget, what: str, reasoning: Reasoning) -> None:
    items: list[Item] = [Label(what, "title"), Label(reasoning.summary)]
    if reasoning.candidates:
        items += [Label("What was considered, with how well each fits", "small")]
        items += map(_candidate_row, reasoning.candidates[:MOST_CANDIDATES])
    if reasoning.exchanges:
        transcript = QPlainTextEdit(_transcript(reasoning), readOnly=True, tabChangesFocus=True)
        transcript.setAccessibleName("What the model was asked")
        items += [Label(transcript.accessibleName(), "small"), transcript]
    timings = " · ".join(f"{part} {seconds:.2f} s" for part, seconds in reasoning.timings.items())
    items += [Label(timings, "small"), row(STRETCH, button("Close", lambda: dialog.accept()))]
    dialog = show_dialog(parent, "Why this one?", column(*items, margins=20), WIDTH)


def _candidate_row(candidate: Considered) -> Item:
    glyph = Glyph("check-circle", "good") if candidate.chosen else Glyph("circle-outline", "faint")
    label = Label(candidate.label, "strong" if candidate.chosen else "")
    line = row(glyph, label, Label(f"{candidate.score:.2f}", "small", wrap=False))
    line.setStretchFactor(label, 1)
    return line


def _transcript(reasoning: Reasoning) -> str:
    return "\n\n".join(
        f"{exchange.prompt}\n→ {exchange.reply}\n({exchange.prompt_tokens} new tokens, {exchange.seconds:.2f} s)"
        for exchange in reasoning.exchanges
    )
