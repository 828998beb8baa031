"""What the agent is given to work with: the objective, and a model for each role."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from webhand.agent.memo import Memo
from webhand.core.models import LanguageModel

DEFAULT_MAX_STEPS = 30


@dataclass(frozen=True, slots=True)
class Briefing:
    objective: str
    max_steps: int = DEFAULT_MAX_STEPS
    earlier: tuple[str, ...] = ()
    """For a follow-up request: the notes and the answer of the run before."""
    tips: Callable[[str], Sequence[str]] = lambda _: ()
    """The person's advice for the site at an address."""
    corrections: Callable[[], Sequence[str]] = tuple
    """What the person has said since this was last called. It is called before every step."""
    plan: str = ""
    """A saved plan, to follow in place of a new one."""
    memo: Memo = field(default_factory=Memo)


@dataclass(frozen=True, slots=True)
class Roles:
    planner: LanguageModel
    """Reads what the request is for, and writes the plan."""
    grounder: LanguageModel
    """Says which of the site's fields, options and controls the plan's words mean."""
    reflector: LanguageModel
    """Writes a second plan from what went wrong with the first."""
    summary: LanguageModel
    """Copies answers from the page, and composes short texts."""

    @classmethod
    def played_by(cls, model: LanguageModel) -> "Roles":
        return cls(model, model, model, model)

    def wrapped(self, wrap: Callable[[LanguageModel], LanguageModel]) -> "Roles":
        return Roles(*map(wrap, (self.planner, self.grounder, self.reflector, self.summary)))
