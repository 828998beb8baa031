"""What a run of instructions is called in the history."""

from collections.abc import Iterable

from webhand.core.steps import Step
from webhand.core.values import Values


def title_of(steps: Iterable[Step], values: Values) -> str:
    """Only what the run reached: a later instruction may spell out a password that nothing has recognised yet."""
    reached = dict.fromkeys(step.instruction for step in steps if not step.incidental)
    return values.mask(", ".join(reached)) or "Stopped before the first step"
