"""What a run reports while it goes, and when it ends."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from webhand.core.actions import Action
from webhand.core.outcomes import Change, Confirmation, Outcome
from webhand.core.tables import Collection, Table, stacked

Status: TypeAlias = Literal["done", "failed", "impossible", "stopped", "needs_approval", "unconfirmed"]


class PlanItem(NamedTuple):
    words: str
    state: Literal["waiting", "doing", "done", "dropped"] = "waiting"


@dataclass(frozen=True, slots=True)
class Plan:
    """The checklist and the notes as they stand now. Each replaces the one before."""

    items: tuple[PlanItem, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Source:
    """Where an answer was read."""

    address: str
    passage: str


@dataclass(frozen=True, slots=True)
class FollowedPlan:
    """A plan that was carried out, with a `{variable}` for each of its names and values."""

    request: str
    source: str
    defaults: dict[str, str]
    """The texts that became variables."""
    memo: dict[str, Any]
    is_live: bool
    """It searches, compares, reads or writes a text, which its actions alone would not do again."""
    only_looks: bool


@dataclass(frozen=True, slots=True)
class Ending:
    """The agent's verdict on its objective, which stands whatever became of single steps."""

    status: Literal["done", "failed", "impossible"]
    answer: str | None = None
    source: Source | None = None
    plan: FollowedPlan | None = None
    missing_record: str = ""
    """The name that the site has no record of, if that made it impossible."""


@dataclass(frozen=True, slots=True)
class Considered:
    """One candidate for a step's target."""

    label: str
    score: float
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class Exchange:
    """One question to the model."""

    prompt: str
    reply: str
    prompt_tokens: int
    seconds: float


@dataclass(slots=True)
class Reasoning:
    """How a step's action was decided: the answer to "Why this one?"."""

    summary: str = ""
    candidates: list[Considered] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    timings: dict[str, float] = field(default_factory=dict)

    @property
    def prompt_tokens(self) -> int:
        return sum(exchange.prompt_tokens for exchange in self.exchanges)


@dataclass(frozen=True, slots=True)
class Started:
    """Work on an instruction has begun."""

    instruction: str


@dataclass(frozen=True, slots=True)
class Aimed:
    """The action is decided and its target outlined. Nothing is done until the next event is asked for."""

    instruction: str
    action: Action
    code: str
    table: Table | None = None
    """While collecting, some events carry the rows so far."""
    only_looks: bool = False
    """It is only to show something, so that it cannot have changed a record."""


@dataclass(frozen=True, slots=True)
class Step:
    """A finished step. No text in it holds a secret."""

    instruction: str
    outcome: Outcome
    code: str = ""
    seconds: float = 0.0
    message: str = ""
    """What came of it, or why it failed and what to try."""
    screenshot: Path | None = None
    action: Action | None = None
    incidental: bool = False
    """Done only to get at the real target, such as closing a banner. An automation does not keep it."""
    reasoning: Reasoning = field(default_factory=Reasoning)
    collection: Collection | None = None
    """What it collected, in place of an action."""
    table: Table | None = None
    """The rows that it collected: after a failure, those so far."""
    changes: tuple[Change, ...] = ()
    confirmation: Confirmation | None = None

    @property
    def success(self) -> bool:
        return self.outcome.success


def changes_in(steps: Iterable[Step]) -> tuple[Change, ...]:
    return latest_reports(change for step in steps for change in step.changes)


def latest_reports(reports: Iterable[Change]) -> tuple[Change, ...]:
    """The last report on each change."""
    return tuple({change.serial or -index: change for index, change in enumerate(reports)}.values())


StepEvent: TypeAlias = Started | Aimed | Step
RunEvent: TypeAlias = StepEvent | Plan | Ending


@dataclass(frozen=True, slots=True)
class RunResult:
    status: Status
    steps: tuple[Step, ...] = ()
    answer: str | None = None
    model: str | None = None
    """The language model that was loaded, if any."""
    bad_setup: bool = False
    """Bad input or set-up ended the run, not the page. The last step's message names the cure."""
    source: Source | None = None
    notes: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    """Names each remote model that was sent text or pictures of the page."""
    plan: FollowedPlan | None = None

    @property
    def table(self) -> Table | None:
        """The rows that its steps collected, if any did. Those of a failed step count only if it ended the run."""
        counting = (step for step in self.steps if step.success or step is self.steps[-1])
        tables = [step.table for step in counting if step.table]
        return stacked(tables) if tables else None

    @property
    def changes(self) -> tuple[Change, ...]:
        """What the run sent, however it ended."""
        return changes_in(self.steps)

    @property
    def learnt(self) -> tuple[str, ...]:
        """What a follow-up request may build on."""
        return (*self.notes, self.answer) if self.answer else self.notes
