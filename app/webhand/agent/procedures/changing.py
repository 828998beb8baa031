"""Changing the open record's fields."""

from collections.abc import Sequence

from webhand.agent.actor import Actor, Doing
from webhand.agent.matcher import likeness
from webhand.agent.plan import Term
from webhand.agent.procedures.editor import AskedError, in_editor
from webhand.agent.procedures.entering import enter_all, no_field, send_form, supplied
from webhand.agent.procedures.exploring import explore
from webhand.agent.procedures.facts import facts_of
from webhand.agent.procedures.fields import Field, Placement, adding_forms, fields_of, place
from webhand.agent.procedures.focus import record_name
from webhand.agent.procedures.forms import press
from webhand.agent.procedures.lines import Line, add_lines, in_lines, line_adder
from webhand.agent.procedures.reading_back import ReadBack
from webhand.agent.procedures.ways import MAKING, Goal
from webhand.agent.procedures.writing import replace
from webhand.agent.view import View
from webhand.core.errors import TargetMissingError
from webhand.core.i18n import tr
from webhand.core.values import spell
from webhand.text.words import spoken


def change(actor: Actor, terms: Sequence[Term], *, send: bool = True) -> Doing[None]:
    missing, start = list(terms), actor.look().address

    def fit(fields: Sequence[Field], ask: bool) -> list[Placement] | None:
        nonlocal missing
        adding = adding_forms(actor.look()) if actor.focus else set()  # Such as one for a customer's new contact.
        own = [one for one in fields if one.element.form not in adding or (ask and one.kind != "text")]
        placed = place(actor, terms, own, ask=ask)
        missing = [term for term in missing if term not in placed]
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
        return (yield from replace(actor, spell(old[0]), terms[0].value, beside=terms[0].field))
    if placements is None and actor.focus is None:
        placements = yield from _in_settings(actor, terms)
    is_divided = not missing and (placements is None or len(_forms_of(placements, actor.look())) > 1)
    if is_divided and send and len(terms) > 1:  # Each has a form of its own.
        for term in terms:
            yield from actor.visit(actor.focus.address if actor.focus else start)
            yield from change(actor, [term])
            actor.end_call()
        return None
    if placements is None:
        raise no_field(missing or terms)
    yield from enter_all(actor, record_name(actor), placements := [*placements, *supplied(actor, placements)])
    if send and actor.entered:
        changed = [one for one in placements if one.field.value != one.value]
        yield from read_back.after(send_form(actor, placements, "save the changes"), changed)


def _in_settings(actor: Actor, terms: Sequence[Term]) -> Doing[list[Placement] | None]:
    """With no record open, the fields may be settings."""

    def arrive(view: View) -> Doing[list[Placement] | None]:
        yield from ()
        is_for_records = view.is_table or not set(MAKING).isdisjoint(spoken(" ".join(view.names)))
        placed = {} if is_for_records else place(actor, terms, fields_of(view), ask=False)
        return [one for each in placed.values() for one in each] if len(placed) == len(terms) else None

    fields = [term.field for term in terms]
    goal = Goal(f"change the {fields[0]}", [fields[0], "settings", "profile"], "setting", fields=fields)
    return explore(actor, goal, arrive)


def _forms_of(placements: Sequence[Placement], view: View) -> set[str]:
    """Those that have a button to send them."""
    return {one.field.element.form for one in placements} & {one.form for one in view.buttons if one.submits}


def add_lines_to(actor: Actor, lines: Sequence[Line]) -> Doing[None]:
    """To the open record."""

    def fit(fields: Sequence[Field], _: bool) -> bool | None:
        view = actor.look()
        return bool(fields and (in_lines(view) or (len(fields) > 1 and line_adder(actor, view)))) or None

    if not (yield from in_editor(actor, ["lines"], fit)):
        raise TargetMissingError(tr("I found no way to add a line to this form."))
    yield from send_form(actor, (yield from add_lines(actor, record_name(actor), lines)), "save the changes")
