"""The step in which the model writes a short text, and the person approves it."""

import re
from collections.abc import Iterator

from webhand.automation.format import WriteText
from webhand.automation.steps.context import Context
from webhand.core.errors import NeedsApprovalError, StepError
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.prompts import load_prompt
from webhand.core.steps import StepEvent

LONGEST_INSTRUCTION = 2000
MOST_TOKENS = 160
USE_IT = 0
_DIGITS = re.compile(r"\d+")
_ENDED = re.compile(r"[.!?…。！？][\"”’)»]?$")


def write_text(step: WriteText, context: Context) -> Iterator[StepEvent]:
    run, instruction = context.run, " ".join(context.text(step.instruction).split())
    if len(instruction) > LONGEST_INSTRUCTION:
        raise StepError(tr("With its variables, this is too long to write from. Take a part of the long text first."))
    exchange = run.model.generate(load_prompt("compose"), instruction, max_tokens=MOST_TOKENS)
    context.reasoning.exchanges.append(exchange)
    if not (draft := exchange.reply.strip()):
        raise StepError(tr("The model wrote nothing. Give the text yourself."))
    doubt = _doubt(draft, instruction)
    question = " ".join([tr("Use this text? “{text}”", text=run.values.mask(draft)), doubt]).strip()
    # Not `approve`, whose answer may stand for every row of a sheet.
    choice = run.person.pick(question, [tr("Use it"), tr("Type my own")]) if step.approval or doubt else USE_IT
    if choice == USE_IT:
        yield context.assign(step, draft)
    elif choice is not None and (own := run.person.ask(tr("Type the text to use in its place."))):
        yield context.assign(step, own, tr("You wrote it."))
    else:
        message = " ".join([tr("This text was not approved: “{text}”", text=draft), doubt]).strip()
        yield context.finish(message, Outcome.NEEDS_APPROVAL)
        raise NeedsApprovalError(run.values.mask(message))


def _doubt(draft: str, instruction: str) -> str:
    """Why the person should see it, even though they have waived that."""
    if not set(_DIGITS.findall(draft)) <= set(_DIGITS.findall(instruction)):
        return tr("It has a number that you did not give.")
    if len(draft) > MOST_TOKENS and not _ENDED.search(draft):
        return tr("It may have been cut off.")
    return ""
