"""Steps that copy a text into a variable."""

from collections.abc import Iterator

from webhand.automation.format import PageFact, Remember, SetVariable
from webhand.automation.steps.context import Context
from webhand.core.steps import StepEvent


def remember(step: Remember, context: Context) -> Iterator[StepEvent]:
    context.run.stepper.page.settle()
    yield context.assign(step, context.run.aim.text(step.target, context.reasoning))


def set_variable(step: SetVariable, context: Context) -> Iterator[StepEvent]:
    if isinstance(step.value, PageFact):
        context.run.stepper.page.settle()
        yield context.assign(step, context.run.aim.text(step.value, context.reasoning))
    else:
        yield context.assign(step, context.text(step.value))
