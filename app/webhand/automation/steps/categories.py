"""The step in which the model puts a text into one of the person's categories."""

from collections.abc import Iterator

from webhand.automation.format import Categorise
from webhand.automation.steps.context import Context
from webhand.core.errors import AmbiguousStepError, StepError
from webhand.core.i18n import tr
from webhand.core.prompts import load_prompt
from webhand.core.steps import Considered, StepEvent
from webhand.core.targets import Target

LONGEST_TEXT = 1500
CLEAR_LEAD = 1.0
"""In log-likelihood, so the best category must be about three times as likely as the next."""


def categorise(step: Categorise, context: Context) -> Iterator[StepEvent]:
    text = " ".join(_subject(step, context).split())[:LONGEST_TEXT]
    if not text and not step.if_unsure:
        raise StepError(tr("The text is empty, so it has no category. Give this step one for when it is unsure."))
    if text and (category := _clear_choice(step, text, context)):
        yield context.assign(step, category)
    elif step.if_unsure:
        yield context.assign(step, step.if_unsure, tr("The model was unsure."))
    else:
        picked = context.run.person.pick(
            tr("Which category is this? “{text}”", text=context.run.values.mask(text)[:300]), step.categories
        )
        if picked is None:
            raise AmbiguousStepError(
                tr("The model is unsure of the category, and nobody chose. Give this step one for when it is unsure.")
            )
        yield context.assign(step, step.categories[picked], tr("You chose it."))


def _subject(step: Categorise, context: Context) -> str:
    if not isinstance(step.subject, Target):
        return context.text(step.subject)
    context.run.stepper.page.settle()
    return context.run.aim.text(step.subject, context.reasoning)


def _clear_choice(step: Categorise, text: str, context: Context) -> str | None:
    question = f"{text}\nCategories: {' | '.join(step.categories)}"
    scores = context.run.model.choose(load_prompt("category"), question, step.categories)
    ranking = sorted(zip(step.categories, scores.values, strict=True), key=lambda pair: -pair[1])
    chosen = ranking[0][0] if ranking[0][1] - ranking[1][1] >= CLEAR_LEAD else None
    context.reasoning.summary = tr("The model scored each category.")
    context.reasoning.candidates = [Considered(name, score, name == chosen) for name, score in ranking]
    context.reasoning.exchanges.append(scores.exchange)
    return chosen
