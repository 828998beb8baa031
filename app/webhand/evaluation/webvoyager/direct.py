"""WebVoyager's own loop, as a baseline: the model reads the numbered controls and writes each action itself."""

import time
from collections.abc import Iterator, Sequence
from functools import partial

from webhand.agent.briefing import Briefing
from webhand.browser.page import Page
from webhand.core.errors import StepError
from webhand.core.observations import Element
from webhand.core.plans import Ending
from webhand.core.steps import Reasoning, RunEvent, Step
from webhand.core.targets import Target
from webhand.core.values import Values
from webhand.engine.prompts import load_prompt
from webhand.engine.trust.mandate import Mandate
from webhand.evaluation.webvoyager.excerpts import excerpt, page_text
from webhand.evaluation.webvoyager.moves import parse_move
from webhand.runtime.session import Session

MOST_CONTROLS = 80
LONGEST_NAME = 60
LONGEST_REPLY = 200


def direct(session: Session, briefing: Briefing) -> Iterator[RunEvent]:
    values = Values()
    mandate = Mandate.of([briefing.objective], values, session.address(), spelled_out=False)
    stepper = session.new_stepper(mandate)
    earlier: list[str] = []
    for _ in range(briefing.max_steps):
        since = time.monotonic()
        controls = [each for each in session.page.observe().elements if each.visibility == "visible"][:MOST_CONTROLS]
        question = _question(session.page, briefing.objective, controls, earlier)
        exchange = session.language.generate(load_prompt("webvoyager"), question, max_tokens=LONGEST_REPLY)
        reply, reasoning = exchange.reply, Reasoning(exchanges=[exchange])
        earlier.append(reply)
        try:
            move = parse_move(reply, partial(_labelled, session.page, controls))
        except StepError as error:
            refusal = Step(reply, False, seconds=time.monotonic() - since, message=str(error), reasoning=reasoning)
            yield stepper.finish(refusal, values)
            continue
        if isinstance(move, Ending):
            yield move
            return
        yield from stepper.perform(reply, move, values, since=since, reasoning=reasoning)
    yield Ending("failed")


def _question(page: Page, objective: str, controls: Sequence[Element], earlier: Sequence[str]) -> str:
    return "\n".join(
        [
            objective,
            *(f"Done before: {move}" for move in earlier),
            *([f"That failed: {page.last_error}"] if page.last_error else []),
            f"Text: {excerpt(page_text(page), objective)}",
            *(
                f"[{number}] {each.description.role} {each.description.label[:LONGEST_NAME]}"
                for number, each in enumerate(controls, 1)
            ),
        ]
    )


def _labelled(page: Page, controls: Sequence[Element], number: int) -> Target:
    if not 1 <= number <= len(controls):
        raise StepError(f"No control has the number {number}. Take one from the list.")
    return page.target(controls[number - 1])
