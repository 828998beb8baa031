"""The open page in a line, for the Planner: its table, or else its form. Links only mislead a small model."""

from collections.abc import Iterable

from webhand.agent.matcher import says
from webhand.agent.procedures.fields import fields_of
from webhand.agent.procedures.lines import in_lines
from webhand.agent.procedures.rows import lists_of_records
from webhand.agent.view import View, in_frame, label_of, leads_away
from webhand.grounding.candidates import Kind

FORM, LINES = "Form", "\nLines"
MOST_FIELDS = 14
LONGEST_LABEL = 5
"""In words. A page can say little in so few, and what the run may change is fixed before the model reads them."""


def brief_of(view: View) -> str:
    fields = [one for one in fields_of(view) if one.kind != "menu" and one.element.visibility != "hidden"]
    fields = [one for one in fields if not in_frame(one.element) and one.element.description.region != "dialog"]
    headings = next((listing.headings for listing in view.lists[:1]), ())
    if headings:
        return _line("Table", headings)
    can_send = {one.element.form for one in view.shown if one.element.submits and one.purpose != "search"}
    only_sorts = len(fields) == 1 and bool(lists_of_records(view))  # A lone dropdown above a list.
    is_form = any(
        one.kind == "text"
        or (not only_sorts and (one.element.description.tag == "select" or one.element.form in can_send))
        for one in fields
    )
    can_add = any(
        one.form and not (one.submits or leads_away(one)) and says(label_of(one), "add") for one in view.buttons
    )
    in_table = [element for element in in_lines(view) if "/td[" in element.xpath and can_add]
    lines = [one.label for one in fields if one.element in in_table]
    waiting = [label_of(one.element) for one in view.shown if one.kind is Kind.FIELD and one.element.disabled]
    labels = [one.label for one in fields if one.label not in lines] if is_form else [] if fields else waiting
    return (_line(FORM, labels) + _line(LINES, lines) * bool(lines)) * bool(is_form or labels)


def _line(title: str, labels: Iterable[str]) -> str:
    short = dict.fromkeys(" ".join(label.replace(",", " ").split()[:LONGEST_LABEL]) for label in labels if label)
    return f"{title}: {', '.join([*short][:MOST_FIELDS])}"
