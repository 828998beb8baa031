"""Pause, Step, Stop and answers to questions, passed from the window's thread to the worker's."""

import threading
from collections.abc import Callable, Sequence

from webhand.core.i18n import translatable
from webhand.core.interaction import StopSignal
from webhand.storage.settings import Pace, usable_settings
from webhand.ui.controllers.run_state import Question, Reply

PAUSES: dict[Pace, float] = {"full": 0, "steady": 0.5, "slow": 2}
"""The seconds for which an action's target is outlined before it is touched."""


class Controls:
    """The window's implementation of `Person`."""

    approves_in_advance = False

    def __init__(self, show_question: Callable[[Question], None]) -> None:
        self.stop = StopSignal()
        self._show_question = show_question
        self._changed = threading.Condition()
        self._pausing = False
        self.is_holding = False
        self._releases = 0
        self._least_pause = 0.0
        self._replies: list[Reply] = []

    def reset(self, *, stepwise: bool = False, typed: bool = False, unhurried: bool = False) -> None:
        """Prepare for a job. Approval in advance applies only to text that the person has just `typed`."""
        self.approves_in_advance = typed and usable_settings().approvals == "unless_asked_for"
        self._least_pause = PAUSES["steady"] if unhurried else 0
        self.stop.clear()
        self._pausing = stepwise

    def pause(self) -> None:
        """Hold before the next action."""
        self._pausing = True

    def go_on(self, *, stepwise: bool) -> None:
        with self._changed:
            self._pausing, self.is_holding = stepwise, False
            self._releases += 1
            self._changed.notify_all()

    def reply(self, choice: Reply) -> None:
        with self._changed:
            self._replies.append(choice)
            self._changed.notify_all()

    def halt(self) -> None:
        self.stop.set()
        self.reply(None)

    def hold(self, announce: Callable[[], None]) -> None:
        """Before an action: keep to the pace, and wait if the person has paused."""
        if not self._pausing and (seconds := max(self._least_pause, PAUSES[usable_settings().pace])):
            self.stop.sleep(seconds)
        with self._changed:  # Several browsers may be held at once.
            if self._pausing:
                self.stop.check()
                releases, self.is_holding = self._releases, True
                announce()
                self._changed.wait_for(lambda: self._releases != releases or self.stop.is_set())
                self.stop.check()

    def pick(self, question: str, choices: Sequence[str]) -> int | None:
        numbered = tuple(f"{number}. {choice}" for number, choice in enumerate(choices, 1))
        reply = self._ask(Question(question, numbered, translatable("None of these")))
        return reply if isinstance(reply, int) else None

    def approve(self, question: str) -> bool:
        return self._ask(Question(question, (translatable("Allow"),), translatable("Don’t allow"))) is not None

    def ask(self, question: str) -> str | None:
        reply = self._ask(Question(question, (translatable("Answer"),), translatable("Skip"), typed=True))
        return reply if isinstance(reply, str) else None

    def take_over(self, request: str) -> bool:
        return self._ask(Question(request, (translatable("I’m done, carry on"),), translatable("Give up"))) is not None

    def _ask(self, question: Question) -> Reply:
        with self._changed:
            self.stop.check()
            self._replies.clear()  # A double click on one question must not answer the next.
            self._show_question(question)
            self._changed.wait_for(lambda: self._replies)
            self.stop.check()
            return self._replies[0]
