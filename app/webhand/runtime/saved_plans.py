"""An automation's plan step, carried out by the agent."""

from collections.abc import Generator
from contextlib import closing

from pydantic import ValidationError

from webhand.agent.briefing import Briefing
from webhand.agent.loop import Agent
from webhand.agent.memo import Memo
from webhand.automation.format import PlanStep
from webhand.automation.record_finder import RecordNotFoundError
from webhand.automation.steps.context import PlanResult
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.steps import Ending, Plan, Step, StepEvent
from webhand.core.values import Values
from webhand.policy.redaction import redacted_events
from webhand.storage.tips import usable_tips


def follow_saved_plan(agent: Agent, step: PlanStep, values: Values) -> Generator[StepEvent, None, PlanResult]:
    try:
        memo = Memo.model_validate(step.memo)
    except ValidationError as error:
        raise StepError(
            tr("The saved plan is damaged: {why} Ask for it anew.", why=error.errors()[0]["msg"] + ".")
        ) from error
    briefing = Briefing(step.request, tips=usable_tips().for_address, plan=step.plan, memo=memo)
    ending, last, access = Ending("failed"), Step("", Outcome.FAILED), agent.stepper.access
    try:
        with closing(redacted_events(agent.pursue(briefing, values), values.mask)) as events:
            for event in events:
                if isinstance(event, Ending):
                    ending = event
                elif not isinstance(event, Plan):
                    last = event if isinstance(event, Step) else last
                    yield event
    finally:
        agent.stepper.access = access
    if ending.missing_record:
        raise RecordNotFoundError(values.mask(ending.missing_record))
    if ending.status != "done":
        return PlanResult(False, last.message, table=None if last.success else last.table)
    return PlanResult(True, ending.answer or "", ending.answer, ending.plan.memo if ending.plan else None)
