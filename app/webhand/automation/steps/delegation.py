"""Steps that hand the work to the collector, the agent or another automation."""

import copy
from collections.abc import Iterator
from dataclasses import replace

from webhand.automation.format import Collect, PlanStep, RunAutomation
from webhand.automation.steps.context import Context
from webhand.automation.variables import default_text
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.steps import StepEvent
from webhand.core.values import Secret
from webhand.extraction.collector import Collector


def collect(step: Collect, context: Context) -> Iterator[StepEvent]:
    collector = Collector(context.run.stepper, step.collection, context.run.values)
    yield from collector.as_step(context.words, context.since, context.reasoning)


def follow_plan(step: PlanStep, context: Context) -> Iterator[StepEvent]:
    run = context.run
    if run.run_plan is None:
        raise StepError(tr("This step follows a plan, which this kind of run cannot do."))
    latest = step.model_copy(update={"memo": run.memos.get(context.path, step.memo)})
    result = yield from run.run_plan(latest, run.stepper, run.values)
    context.restart()
    if result.success and result.memo is not None and result.memo != latest.memo:
        run.memos[context.path] = result.memo
    if result.success and step.name and result.answer is not None:
        yield context.assign(step, result.answer)
    else:
        outcome = Outcome.WORKED if result.success else Outcome.FAILED
        yield replace(context.finish(result.message, outcome), table=result.table)
    run.halted |= run.stepper.access == "rehearse" and not step.only_looks  # Later steps would count on its change.


def run_automation(step: RunAutomation, context: Context) -> Iterator[StepEvent]:
    run = context.run
    called = run.called(step.automation)
    values = copy.copy(run.values)  # The secrets and their masking stay shared.
    values.variables = {name: default_text(default) for name, default in called.variables.items()}
    for given in step.inputs:
        if given.value != Secret(secret=given.name):
            values.variables[given.name] = context.text(given.value)
    yield context.finish()
    if (yield from run.call(step, values)):
        run.values.variables |= {name: values.variables[name] for name in step.outputs if name in values.variables}
