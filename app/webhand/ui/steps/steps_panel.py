"""The steps of the present run, and how it ended."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from webhand.core.i18n import tr
from webhand.core.steps import Aimed, Started, Step, StepEvent
from webhand.ui.controllers.agent_steering import Steering
from webhand.ui.controllers.run_state import Heading, RunSummary, State
from webhand.ui.steps.outcome_card import OutcomeCard
from webhand.ui.steps.plan_card import PlanCard
from webhand.ui.steps.step_card import StepCard
from webhand.ui.widgets import CardList, Glyph, Label, Tile, column, discard, empty, frame, icon_button, row

MOST_CARDS = 200
EXAMPLES = (
    ("magnify", "Search for blue mugs, then open the second result"),
    ("sort", "Sort by lowest price\nGo to the next page"),
    ("form-textbox", "Click Repairs\nType Ada Lovelace into Owner\nChoose Copper in Made of\nClick Request repair"),
)


class StepsPanel(QStackedWidget):
    def __init__(self, state: State, steering: Steering, try_example: Callable[[str], None]) -> None:
        super().__init__()
        self._state = state
        self._cards: deque[StepCard] = deque()
        self._open: list[StepCard] = []
        self._title = Label(look="strong")
        self._list = CardList(tr("Steps"))
        self._ending = column(margins=(12, 0, 12, 0))
        clear = icon_button(tr("Clear these steps"), lambda: state.heading.send(None), "broom")
        top = row(self._title, clear, margins=(14, 0, 8, 0))
        top.setStretchFactor(self._title, 1)
        self.addWidget(_welcome(state, try_example))
        plan = column(PlanCard(state, steering), margins=(12, 0, 12, 0))
        run = column(top, plan, self._list, self._ending, margins=(0, 0, 0, 10), spacing=4)
        run.setStretchFactor(self._list, 1)
        self.addWidget(frame(run))
        self._list.verticalScrollBar().rangeChanged.connect(self._follow_newest)
        self._following = True
        state.heading.listen(self._begin)
        state.events.listen(self._show_event)
        state.recorded.listen(self._show_recorded)
        state.outcome.listen(self._end)
        state.phase.listen(lambda phase: clear.setEnabled(phase == "idle"))

    def _begin(self, heading: Heading | None) -> None:
        self._list.clear()
        self._cards.clear()
        self._open.clear()
        empty(self._ending)
        self._title.say(tr(heading.title) if heading else "")
        self.setCurrentIndex(heading is not None)

    def _show_event(self, event: StepEvent) -> None:
        self._following = self._state.phase.value != "idle"
        if isinstance(event, Step) and event.incidental:
            self._add(event, before=len(self._open))
        elif self._open:
            self._open[0].show_event(event)
            if isinstance(event, Step):
                self._open.clear()
        else:
            card = self._add(event)
            if isinstance(event, Started | Aimed):
                self._open.append(card)

    def _add(self, event: StepEvent, before: int = 0) -> StepCard:
        card = StepCard(event, self._state.code_open)
        self._list.add(card, before)
        self._cards.append(card)
        if len(self._cards) > MOST_CARDS:
            discard(self._cards.popleft())
        return card

    def _show_recorded(self, steps: list[str]) -> None:
        self._following = True
        self._list.clear()
        for words in steps[-MOST_CARDS:]:
            self._list.add(frame(row(Glyph("record-circle-outline", "bad"), Label(words), margins=10), "card"))
        if not steps:
            self._list.add(Label(tr("Click, type and choose on the page. Each thing you do appears here."), "soft"))

    def _end(self, outcome: RunSummary | None) -> None:
        empty(self._ending)
        if outcome is None:
            return
        for card in self._open:
            card.abandon()
        self._open.clear()
        self._ending.addWidget(OutcomeCard(outcome, self._state))

    def _follow_newest(self, _: int, end: int) -> None:
        if self._following:
            self._list.verticalScrollBar().setValue(end)


def _welcome(state: State, try_example: Callable[[str], None]) -> QWidget:
    tiles = [Tile(text, glyph, partial(try_example, text)) for glyph, text in EXAMPLES]
    examples = frame(column(Label(tr("Or try one on the demo shop"), "small"), *tiles, margins=(0, 14, 0, 0)))
    welcome = CardList(tr("Getting started"), margins=16)
    welcome.add(Label(tr("Say it, and watch it happen"), "title"))
    welcome.add(Label(tr("Open any site, type what you want done in the box below, and press Run."), "soft"))
    welcome.add(examples)
    state.browser.listen(lambda browser: examples.setVisible(browser == "embedded"))
    state.phase.listen(lambda phase: examples.setEnabled(phase == "idle"))
    return welcome
