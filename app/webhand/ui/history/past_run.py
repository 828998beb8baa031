"""One past run: its steps, to be stepped through or saved as a page."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame

from webhand.core.i18n import tr
from webhand.core.steps import Step
from webhand.runtime.results import Summary
from webhand.storage.history import History, PastRun
from webhand.ui.controllers.run_state import Notice, Offer, RunSummary, State
from webhand.ui.dialogs import choose_file, reveal
from webhand.ui.steps.outcome_card import ENDINGS, OutcomeCard
from webhand.ui.steps.screenshots import Slide, show_slides
from webhand.ui.steps.step_card import StepCard
from webhand.ui.steps.steps_panel import MOST_CARDS
from webhand.ui.time_formats import moment_words
from webhand.ui.widgets import CardList, Flow, Label, action_button, column
from webhand.webview.shortcuts import action

LONGEST_TITLE = 200


class PastRunPanel(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._run: PastRun | None = None
        self._steps: list[Step] = []
        self._title, self._when = Label(look="strong"), Label(look="small")
        self._cards = CardList(tr("A past run"))
        self._step_through = action(self, tr("Step through"), partial(self._show_slides, 0))
        self.save_page = action(self, tr("Save the past run as a web page…"), self._choose_file)
        self.save_page.setIconText(tr("Save as a web page…"))
        uses = Flow(
            action_button(self._step_through, "image-multiple-outline"),
            action_button(self.save_page, "content-save-outline"),
        )
        self.setLayout(column(column(self._title, self._when, uses, margins=(12, 0, 12, 0), spacing=6), self._cards))
        self.show_run(None)

    def show_run(self, run: PastRun | None) -> None:
        self._run, self._steps = run, []
        self._cards.clear()
        if run:
            with self._state.reporting():
                self._steps = History().steps(run.id)
            self._fill(run)
        self.save_page.setEnabled(run is not None)
        self._step_through.setEnabled(bool(self._steps))

    def _fill(self, run: PastRun) -> None:
        self._title.say(run.title[:LONGEST_TITLE])
        self._when.say(when_and_how(run))
        outcome = RunSummary(Summary(run.status, answer=run.answer, all_changes=run.changes), run.seconds, run.results)
        self._cards.add(OutcomeCard(outcome, self._state))
        if len(self._steps) > MOST_CARDS:
            words = tr("These are the last {shown} of its {total} steps.", shown=MOST_CARDS, total=len(self._steps))
            self._cards.add(Label(words, "small"))
        for index, step in list(enumerate(self._steps))[-MOST_CARDS:]:
            card = StepCard(step, self._state.code_open)
            card.add_picture(partial(History().screenshot, run.id, index), partial(self._show_slides, index))
            self._cards.add(card)

    def _show_slides(self, first: int) -> None:
        if run := self._run:
            read = partial(History().screenshot, run.id)
            slides = [
                Slide(step.instruction, step.message, step.success, partial(read, index))
                for index, step in enumerate(self._steps)
            ]
            show_slides(self, run.title[:LONGEST_TITLE], slides, first)

    def _choose_file(self) -> None:
        if run := self._run:
            name, save = f"run {run.started:%Y-%m-%d %H.%M}.html", self._state.guarded(partial(self._save, run))
            choose_file(self, tr("Save as a web page"), tr("Web pages (*.html)"), save, name)

    def _save(self, run: PastRun, path: Path) -> None:
        from webhand.export.past_runs import export_past_run  # kept out of the window's start-up

        export_past_run(run, path)
        words = tr("Saved {file}. It shows your pages as they were, so look at it before you share it.", file=path.name)
        self._state.notice.send(Notice(words, Offer(tr("Open it"), partial(reveal, path))))


def when_and_how(run: PastRun) -> str:
    return f"{moment_words(run.started)} · {ENDINGS[run.status][0]}"
