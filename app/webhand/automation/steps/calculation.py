"""The step that calculates."""

from collections.abc import Iterator

from webhand.automation.format import Calculate
from webhand.automation.formulas import calculated
from webhand.automation.steps.context import Context
from webhand.core.steps import StepEvent


def calculate(step: Calculate, context: Context) -> Iterator[StepEvent]:
    yield context.assign(step, calculated(step, context.text))
