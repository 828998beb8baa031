"""Steps repeated a number of times, or until a condition holds."""

from collections.abc import Iterator
from itertools import count

from webhand.automation.format import MOST_ROUNDS, RepeatTimes, RepeatUntil, references
from webhand.automation.steps.context import Context
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.steps import StepEvent
from webhand.core.values import Variable


def repeat_times(step: RepeatTimes, context: Context) -> Iterator[StepEvent]:
    text = context.text(step.times).strip()
    if not (text.isdecimal() and len(text) < 10 and int(text) <= MOST_ROUNDS):
        raise StepError(
            tr(
                'Steps cannot be repeated "{text}" times. Give a whole number up to {most}.',
                text=text[:40],
                most=f"{MOST_ROUNDS:,}",
            )
        )
    rounds = context.left_over() or range(int(text))
    yield context.finish(tr("%n time(s).", "", len(rounds)))
    for _, first in context.rounds(rounds):
        if not (yield from context.run.run_steps(step.steps, context.path, first)):
            return


def repeat_until(step: RepeatUntil, context: Context) -> Iterator[StepEvent]:
    run = context.run
    # A condition on a variable that the loop's own steps set cannot be tested before they have run.
    names = {found.variable for found in references(step.condition) if isinstance(found, Variable)}
    starts_untested = step.at_least_once or bool(context.first) or not names <= run.values.variables.keys()
    for rounds in count():
        if rounds or not starts_untested:
            run.position = context.path
            holds, seen = context.conditions().test(step.condition, context.reasoning)
            if holds == step.holds:
                yield context.finish(tr("Repeated %n time(s).", "", rounds))
                return
            if rounds == step.limit:
                raise StepError(
                    tr(
                        "It was repeated %n time(s), which is this step's limit, and {seen}. Check the condition, "
                        "or raise the limit.",
                        "",
                        rounds,
                        seen=seen,
                    )
                )
        yield context.finish(tr("Round {number}.", number=rounds + 1))
        if not (yield from run.run_steps(step.steps, context.path, () if rounds else context.first)):
            return
        context.restart()
