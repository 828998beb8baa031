"""What the Planner decides."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from webhand.agent.objective.requests import Request
from webhand.core.actions import Action
from webhand.core.observations import Element

Purpose: TypeAlias = Literal["follow", "set", "press", "send", "reply", "explore", "read"]
"""`follow` hands the words to the Action Engine, and `read` to the Python Engine. The others carry their action."""


@dataclass(frozen=True, slots=True)
class Move:
    request: Request
    purpose: Purpose
    instruction: str
    key: Hashable
    """What makes it the same move, should it come up again."""
    action: Action | None = None
    element: Element | None = None
    uses: frozenset[int] = frozenset()
    """The places in the request that it accounts for."""
    concludes: bool | None = False
    """Whether it is the deed itself. None leaves that to the Reflector."""
    essential: bool = False
    """If it fails, another way would only do the wrong thing."""
