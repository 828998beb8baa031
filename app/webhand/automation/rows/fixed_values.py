"""The values that a recording enters as they were typed, and that a sheet's columns could supply instead."""

from collections.abc import Mapping

from webhand.automation.building import is_password
from webhand.automation.editor import Editor
from webhand.automation.format import Act, Automation
from webhand.automation.rows.needs import needs_of
from webhand.automation.tree import StepPath, step_target, step_value, walk
from webhand.automation.variables import field_label, fresh_name, names_in_use
from webhand.core.actions import Choose, Type, Upload


def fixed_values(automation: Automation) -> dict[str, StepPath]:
    """Each step that enters a fixed text, by the name that its variable would have."""
    taken = {*names_in_use(automation), *(need.name for need in needs_of(automation))}
    found: dict[str, StepPath] = {}
    for path, step in walk(automation.steps, enabled_only=True):
        enters = isinstance(step, Act) and isinstance(step.action, Type | Choose | Upload)
        if enters and isinstance(step_value(step), str) and not is_password(target := step_target(step)):
            found[fresh_name(field_label(target), {*taken, *found})] = path
    return found


def with_variables(automation: Automation, values: Mapping[str, StepPath]) -> Automation:
    editor = Editor(automation)
    for name, path in values.items():
        editor.make_variable(path, name)
    return editor.automation
