"""The form that makes or changes each kind of step."""

from collections.abc import Callable
from typing import Any

from webhand.automation import format as saved
from webhand.ui.automations import flow_forms, variable_forms

FORMS: dict[type, Callable[[variable_forms.StepForm, Any], None]] = {
    saved.Calculate: variable_forms.ask_to_calculate,
    saved.Categorise: variable_forms.ask_for_categories,
    saved.ForEach: flow_forms.ask_which_records,
    saved.ReadValue: variable_forms.ask_what_to_read,
    saved.RepeatTimes: flow_forms.ask_how_often,
    saved.RepeatUntil: flow_forms.ask_until_when,
    saved.RunAutomation: flow_forms.ask_which_to_run,
    saved.SetVariable: variable_forms.ask_to_set,
    saved.TakePart: variable_forms.ask_to_take_part,
    saved.WriteText: variable_forms.ask_what_to_write,
}
