"""The handler of each kind of step. An `Act` has none: the replay performs it."""

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from webhand.automation import format as saved
from webhand.automation.steps.assignment import remember, set_variable
from webhand.automation.steps.branches import check, not_imported, only_if, otherwise, pause
from webhand.automation.steps.calculation import calculate
from webhand.automation.steps.categories import categorise
from webhand.automation.steps.context import Context
from webhand.automation.steps.delegation import collect, follow_plan, run_automation
from webhand.automation.steps.for_each import for_each
from webhand.automation.steps.for_each_record import for_each_record
from webhand.automation.steps.loops import repeat_times, repeat_until
from webhand.automation.steps.reading import read_value
from webhand.automation.steps.text_parts import take_part
from webhand.automation.steps.writing import write_text
from webhand.core.steps import StepEvent

Handler: TypeAlias = Callable[[Any, Context], Iterator[StepEvent]]

PORTABLE_HANDLERS: dict[type, Handler] = {
    saved.Calculate: calculate,
    saved.Check: check,
    saved.OnlyIf: only_if,
    saved.Otherwise: otherwise,
    saved.Pause: pause,
    saved.Remember: remember,
    saved.Repeat: for_each,
    saved.RepeatTimes: repeat_times,
    saved.RepeatUntil: repeat_until,
    saved.SetVariable: set_variable,
    saved.TakePart: take_part,
}
"""These are copied into an exported script, so they may use only selenium and the standard library."""

APP_HANDLERS: dict[type, Handler] = {
    saved.Categorise: categorise,
    saved.Collect: collect,
    saved.NotImported: not_imported,
    saved.ForEach: for_each_record,
    saved.PlanStep: follow_plan,
    saved.ReadValue: read_value,
    saved.RunAutomation: run_automation,
    saved.WriteText: write_text,
}
"""These steps are not exportable."""
