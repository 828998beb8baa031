"""The answer to "Why this one?": what else was considered, and what the model was asked."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from webhand.core.steps import Considered, Reasoning
from webhand.ui.dialogs import inform
from webhand.ui.parts import Glyph, Item, Label, row
from webhand.webview.translation import tr

WIDTH = 560
MOST_CANDIDATES = 8
LONGEST_WORDS = 140


def show_why(parent: QWidget, what: str, reasoning: Reasoning) -> None:
    items: list[Item] = [Label(reasoning.summary)]
    if reasoning.candidates:
        items += [Label(tr("What was considered, with how well each fits"), "small")]
        items += map(_candidate_row, reasoning.candidates[:MOST_CANDIDATES])
    if reasoning.exchanges:
        transcript = QPlainTextEdit(_transcript(reasoning), readOnly=True, tabChangesFocus=True)
        transcript.setAccessibleName(tr("What the model was asked"))
        items += [Label(transcript.accessibleName(), "small"), transcript]
    timings = " · ".join(f"{part} {seconds:.2f} s" for part, seconds in reasoning.timings.items())
    inform(parent, tr("Why this one?"), [*items, Label(timings, "small")], WIDTH, heading=what[:LONGEST_WORDS])


def _candidate_row(candidate: Considered) -> Item:
    glyph = Glyph("check-circle", "good") if candidate.chosen else Glyph("circle-outline", "faint")
    label = Label(candidate.label[:LONGEST_WORDS], "strong" if candidate.chosen else "")
    line = row(glyph, label, Label(f"{candidate.score:.2f}", "small", wrap=False))
    line.setStretchFactor(label, 1)
    return line


def _transcript(reasoning: Reasoning) -> str:
    return "\n\n".join(
        f"{exchange.prompt}\n→ {exchange.reply}\n"
        + tr("(%n new token(s), {seconds} s)", "", exchange.prompt_tokens, seconds=f"{exchange.seconds:.2f}")
        for exchange in reasoning.exchanges
    )
