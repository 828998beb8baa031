"""What typed text becomes: steps to follow, an objective for the agent, or a saved automation that does the same."""

from webhand.automation.format import Automation, Collect, Setter
from webhand.automation.library import Entry, Library
from webhand.automation.library_search import resembling
from webhand.automation.step_tree import walk
from webhand.instructions.understanding.literal import is_literal
from webhand.policy.requested_risks import is_question
from webhand.runtime.requests import ObjectiveRequest, Request, StepsRequest


def route(request: ObjectiveRequest) -> ObjectiveRequest | StepsRequest:
    """Text that spells out its steps is followed as it stands. Any other goes to the agent."""
    if not spells_out_steps(request.text):
        return request
    return StepsRequest(list(filter(None, map(str.strip, request.text.splitlines()))), request.values, request.start)


def spells_out_steps(text: str) -> bool:
    """True for several lines, and for one line that holds nothing but literal commands."""
    return len(text.strip().splitlines()) > 1 or is_literal(text)


def likely_needs_models(request: Request) -> bool:
    """Whether it is worth loading the models before a step asks for them."""
    if isinstance(request, StepsRequest):
        return request.code_mode is not None or not all(map(spells_out_steps, request.steps))
    return isinstance(request, ObjectiveRequest) and not spells_out_steps(request.text)


def quicker_for(objective: str) -> list[Entry]:
    """The automations to offer in the objective's place. For a question, only those that report something."""
    alike = resembling(objective, Library().entries())
    if alike and is_question(objective):
        return [entry for entry in alike if entry.automation and _reports(entry.automation)]
    return alike


def _reports(automation: Automation) -> bool:
    steps = (step for _, step in walk(automation.steps, enabled_only=True))
    return any(isinstance(step, Collect) or (isinstance(step, Setter) and step.result) for step in steps)
