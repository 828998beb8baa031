"""What came of an action."""

from dataclasses import dataclass

from webhand.core.actions import Action
from webhand.core.observations import LEAVE_WARNING
from webhand.core.outcomes import Change, Confirmation, Outcome
from webhand.core.steps import Exchange


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: Outcome
    message: str = ""
    sent: Outcome | None = None
    """What became of the change that the action sent. None if it sent none."""
    confirmation: Confirmation | None = None


@dataclass(frozen=True, slots=True)
class Effect:
    action: Action
    outcome: Outcome
    code: str
    """The Selenium that was performed. It never holds a secret's text."""
    message: str = ""
    incidental: bool = False
    """Done only to get at the real target, such as closing a banner."""
    changes: tuple[Change, ...] = ()
    confirmation: Confirmation | None = None
    exchanges: tuple[Exchange, ...] = ()

    @property
    def success(self) -> bool:
        return self.outcome.success

    @property
    def is_warned(self) -> bool:
        """The page is waiting to be told whether to leave it with work unsaved."""
        return self.success and LEAVE_WARNING in self.message
