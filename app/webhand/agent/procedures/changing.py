"""Changing the open record's fields."""

from collections.abc import Sequence

from webhand.agent.actor import Actor, Doing
from webhand.agent.matcher import likeness
from webhand.agent.plan import Term
from webhand.agent.procedures.editor import AskedError, in_editor
from webhand.agent.procedures.entering import enter_all, no_field, send_form, supplied
from webhand.agent.procedures.facts import facts_of
from webhand.agent.procedures.fields import Field, Placement, place
from webhand.agent.procedures.focus import record_name
from webhand.agent.procedures.forms import press
from webhand.agent.procedures.reading_back import ReadBack
from webhand.agent.procedures.writing import replace
from webhand.core.values import spell


def change(actor: Actor, terms: Sequence[Term], *, send: bool = True) -> Doing[None]:
    missing = list(terms)

    def fit(fields: Sequence[Field], ask: bool) -> list[Placement] | None:
        nonlocal missing
        placed = place(actor, terms, fields, ask=ask)
        missing = min(missing, [term for term in terms if term not in placed], key=len)
        return [one for each in placed.values() for one in each] if len(placed) == len(terms) else None

    facts = facts_of(actor.look())
    read_back = ReadBack(actor)
    try:
        placements = yield from in_editor(actor, [term.field for term in terms], fit)
    except AskedError as asked:
        actor.approve(record_name(actor), [term.words() for term in terms])
        if len(terms) == 1 and (yield from press(actor, asked.opener, reply=terms[0].value)):
            return
        raise
    old = [text for label, text in facts.items() if text and likeness(label, terms[0].field) == 1]
    if placements is None and len(terms) == 1 and old:  # The field is a line of the record's text.
        return (yield from replace(actor, spell(old[0]), terms[0].value))
    if placements is None:
        raise no_field(missing)
    yield from enter_all(actor, record_name(actor), placements := [*placements, *supplied(actor, placements)])
    if send and actor.entered:
        changed = [one for one in placements if one.field.value != one.value]
        yield from read_back.after(send_form(actor, placements, "save the changes"), changed)
