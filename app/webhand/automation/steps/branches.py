"""Steps that decide whether the run goes on, and which way."""

from collections.abc import Iterator

from webhand.automation.format import Check, NotImported, OnlyIf, Otherwise, Pause
from webhand.automation.one_time_codes import one_time_code
from webhand.automation.step_tree import step_at
from webhand.automation.steps.context import Context
from webhand.automation.variables import not_imported_words
from webhand.core.actions import Type
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.steps import StepEvent


def check(step: Check, context: Context) -> Iterator[StepEvent]:
    passed, message = context.conditions().check(step.condition, context.reasoning, step.seconds)
    yield context.finish(message, Outcome.WORKED if passed else Outcome.FAILED)


def only_if(step: OnlyIf, context: Context) -> Iterator[StepEvent]:
    taken = bool(context.first) or context.conditions().test(step.condition, context.reasoning)[0]
    context.run.branches[context.path] = taken
    yield from _branch(step, context, taken=taken)


def otherwise(step: Otherwise, context: Context) -> Iterator[StepEvent]:
    *parent, index = context.path
    before = (*parent, index - 1)
    other = step_at(context.run.automation, before) if index else None
    if not (isinstance(other, OnlyIf) and other.enabled):
        raise StepError(tr("“Otherwise” has to come straight after an only-if that is switched on. Move it there."))
    yield from _branch(step, context, taken=not context.run.branches.get(before))


def pause(step: Pause, context: Context) -> Iterator[StepEvent]:
    context.run.stepper.page.settle()
    run, page = context.run, context.run.stepper.page
    if step.code_field and (code := one_time_code(run.values, page.address(), page.stop)):
        field, located = run.aim.target(step.code_field, context.reasoning)
        typing, words = Type(target=field, value=code), tr("Type the one-time code")
        yield from run.stepper.perform(words, typing, run.values, since=context.since, located=located)
    elif run.person.take_over(step.request):
        yield context.finish()
    else:
        yield context.finish(tr("This step needs you. Run it in the window, and continue there."), Outcome.FAILED)


def not_imported(step: NotImported, _: Context) -> Iterator[StepEvent]:
    raise StepError(not_imported_words(step))


def _branch(step: OnlyIf | Otherwise, context: Context, *, taken: bool) -> Iterator[StepEvent]:
    yield context.finish(tr("Yes.") if taken else tr("No, so its steps are skipped."))
    if taken:
        yield from context.run.run_steps(step.steps, context.path, context.first)
