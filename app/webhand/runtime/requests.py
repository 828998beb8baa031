"""What `Session.run` can be asked to do. Every face builds one of these."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from webhand.agent.briefing import DEFAULT_MAX_STEPS, Roles
from webhand.core.steps import RunEvent
from webhand.core.values import Values

if TYPE_CHECKING:
    from webhand.automation.format import Automation
    from webhand.automation.step_tree import StepPath
    from webhand.automation.steps.context import Remaining


class CodeMode(NamedTuple):
    """The model writes Selenium for each step, which is parsed into actions and never executed."""

    prompt_template: str | None = None
    extractor: Callable[[str], str] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class _Options:
    screenshots: bool = True
    leave_dialog_open: bool = False
    """The next request may answer it. Otherwise a run that ends at the page's question has failed."""


@dataclass(frozen=True, slots=True)
class StepsRequest(_Options):
    """Follow instructions in order, until one fails."""

    steps: Sequence[str]
    values: Values = field(default_factory=Values)
    start: str | None = None
    """The address to open first. With none, the run starts on the open page."""
    code_mode: CodeMode | None = None


@dataclass(frozen=True, slots=True)
class ObjectiveRequest(_Options):
    """Have the agent plan and carry out an objective."""

    text: str
    values: Values = field(default_factory=Values)
    start: str | None = None
    max_steps: int = DEFAULT_MAX_STEPS
    earlier: tuple[str, ...] = ()
    """For a follow-up: the notes and the answer of the run before."""
    corrections: Callable[[], Sequence[str]] = tuple
    """Returns what the person has said since it was last called."""
    roles: Roles | None = None
    """With none, the session's language model plays every role."""
    use_tips: bool = True


@dataclass(frozen=True, slots=True)
class ReplayRequest(_Options):
    """Replay an automation from its start address, or from the step `first` on the open page."""

    automation: "Automation"
    values: Values = field(default_factory=Values)
    first: "StepPath | None" = None
    strict: bool = False
    """Fail where a step would need repair."""
    rehearse: bool = False
    """Take each record of a for-each as far as the press that would save it, and send no change."""
    start_over: bool = False
    """Also do the records that earlier runs have done."""
    remaining: "Remaining | None" = None
    """With `first`: the items that an earlier run left in the repeats around it."""
    folder: Path | None = None
    """That of its file, where the automations that it runs are sought before the library."""
    is_scheduled: bool = False


@dataclass(frozen=True, slots=True)
class QuestionRequest(_Options):
    """Answer a question from the open page's text, without acting."""

    text: str
    values: Values = field(default_factory=Values)


@dataclass(frozen=True, slots=True)
class PageCommandRequest(_Options):
    """Scroll, wait, navigate, switch tabs or press a key. No model is asked."""

    text: str
    values: Values = field(default_factory=Values)


@dataclass(frozen=True, slots=True)
class CompositeRequest(_Options):
    """Work that its owner composes from `Session.events` and `Session.new_stepper`: a row, a scenario, a collection."""

    events: Callable[[], Iterable[RunEvent]]


Request: TypeAlias = (
    StepsRequest | ObjectiveRequest | ReplayRequest | QuestionRequest | PageCommandRequest | CompositeRequest
)
