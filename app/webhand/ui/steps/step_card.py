"""One step of a run, from the moment work on it begins."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QWidget

from webhand.core.i18n import tr
from webhand.core.pictures import when_written
from webhand.core.steps import Aimed, Considered, Reasoning, Started, Step, StepEvent
from webhand.ui.controllers.observable import Observed
from webhand.ui.dialogs import inform
from webhand.ui.steps.code_view import CodeView
from webhand.ui.steps.screenshots import Read, Slide, Thumbnail, show_slides
from webhand.ui.theme import icon
from webhand.ui.time_formats import seconds_words
from webhand.ui.widgets import STRETCH, Flow, Glyph, Item, Label, button, column, nothing, restyle, row, set_shown

WIDTH = 560
MOST_CANDIDATES = 8
LONGEST_WORDS = 140
TOP = Qt.AlignmentFlag.AlignTop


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


class StepCard(QFrame):
    def __init__(self, event: StepEvent, usually_open: Observed[bool]) -> None:
        super().__init__()
        self._usually_open, self._code_open = usually_open, usually_open.value
        self._glyph = Glyph("dots-horizontal-circle", "accent")
        self._title, self._said, self._message = Label(look="strong"), Label(look="small"), Label(look="small")
        self._time = Label(look="small", wrap=False)
        self._code = CodeView()
        self._code_button = button(tr("Code"), self._toggle_code, look="link")
        self._why = button(tr("Why this one?"), nothing, look="link")
        self._why.hide()
        links = Flow(self._time, self._code_button, self._why, spacing=4)
        words = column(self._title, self._said, self._message, links, STRETCH, spacing=2)
        self._top = row(self._glyph, words)
        self._top.setAlignment(self._glyph, TOP)
        self._top.setStretchFactor(words, 1)
        self.setLayout(column(self._top, self._code, margins=10, spacing=4))
        self.show_event(event)

    def show_event(self, event: StepEvent) -> None:
        action = None if isinstance(event, Started) else event.action
        title = action.words() if action else event.instruction
        self._title.say(title)
        self._said.say("" if _bare(title) == _bare(event.instruction) else f"“{event.instruction}”")
        self._code.setPlainText("" if isinstance(event, Started) else event.code)
        self._show_code()
        if isinstance(event, Step):
            self._finish(title, event)
        else:
            self._message.say(tr("Doing this next…") if isinstance(event, Aimed) else tr("Working out what to do…"))
            self.setAccessibleName(tr("{step}: under way", step=title))
            restyle(self, "active")

    def add_picture(self, read: Read, enlarge: Callable[[], object]) -> None:
        self._top.addWidget(Thumbnail(read, enlarge), alignment=TOP)

    def abandon(self) -> None:
        """The run ended before this step did."""
        self._glyph.change("stop-circle", "soft")
        self._message.say(tr("Not finished."))
        self.setAccessibleName(tr("{step}: not finished", step=self._title.text()))
        restyle(self, "card")

    def _finish(self, title: str, step: Step) -> None:
        self.setAccessibleName(
            tr("{step}: worked", step=title) if step.success else tr("{step}: did not work", step=title)
        )
        self.setAccessibleDescription(step.message)
        restyle(self, "card" if step.success else "failed")
        self._glyph.change(*(("check-circle", "good") if step.success else ("close-circle", "bad")))
        self._message.say(step.message)
        restyle(self._message, "small" if step.success else "bad")
        self._time.say(seconds_words(step.seconds))
        if step.incidental:
            self._said.say(tr("Done along the way."))
        if step.reasoning.summary or step.reasoning.candidates or step.reasoning.exchanges:
            self._why.clicked.connect(lambda: show_why(self, title, step.reasoning))
            self._why.show()
        if picture := when_written(step.screenshot):
            slide = Slide(title, step.message, step.success, picture.read_bytes)
            self.add_picture(slide.read, lambda: show_slides(self, tr("The page after this step"), [slide]))

    def _toggle_code(self) -> None:
        self._code_open = not self._code_open
        self._usually_open.send(self._code_open)
        self._show_code()

    def _show_code(self) -> None:
        has_code = not self._code.document().isEmpty()
        set_shown(self._code_button, has_code)
        set_shown(self._code, has_code)
        self._code.set_open(self._code_open)
        self._code_button.setIcon(icon("chevron-down" if self._code_open else "chevron-right", "accent"))


def _bare(words: str) -> str:
    return words.replace('"', "").casefold()
