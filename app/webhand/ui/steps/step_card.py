"""One step of a run, from the moment work on it begins."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from webhand.core.steps import Aimed, Started, Step, StepEvent
from webhand.core.wording import in_words
from webhand.ui.flow import Flow
from webhand.ui.parts import STRETCH, Glyph, Label, button, column, nothing, restyle, row, set_shown
from webhand.ui.steps.code_view import CodeView
from webhand.ui.steps.screenshot import Read, Thumbnail
from webhand.ui.steps.slides import Slide, show_slides
from webhand.ui.steps.why import show_why
from webhand.ui.theme import icon
from webhand.ui.times import seconds_words
from webhand.webview.translation import tr

TOP = Qt.AlignmentFlag.AlignTop


class StepCard(QFrame):
    def __init__(self, event: StepEvent, *, code_open: bool) -> None:
        super().__init__()
        self._code_open = code_open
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
        title = in_words(action) if action else event.instruction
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

    def fold_code(self) -> None:
        self._code_open = False
        self._show_code()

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
        if step.screenshot:
            slide = Slide(title, step.message, step.success, step.screenshot.read_bytes)
            self.add_picture(slide.read, lambda: show_slides(self, tr("The page after this step"), [slide]))

    def _toggle_code(self) -> None:
        self._code_open = not self._code_open
        self._show_code()

    def _show_code(self) -> None:
        has_code = not self._code.document().isEmpty()
        set_shown(self._code_button, has_code)
        set_shown(self._code, has_code and self._code_open)
        self._code_button.setIcon(icon("chevron-down" if self._code_open else "chevron-right", "accent"))


def _bare(words: str) -> str:
    return words.replace('"', "").casefold()
