"""What a step's handler is given."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeVar

from webhand.automation.conditions import Conditions
from webhand.automation.format import Automation, PlanStep, RunAutomation, SavedStep, Setter
from webhand.automation.step_tree import StepPath
from webhand.automation.targeting import Aim
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.models import Embedder, LanguageModel
from webhand.core.outcomes import Outcome
from webhand.core.steps import Reasoning, Step, StepEvent
from webhand.core.tables import Table
from webhand.core.values import Value, Values, holds_secret
from webhand.executor.stepper import Stepper

Events: TypeAlias = Generator[StepEvent, None, bool]
"""Returns whether every step worked."""
Remaining: TypeAlias = dict[StepPath, Sequence[Any]]
"""For each repeat, its items from that of the latest round on."""
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class PlanResult:
    success: bool
    message: str = ""
    answer: str | None = None
    memo: dict[str, Any] | None = None
    """What to keep in place of the step's memo, if the whole run succeeds."""
    table: Table | None = None
    """That of the step which failed, since only a run's last failure keeps its table."""


RunPlan: TypeAlias = Callable[[PlanStep, Stepper, Values], Generator[StepEvent, None, PlanResult]]


class Run(Protocol):
    """The replay, as its steps see it."""

    automation: Automation
    stepper: Stepper
    person: Person
    model: LanguageModel
    embedder: Embedder
    aim: Aim
    values: Values
    results: dict[str, list[str]]
    run_plan: RunPlan | None
    memos: dict[StepPath, dict[str, Any]]
    branches: dict[StepPath, bool]
    """Whether each only-if held when it last ran."""
    files_read: dict[tuple[StepPath, Path, str], str]
    """The item for which a step read a value from a file. An item with no file must not get the last one's value."""
    position: StepPath
    remaining: Remaining
    halted: bool
    always_signs_in: bool
    may_sign_in_again: bool

    def run_steps(self, steps: Sequence[SavedStep], parent: StepPath, first: StepPath = ()) -> Events: ...

    def called(self, name: str) -> Automation: ...

    def call(self, step: RunAutomation, values: Values) -> Events: ...


@dataclass(slots=True)
class Context:
    """One execution of one step. Its handler yields a finished step, or raises `StepError`."""

    run: Run
    path: StepPath
    first: StepPath
    """Where to begin among the steps inside it, if the run starts there."""
    words: str
    since: float = field(default_factory=time.monotonic)
    reasoning: Reasoning = field(default_factory=Reasoning)

    def finish(self, message: str = "", outcome: Outcome = Outcome.WORKED) -> Step:
        self.run.stepper.clear_outline()
        seconds = time.monotonic() - self.since
        step = Step(self.words, outcome, seconds=seconds, message=message, reasoning=self.reasoning)
        return self.run.stepper.finish(step, self.run.values)

    def assign(self, step: Setter, text: str, note: str = "") -> Step:
        """Give the step's variable its value, and finish the step."""
        self.run.values.variables[step.name] = text
        if step.result:
            self.run.results.setdefault(step.name, []).append(self.run.values.mask(text))
        return self.finish(" ".join([tr('{name} is "{text}".', name=step.name, text=text[:200]), note]).strip())

    def text(self, value: Value) -> str:
        """In a variable, a secret would no longer be bound to its site."""
        if holds_secret(value):
            raise StepError(tr("A secret can only be typed into a page. Take it out of this step."))
        return self.run.values.resolve(value)

    def conditions(self) -> Conditions:
        """For the page, once it has settled."""
        self.run.stepper.page.settle(untouched=True)
        return Conditions(self.run.stepper.page, self.run.aim, self.run.values)

    def left_over(self) -> Sequence[Any]:
        """The items that an earlier run did not finish, if this run starts inside this repeat."""
        return self.run.remaining.get(self.path, ()) if self.first else ()

    def rounds(self, items: Sequence[T]) -> Iterator[tuple[T, StepPath]]:
        """Each item, with the step at which its round begins."""
        for number, item in enumerate(items):
            self.run.remaining[self.path] = items[number:]
            yield item, () if number else self.first

    def restart(self) -> None:
        """For a step that reports more than once: the next report has its own time and reasoning."""
        self.since, self.reasoning = time.monotonic(), Reasoning()
