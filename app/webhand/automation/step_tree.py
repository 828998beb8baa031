"""Finding and changing steps, which nest. A step's path is its index at each level, such as `(2, 0)`."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from webhand.automation.format import (
    Act,
    Automation,
    Categorise,
    Check,
    Comparison,
    Group,
    OnlyIf,
    ReadValue,
    Remember,
    Repeat,
    RepeatTimes,
    RepeatUntil,
    SavedStep,
    SetVariable,
)
from webhand.core.actions import target_of, value_of
from webhand.core.targets import Target
from webhand.core.values import Value

StepPath: TypeAlias = tuple[int, ...]
Steps: TypeAlias = tuple[SavedStep, ...]


def walk(steps: Sequence[SavedStep], *, enabled_only: bool = False) -> Iterator[tuple[StepPath, SavedStep]]:
    """Every step in reading order, each group before what it holds."""
    for index, step in enumerate(steps):
        if step.enabled or not enabled_only:
            yield (index,), step
            if isinstance(step, Group):
                yield from (((index, *path), inner) for path, inner in walk(step.steps, enabled_only=enabled_only))


def step_at(holder: Automation | Group, path: StepPath) -> SavedStep:
    step = holder.steps[path[0]]
    return step_at(_group(step), path[1:]) if path[1:] else step


def splice(steps: Steps, path: StepPath, count: int, *new: SavedStep) -> Steps:
    """The steps, with `count` of them at the path replaced by the new ones."""
    index = path[0]
    if path[1:]:
        group = _group(steps[index])
        count, new = 1, (group.model_copy(update={"steps": splice(group.steps, path[1:], count, *new)}),)
    return (*steps[:index], *new, *steps[index + count :])


def change_step(automation: Automation, path: StepPath, change: Callable[[SavedStep], SavedStep]) -> Automation:
    changed = change(step_at(automation, path))
    return automation.model_copy(update={"steps": splice(automation.steps, path, 1, changed)})


def step_target(step: SavedStep) -> Target | None:
    """The element that the step acts on or looks at."""
    match step:
        case Act(action=action):
            return target_of(action)
        case Remember(target=target) | ReadValue(source=Target() as target) | Categorise(subject=Target() as target):
            return target
        case Check() | OnlyIf() | RepeatUntil() if isinstance(step.condition.subject, Target):
            return step.condition.subject
    return None


def with_target(step: SavedStep, target: Target) -> SavedStep:
    match step:
        case Act(action=action) if "target" in type(action).model_fields:
            return step.model_copy(update={"action": action.model_copy(update={"target": target})})
        case Remember():
            return step.model_copy(update={"target": target})
        case ReadValue():
            return step.model_copy(update={"source": target})
        case Categorise():
            return step.model_copy(update={"subject": target})
        case Check() | OnlyIf() | RepeatUntil():
            return step.model_copy(update={"condition": step.condition.model_copy(update={"subject": target})})
    raise ValueError("This step has no target.")


def step_value(step: SavedStep) -> Value | None:
    """The value that the step types, chooses, compares with or goes through."""
    match step:
        case Act(action=action):
            return value_of(action)
        case Check() | OnlyIf() | RepeatUntil() if isinstance(step.condition, Comparison):
            return step.condition.value
        case Repeat(items=value) | RepeatTimes(times=value) | SetVariable(value=value) if isinstance(value, Value):
            return value
    return None


def with_value(step: SavedStep, value: Value) -> SavedStep:
    match step:
        case Act(action=action) if "value" in type(action).model_fields:
            return step.model_copy(update={"action": action.model_copy(update={"value": value})})
        case Check() | OnlyIf() | RepeatUntil() if isinstance(step.condition, Comparison):
            return step.model_copy(update={"condition": step.condition.model_copy(update={"value": value})})
        case Repeat():
            return step.model_copy(update={"items": value})
        case RepeatTimes():
            return step.model_copy(update={"times": value})
        case SetVariable():
            return step.model_copy(update={"value": value})
    raise ValueError("This step has no value.")


def _group(step: SavedStep) -> Group:
    if not isinstance(step, Group):
        raise ValueError("Only an only-if or a repeat holds steps.")
    return step
