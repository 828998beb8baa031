"""The contract that every benchmark's tasks keep. Whoever solves one is told its objective and nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from webhand.core.errors import WebhandError
from webhand.core.steps import RunResult
from webhand.evaluation.judges import Judge
from webhand.runtime.session import Session


class UnscorableError(WebhandError):
    """The task cannot be judged, through no fault of the agent's."""


class Verdict(NamedTuple):
    score: float
    reason: str = ""


class Task(ABC):
    shares_browser: ClassVar[bool] = False
    """It leaves nothing behind, so the next task may have the same browser."""

    name: str
    """Also the name of the folder for its results."""
    objective: str = ""
    """Known after `set_up` at the latest."""
    config: Mapping[str, Any]
    """Kept with the results. Reports group tasks by the first of its `sites`."""
    problem: str | None = None
    """Why it cannot be scored, if that is plain without running it."""

    @abstractmethod
    def set_up(self, session: Session) -> None:
        """Leave the browser where the agent starts."""

    def after_step(self, session: Session) -> None:  # noqa: B027
        """Note anything that the check needs and the last page will not show."""

    @abstractmethod
    def check(self, session: Session, result: RunResult, judge: Judge) -> Verdict: ...

    def tear_down(self, session: Session) -> None:  # noqa: B027
        """Let go of what the task holds, and make a shared browser fit for the next."""
