"""From a run's events to its result."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Self, TypeAlias

from webhand.core.errors import NeedsApprovalError, SetupError, StoppedError, WithdrawnError, outcome_of
from webhand.core.i18n import tr, translatable
from webhand.core.masking import mask_every_secret
from webhand.core.outcomes import Change, Outcome
from webhand.core.pictures import when_written
from webhand.core.steps import Ending, Plan, RunEvent, RunResult, Status, Step
from webhand.core.values import Values
from webhand.runtime.failures import explain

if TYPE_CHECKING:
    from webhand.automation.format import Automation
    from webhand.automation.repairs import Repair
    from webhand.automation.replay import Replay
    from webhand.automation.step_tree import StepPath
    from webhand.automation.steps.context import Remaining

Watcher: TypeAlias = Callable[[RunEvent], None]
"""Sees each event, and blocks to pause the run. At `Aimed`, it may raise `WithdrawnError` to cancel that action."""

BEFORE_ANY_STEP = translatable("Get ready")


@dataclass(frozen=True, slots=True)
class ReplayResult(RunResult):
    remembered: dict[str, list[str]] = field(default_factory=dict)
    repairs: "tuple[Repair, ...]" = ()
    repaired: "Automation | None" = None
    """The automation to keep in place of the old one, if the run proved any repairs."""
    position: "StepPath" = ()
    """The last step that was begun."""
    remaining: "Remaining" = field(default_factory=dict)
    """The items that are left in each repeat around it."""
    error: Exception | None = None
    """Why that step could not be tried."""

    @classmethod
    def of(cls, result: RunResult, replay: "Replay") -> Self:
        return cls(
            **{each.name: getattr(result, each.name) for each in fields(result)},
            remembered=replay.results,
            repairs=tuple(replay.repairs),
            repaired=replay.repaired,
            position=replay.position,
            remaining=replay.remaining,
            error=replay.error,
        )


@dataclass(frozen=True, slots=True)
class Summary(RunResult):
    """The result of several runs, or of a past one, which has its changes without the steps that made them."""

    all_changes: tuple[Change, ...] = ()

    @property
    def changes(self) -> tuple[Change, ...]:
        return self.all_changes


class Totals:
    """What the runs of a group or a sheet add up to, without their steps."""

    def __init__(self) -> None:
        self._changes: list[Change] = []
        self._notices: dict[str, None] = {}
        self._model: str | None = None

    def add(self, result: RunResult) -> RunResult:
        self._changes.extend(result.changes)
        self._notices.update(dict.fromkeys(result.notices))
        self._model = self._model or result.model
        return result

    def summary(self, status: Status, answer: str) -> Summary:
        notices, changes = tuple(self._notices), tuple(self._changes)
        return Summary(status, answer=answer, model=self._model, notices=notices, all_changes=changes)


def conclude(events: Iterable[RunEvent], watch: Watcher, last_look: Iterable[RunEvent] = ()) -> RunResult:
    """Read the events to their end. Nothing is raised: an error becomes the last step.

    `watch` sees that step too, unless it is bad set-up, which each face reports in its own way. `last_look` is
    read only if the run is done, and may still fail it.
    """
    result = _drain(events, watch)
    if result.status == "done":
        after = _drain(last_look, watch)
        result = replace(result, status=after.status, steps=result.steps + after.steps)
    result = replace(result, steps=tuple(replace(one, screenshot=when_written(one.screenshot)) for one in result.steps))
    is_in_doubt = any(change.outcome is Outcome.UNKNOWN for change in result.changes)
    ends_in_doubt = result.status == "failed" and bool(result.steps) and result.steps[-1].outcome is Outcome.UNKNOWN
    return (
        replace(result, status="unconfirmed") if is_in_doubt and (result.status == "done" or ends_in_doubt) else result
    )


def _drain(events: Iterable[RunEvent], watch: Watcher) -> RunResult:
    steps: list[Step] = []
    instruction = tr(BEFORE_ANY_STEP)
    notes: tuple[str, ...] = ()
    try:
        # Closing removes the outline of a run that was stopped while paused.
        with closing(_as_generator(events)) as source:
            event = next(source, None)
            while event is not None:
                if isinstance(event, Ending):
                    return RunResult(
                        event.status, tuple(steps), event.answer, source=event.source, notes=notes, plan=event.plan
                    )
                if isinstance(event, Plan):
                    notes = event.notes
                else:
                    instruction = event.instruction
                if isinstance(event, Step):
                    steps.append(event)
                try:
                    watch(event)
                except WithdrawnError as withdrawal:
                    event = source.throw(withdrawal)
                else:
                    event = next(source, None)
    except (StoppedError, KeyboardInterrupt):
        return RunResult("stopped", tuple(steps))
    except NeedsApprovalError:
        return RunResult("needs_approval", tuple(steps))
    except Exception as error:
        failure = Step(instruction, outcome_of(error), message=mask_every_secret(explain(error)))
        if not isinstance(error, SetupError):
            with suppress(Exception):  # The error may have been the watcher's own.
                watch(failure)
        return RunResult("failed", (*steps, failure), bad_setup=isinstance(error, SetupError))
    return RunResult("failed" if steps and not steps[-1].success else "done", tuple(steps))


def title_of(steps: Iterable[Step], values: Values) -> str:
    """The run's name in the history. Instructions that it did not reach may hold a password that is not yet masked."""
    reached = dict.fromkeys(step.instruction for step in steps if not step.incidental)
    return values.mask(", ".join(reached)) or tr("Stopped before the first step")


def _as_generator(events: Iterable[RunEvent]) -> Generator[RunEvent, None, None]:
    yield from events
