"""Entering a plan's values, once the person has agreed to them, and sending them."""

from collections.abc import Sequence

from webhand.agent.actor import AbsentError, Actor, Doing, UnsentError
from webhand.agent.matcher import likeness
from webhand.agent.plan import Term
from webhand.agent.procedures.fields import Placement, fields_of
from webhand.agent.procedures.forms import enter, old_and_new, press, send_button, settled
from webhand.agent.view import label_of
from webhand.core.actions import Press
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome


def enter_all(actor: Actor, record: str, placements: list[Placement]) -> Doing[None]:
    placements[:] = [settled(actor, one) for one in placements]
    if changing := [one for one in placements if one.field.value != one.value]:
        actor.approve(record, old_and_new(changing))
    for one in sorted(changing, key=lambda one: one.field.element.number):
        yield from enter(actor, one)


def send_form(actor: Actor, placements: Sequence[Placement], purpose: str, wordings: Sequence[str] = ()) -> Doing[None]:
    if not placements:
        return
    first = min((one.field for one in placements), key=lambda one: (one.kind == "menu", one.element.number))
    if button := send_button(actor, first, purpose, wordings):
        yield from press(actor, button)
        if actor.focus and has_sent_nothing(actor):
            raise UnsentError(tr("I pressed “{label}”, and nothing was sent.", label=label_of(button)))
    elif (first.kind == "text" or not actor.only_looks) and not (
        actor.has_sent or actor.stepper.executor.late_changes()
    ):
        last = max((one.field for one in placements), key=lambda one: one.element.number)
        if last.kind == "text" and not last.is_long:
            step = yield from actor.perform(Press(keys=("Enter",), target=actor.page.target(last.element)), "write")
            if step.outcome is Outcome.WORKED:
                return
        raise UnsentError(tr("I entered the values, but found no way to send them."))


def has_sent_nothing(actor: Actor) -> bool:
    """Though it was meant to. A page that keeps its data itself only gives a notice."""
    is_excused = actor.only_looks or actor.is_rehearsal
    return not (is_excused or actor.has_sent or actor.has_notice or actor.stepper.executor.late_changes())


def supplied(actor: Actor, placements: Sequence[Placement]) -> list[Placement]:
    """The run's variables go into the form's empty fields of the very same names."""
    taken = [one.field for one in placements]
    names = [name for name in actor.values.variables if f"{{{name}}}" not in actor.briefing.objective]
    if actor.briefing.plan or not names:  # A saved plan has a variable for each value that it enters.
        return []
    empty = [
        one for one in fields_of(actor.look()) if not one.value and one.label not in (each.label for each in taken)
    ]
    return [Placement(one, f"{{{name}}}") for one in empty for name in names if likeness(name, one.label) == 1]


def no_field(terms: Sequence[Term]) -> AbsentError:
    return AbsentError(tr("I found no field for {values}.", values=", ".join(term.words() for term in terms)))
