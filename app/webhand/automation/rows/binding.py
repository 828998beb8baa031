"""The steps and values for the part that runs once, and for each row."""

import re
from collections.abc import Mapping

from webhand.automation.format import Act, Automation, PlanStep, SavedStep
from webhand.automation.rows.plan import Plan, PlannedRow
from webhand.automation.step_tree import StepPath, change_step, walk
from webhand.automation.variables import check_values, values_for
from webhand.core.actions import Choose, Press, Type, Upload, target_of
from webhand.core.targets import Target
from webhand.core.values import FindSecret, Values, Variable

_CANNOT_BE_EMPTIED = ("combobox", "listbox", "radio", "slider")


def once_automation(plan: Plan, automation: Automation) -> Automation:
    return first_steps(automation, plan.layout.once)


def first_steps(automation: Automation, count: int) -> Automation:
    """The others are switched off, not dropped: their targets show when the browser is already signed in."""
    later = (step.model_copy(update={"enabled": False}) for step in automation.steps[count:])
    return automation.model_copy(update={"steps": (*automation.steps[:count], *later)})


def row_automation(plan: Plan, automation: Automation, row: PlannedRow, start: str) -> Automation:
    """Steps that this row does without are switched off, so that every step keeps its place."""
    layout = plan.layout
    end = layout.submits if plan.choices.rehearse and layout.submits is not None else len(automation.steps)
    end += any(isinstance(step, PlanStep) for step in automation.steps[end : end + 1])  # It stops before its own press.
    ticks = {need.tick: row.values[need.name] for need in layout.supplied if need.tick}
    clears = plan.choices.blanks == "clear"
    for path, step in walk(automation.steps):
        if not layout.once <= path[0] < end:
            automation = _changed(automation, path, enabled=False)
        elif path in ticks and isinstance(step, Act):
            action = step.action.model_copy(update={"on": ticks[path] == "yes"})
            automation = _changed(automation, path, action=action, words="", enabled=clears or bool(ticks[path]))
        elif change := _for_blank_cell(step, row, clears=clears):
            automation = _changed(automation, path, **change)
    return automation.model_copy(update={"start": start})


def row_values(plan: Plan, row: PlannedRow | None, find_secret: FindSecret, carried: Mapping[str, str]) -> Values:
    """With no row, those for the steps that run once. What these remembered is `carried` into every row."""
    cells = {need.name: row.values[need.name] for need in plan.layout.supplied if not need.tick} if row else {}
    return values_for(plan.automation, {**carried, **plan.choices.fixed, **cells}, find_secret)


def check_supplies(plan: Plan, find_secret: FindSecret) -> None:
    """Refuse, before anything runs, a secret or a variable that would have no value."""
    check_values(once_automation(plan, plan.automation), row_values(plan, None, find_secret, {}))
    check_values(plan.automation, row_values(plan, plan.rows[0], find_secret, {}))


def _changed(automation: Automation, path: StepPath, **fields: object) -> Automation:
    return change_step(automation, path, lambda step: step.model_copy(update=fields))


def _for_blank_cell(step: SavedStep, row: PlannedRow, *, clears: bool) -> dict[str, object]:
    """How a step changes so as to leave its field alone. Lists and files' fields are left alone in any case."""
    if isinstance(step, PlanStep) and clears:
        blank = re.compile(
            "|".join(re.escape(f'="{{{name}}}"') for name, text in row.values.items() if not text) or "(?!)"
        )
        lines = (
            blank.sub('=""', line) if line.lstrip().startswith("change(") else line for line in step.plan.splitlines()
        )
        return {"plan": "\n".join(lines)}
    if not (isinstance(step, Act) and isinstance(action := step.action, Type | Choose | Upload)):
        return {}
    if not (isinstance(action.value, Variable) and row.values.get(action.value.variable) == ""):
        return {}
    role = target.description.role if (target := target_of(action)) else ""
    if isinstance(action, Type) and action.submit:
        can_press = not clears and isinstance(action.target, Target)
        return {"action": Press(keys=("Enter",), target=target), "words": ""} if can_press else {}
    can_be_emptied = role not in _CANNOT_BE_EMPTIED if isinstance(action, Type) else role in ("checkbox", "switch")
    return {} if clears and can_be_emptied else {"enabled": False}
