"""What to say when the page asks something, or turns a form down."""

import re

from webhand.agent.moves import Move
from webhand.agent.objective.checklist import Checklist
from webhand.agent.objective.requests import Request
from webhand.agent.planning.offers import label_of, slots_in
from webhand.agent.view import View
from webhand.core import actions
from webhand.core.control import Person
from webhand.core.observations import Dialog
from webhand.core.values import spell
from webhand.core.wording import in_words
from webhand.retrieval.candidates import Kind
from webhand.retrieval.words import terms

YES_OR_NO = re.compile(r"(^|[.!]\s+)(?!wh|how\b)[^.!?]*\?\s*$|\bare you sure\b", re.IGNORECASE)
ASKS_FOR_TEXT = re.compile(r"\b(enter|type|new|name|title|reason)\b[^.!]*[:?]?\s*$|:\s*$|^(wh|how\b)", re.IGNORECASE)
REFUSES = re.compile(
    r"\b(cancel|dismiss|declin|refus|say no|answer no)\w*\b.*\b(ask|warn|confirm|dialog|alert|prompt)", re.I
)
VALUES = ("quoted", "reference", "name", "code", "number", "email", "date")


def reply_to(dialog: Dialog, request: Request, checklist: Checklist) -> Move:
    """A box that wants text gets the value that is still unused. Any other is agreed to, through the gate."""
    values = sorted((one for one in request.unused if one.form in VALUES), key=lambda one: VALUES.index(one.form))
    with_text = (request, "text for", dialog.text)
    wants_text = bool(ASKS_FOR_TEXT.search(dialog.text)) and not re.search(
        r"\b(sure|continue|proceed)\b", dialog.text, re.I
    )
    if (
        values
        and (wants_text or (not YES_OR_NO.search(dialog.text) and request.owed))
        and with_text not in checklist.tried
    ):
        action = actions.AnswerDialog(value=values[0].text)
        return Move(request, "reply", in_words(action), with_text, action, uses=values[0].places, concludes=True)
    action = actions.AnswerDialog(accept=not REFUSES.search(request.text))
    key = (request, "answer", len(checklist.tried))
    return Move(request, "reply", in_words(action), key, action, concludes=request.concluded, essential=True)


def supply_missing(request: Request, view: View, checklist: Checklist, person: Person) -> Move | None:
    """Ask the person for the field that the page complained of, or else for the first empty one."""
    complaint = set(terms(checklist.refusal))
    forms = {element.form for element in checklist.unsent}
    slots = [one for one in slots_in(view) if one.kind in (Kind.FIELD, Kind.LIST) and not one.is_search]
    named = [one for one in slots if label_of(one) and complaint.issuperset(terms(label_of(one)))]
    empty = [one for one in slots if not one.element.value and (not forms or one.element.form in forms)]
    for slot in [one for one in named if one in empty][:1] or named[:1] or empty[:1]:
        label = slot.element.description.label
        if slot.element.description.input_type == "password":
            return None  # it would show in the question's box
        said = checklist.refusal.removesuffix("Correct that, then try again.")
        if text := person.ask(f"{said}What should I enter for “{label}”?"):
            action = actions.Type(target=view.page.target(slot.element), value=spell(text))
            return Move(
                request, "set", in_words(action), (slot.element.key, text), action, slot.element, essential=True
            )
    return None
