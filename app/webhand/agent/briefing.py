"""What the agent is given to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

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
