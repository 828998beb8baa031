"""The observable state of the present run: its phase, steps, outcome, question and notice."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, ParamSpec, TypeAlias

from webhand.core.errors import StoppedError
from webhand.core.steps import Plan, RunResult, StepEvent
from webhand.runtime.failures import explain, without_commands
from webhand.ui.controllers.observable import Notifier, Observed

P = ParamSpec("P")
Phase: TypeAlias = Literal["idle", "running", "paused", "stopping", "recording", "pointing", "preparing"]
Reply: TypeAlias = int | str | None
"""The answer to a question: the index of a choice, typed text, or None for a refusal."""


class Offer(NamedTuple):
    """The next move, as a button."""

    words: str
    take: Callable[[], object]


class Notice(NamedTuple):
    text: str
    offer: Offer | None = None
    bad: bool = False


class Question(NamedTuple):
    text: str
    choices: tuple[str, ...]
    refusal: str
    """The words on the button that takes none of the choices."""
    typed: bool = False
    """The answer is typed, and the one choice sends it."""


class Heading(NamedTuple):
    """A new list of steps begins."""

    title: str
    kind: Literal["typed", "replay", "recording"]


@dataclass(frozen=True, slots=True)
class RunSummary:
    result: RunResult
    seconds: float
    remembered: dict[str, list[str]] = field(default_factory=dict)
    files: tuple[Path, ...] = ()
    remarks: tuple[str, ...] = ()
    offers: tuple[Offer, ...] = ()


class State:
    def __init__(self) -> None:
        self.phase: Observed[Phase] = Observed("idle")
        self.points_at_list = False
        """While pointing: the click picks the list around the element."""
        self.browser = Observed("embedded")
        self.heading: Observed[Heading | None] = Observed(None)
        self.events: Notifier[StepEvent] = Notifier()
        self.plan: Observed[Plan | None] = Observed(None)
        self.outcome: Observed[RunSummary | None] = Observed(None)
        self.question: Observed[Question | None] = Observed(None)
        self.notice: Observed[Notice | None] = Observed(None)
        self.recorded: Notifier[list[str]] = Notifier()
        """The words of every step recorded so far."""
        self.code_open = Observed(False)
        """Whether a new step shows all of its code: the person's last choice."""
        self.history_grew: Notifier[None] = Notifier()

    def report(self, error: BaseException) -> None:
        if not isinstance(error, StoppedError):
            self.notice.send(Notice(without_commands(explain(error)), bad=True))

    def guarded(self, action: Callable[P, object]) -> Callable[P, None]:
        """The action, with any failure shown as a notice."""

        def attempt(*arguments: P.args, **named: P.kwargs) -> None:
            with self.reporting():
                action(*arguments, **named)

        return attempt

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a failure inside as a notice."""
        try:
            yield
        except Exception as error:
            self.report(error)
