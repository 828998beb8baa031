"""What the agent reports beside its steps."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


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
class Ending:
    """The agent's verdict on its objective, which stands whatever became of single steps."""

    status: Literal["done", "failed", "impossible"]
    answer: str | None = None
    source: Source | None = None
