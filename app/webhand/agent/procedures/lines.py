"""Adding lines to a form that has a table of them, as an order has."""

from collections.abc import Sequence

from webhand.agent.actor import Actor, Doing
from webhand.agent.matcher import says
from webhand.agent.plan import Term
from webhand.agent.procedures.entering import enter_all, no_field
from webhand.agent.procedures.fields import Field, Placement, fields_of, place
from webhand.agent.view import View, in_frame, label_of, leads_away
from webhand.core.errors import TargetMissingError
from webhand.core.i18n import tr
from webhand.core.observations import Element

Line = Sequence[Term]


def add_lines(actor: Actor, record: str, lines: Sequence[Line]) -> Doing[list[Placement]]:
    """Each goes into a blank row, after a press on the button that adds one if need be."""
    entered: list[Placement] = []
    for terms in lines:
        fields = blank_line(view := actor.look(), len(terms))
        if not fields:
            if (adder := line_adder(actor, view)) is None:
                raise TargetMissingError(tr("I found no way to add a line to this form."))
            yield from actor.open(adder)
            new = {one.element.key for one in actor.look_when_loaded().new_since(view)}
            fields = [one for one in fields_of(actor.look()) if one.element.key in new]
        if len(placed := place(actor, terms, fields, ask=True)) < len(terms):
            raise no_field([term for term in terms if term not in placed])
        placements = [one for each in placed.values() for one in each]
        actor.is_approved &= actor.is_in_loop  # These values have not been shown.
        yield from enter_all(actor, record, placements)
        entered += placements
    return entered


def blank_line(view: View, least: int) -> list[Field]:
    """The first row of several fields, side by side, with no text typed in it."""
    return next((row for row in _rows_of_fields(view) if len(row) >= least and _is_blank(row)), [])


def in_lines(view: View) -> list[Element]:
    """The fields that belong to lines, and not to the record itself."""
    return [one.element for row in _rows_of_fields(view) for one in row]


def line_adder(actor: Actor, view: View) -> Element | None:
    buttons = [one for one in view.buttons if one.visibility != "hidden" and not (leads_away(one) or in_frame(one))]
    buttons = [one for one in buttons if view.is_harmless(one)]
    wordings = ["add line", "add row", "add item", "add another"]
    labels = [*map(label_of, buttons)]
    index = actor.matcher.pick("control", "add a line", labels, wordings=wordings)
    is_adder = index is not None and (
        any(says(labels[index], words) for words in wordings)
        or actor.matcher.is_same("add a line", labels[index], "deed")
    )
    return buttons[index] if index is not None and is_adder else None


def _rows_of_fields(view: View) -> list[list[Field]]:
    """By the nearest table row or, where there is no table, by their height on the page."""
    rows: dict[object, list[Field]] = {}
    for one in fields_of(view):
        path, in_row, _ = one.element.xpath.rpartition("/td[")
        if one.element.visibility != "hidden" and one.kind in ("text", "list"):
            rows.setdefault(path if in_row else round(one.element.box.y), []).append(one)
    return [row for key, row in rows.items() if len(row) > (1 if isinstance(key, str) else 2)]


def _is_blank(row: Sequence[Field]) -> bool:
    """A quantity or a price may start at 1 or 0."""
    return all(one.kind != "text" or not one.value.strip("01.,") for one in row) and not row[0].value.strip("-– ")
