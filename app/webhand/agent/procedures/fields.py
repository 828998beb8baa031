"""The fields of the open page, and which of them takes each of a plan's values."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from webhand.agent.actor import Actor
from webhand.agent.matcher import CLEAR_LEAD, SURE, clear_leader, field_likeness, likeness, says
from webhand.agent.plan import NAMING, VAGUE, Term
from webhand.agent.procedures.naming import Fit, fit_of
from webhand.agent.procedures.rows import lists_of_records
from webhand.agent.procedures.ways import MAKING_TERMS
from webhand.agent.view import View, in_frame, label_of
from webhand.core.observations import Element
from webhand.core.values import PLACEHOLDER
from webhand.grounding.candidates import Kind
from webhand.text.dates import looks_like_date
from webhand.text.words import spoken
from webhand.text.words import terms as terms_of

YES_OR_NO = ("yes", "no")
_MAKES = [(term,) for term in MAKING_TERMS]
OFFERS_IT = 0.5
"""Added to a field's score if the value is one of its options."""


@dataclass(frozen=True, slots=True)
class Field:
    label: str
    kind: Literal["text", "list", "tick", "radio", "file", "menu"]
    element: Element
    options: dict[str, Element | None] = field(default_factory=dict)
    """With the control for each, where it has one of its own."""
    value: str = ""

    @property
    def is_long(self) -> bool:
        return self.kind == "text" and self.element.description.tag != "input"


class Placement(NamedTuple):
    field: Field
    value: str


def fields_of(view: View, *, hidden: bool = False) -> list[Field]:
    """Without the site's search. A group of radio buttons is one field, and so is a menu with its caption.

    Those on another tab of an open form count. With `hidden`, so do those of closed forms.
    """
    open_forms = {one.element.form for one in view.shown if one.element.submits} - {""}
    fields, radios = _menus(view), defaultdict(list)
    captions = {menu.label for menu in fields}
    for one in view.candidates:
        element, label = one.element, label_of(one.element)
        is_folded = element.form in open_forms and element.description.name not in ("", element.value)
        is_shown = hidden or element.visibility != "hidden" or one.kind is Kind.FILE or is_folded
        if not is_shown or element.disabled or (one.is_search and one.kind is Kind.FIELD and in_frame(element)):
            continue
        is_popup = element.description.role == "listbox" and element.visibility == "hidden"
        match one.kind:
            case Kind.FIELD if not one.is_search and element.description.group not in captions:
                fields.append(Field(label, "text", element, value=element.value))
            case Kind.LIST if captions.isdisjoint((label, element.value)) and (element.value or not is_popup):
                fields.append(Field(label, "list", element, dict.fromkeys(element.options), element.value))
            case Kind.TICK:
                fields.append(Field(label, "tick", element, value="yes" if element.checked else "no"))
            case Kind.FILE:
                fields.append(Field(label, "file", element))
            case Kind.RADIO:
                radios[element.form, element.description.group].append(element)
    for (_, caption), group in radios.items():
        chosen = next((label_of(radio) for radio in group if radio.checked), "")
        options: dict[str, Element | None] = {label_of(radio): radio for radio in group}
        fields.append(Field(caption or " / ".join(options), "radio", group[0], options, chosen))
    shown = {one.label for one in fields if one.element.visibility != "hidden"}
    fields = [one for one in fields if one.element.visibility != "hidden" or one.label not in shown]  # No templates.
    return sorted(fields, key=lambda one: one.element.number)


def adding_forms(view: View) -> set[str]:
    """The forms whose only buttons make something new."""
    buttons = [one for one in view.buttons if one.submits]
    return {one.form for one in buttons} - {one.form for one in buttons if terms_of(label_of(one))[:1] not in _MAKES}


def beside_list(view: View) -> list[Field]:
    """Without the filters and tick boxes of a list, if the page has another form too."""
    fields = fields_of(view)
    names = {row.name for _, rows in lists_of_records(view)[: view.is_table] for row in rows}
    around = {one.form for one in view.buttons if one.description.row and label_of(one) in names}
    others = [one for one in fields if one.element.form not in around]
    return others if any(one.kind == "text" and one.element.form for one in others) else fields


def place(actor: Actor, terms: Sequence[Term], fields: Sequence[Field], *, ask: bool) -> dict[Term, list[Placement]]:
    """The fields for as many terms as have one. No field takes a value just because it is left over."""
    placed: dict[Term, list[Placement]] = {}

    def free(term: Term) -> list[Field]:
        taken = {one.field.element.key for each in placed.values() for one in each}
        return [one for one in fields if one.element.key not in taken and _could_take(one, term)]

    def settle(term: Term, chosen: Field) -> None:
        value = "yes" if _is_flag_for(chosen, term.value) else term.value
        placed[term] = [Placement(chosen, value)]

    def scores(term: Term) -> list[float]:
        return [_score(actor, term, one, fields) for one in free(term)]

    for term in sorted(terms, key=lambda term: -max(scores(term), default=0)):
        if (index := clear_leader(scores(term), OFFERS_IT)) is not None:
            settle(term, free(term)[index])
    for term in (term for term in terms if term not in placed and term.field == "name"):
        if given := next((one for one in free(term) if _is_called(one, "first name", "given name")), None):
            settle(term, given)
    for term in (term for term in terms if ask and term not in placed):
        labels = [one.label * (_looks_right(one, term.value) and not _holds_name(actor, one)) for one in free(term)]
        filled = [one.label for one in free(term) if one.value and one.kind == "text"]
        example = "" if term.value in YES_OR_NO else term.value
        if (index := actor.matcher.ask("field", term.field, labels, value=example, filled=filled)) is not None:
            settle(term, free(term)[index])
    for term in (term for term in terms if ask and term not in placed and term.field in (*NAMING, "description")):
        lines = [one for one in fields if one.kind == "text" and not one.is_long and not one.element.readonly]
        if actor.call.startswith("create") and lines and lines[0] in free(term) and not lines[0].value:
            settle(term, lines[0])  # A form for a new record starts with its name.
    taken = [each[0].field for each in placed.values()]
    return {term: _spread(term, placed[term][0], fields, taken) for term in terms if term in placed}


def overlooked(actor: Actor, placements: Sequence[Placement], fields: Sequence[Field]) -> list[Placement]:
    """Options and tick boxes that the request names outright, in words that no value of the plan has taken."""
    request, taken = PLACEHOLDER.sub("", actor.briefing.objective), {one.field.label for one in placements}
    spare = set(terms_of(request)) - actor.planned - {term for one in placements for term in terms_of(one.value)}

    def is_named(text: str) -> bool:
        return len(text) > 3 and spare.issuperset(terms_of(text)) and (len(terms_of(text)) > 1 or f" {text}" in request)

    def is_meant(label: str, group: str) -> bool:
        """As "private" is of "Make this list private"."""
        if is_named(label):
            return not group  # One of several, such as a watcher, needs more than its name in the request.
        return any(map(actor.has_spare, spoken(label)[-1:])) and actor.matcher.is_mentioned(request, label)

    found = []
    for one in (one for one in fields if one.label not in taken and one.kind != "menu"):
        if len(named := [*filter(is_named, one.options)]) == 1:
            found.append(Placement(one, named[0]))
        elif one.kind == "tick" and is_meant(one.label, one.element.description.group):
            found.append(Placement(one, "yes" if actor.matcher.is_ticked(request, one.label) else "no"))
    return found


def _score(actor: Actor, term: Term, one: Field, fields: Sequence[Field]) -> float:
    """From spelling alone, and 0 where that says too little."""
    by_name = (likeness if is_flag(one) else field_likeness)(term.field, one.label)
    dropped = set(terms_of(term.field)) - set(terms_of(one.label))
    if by_name < SURE or any(dropped.issuperset(terms_of(other.label) or [""]) for other in fields):
        by_name = 0.0  # "Phone" is not the "mobile phone" beside a "Mobile".
    if term.field in NAMING and _holds_name(actor, one):
        by_name = max(by_name, 1.0 if term.field == "name" else SURE)  # A "title" may be a "Job title".
    if _is_flag_for(one, term.value) and likeness(term.value, one.label) == 1 and term.field in VAGUE:
        return 1 + CLEAR_LEAD  # status = "paid", where Paid is a field of its own.
    if one.kind == "tick" and term.value not in YES_OR_NO:
        return OFFERS_IT + likeness(term.field, one.element.description.group) / 2
    offered = term.field if term.value == "yes" else term.value
    telling = " ".join(word for word in spoken(offered) if not says(f"{term.field} {one.label}", word)) or offered
    is_offered = term.value != "no" and any(says(option, telling) for option in one.options)
    if one.options and not is_offered and term.value not in YES_OR_NO and (by_name < 1 or term.field in VAGUE):
        return min(by_name, OFFERS_IT)  # Another field may offer it.
    return by_name + (OFFERS_IT + 0.1) * is_offered


def _holds_name(actor: Actor, one: Field) -> bool:
    """The record's name, whatever its label."""
    is_line = not (one.is_long or one.element.readonly)
    return actor.focus is not None and is_line and fit_of(actor.focus.name, one.value) is Fit.WHOLE


def whole_text(actor: Actor, box: Field) -> str:
    """An observation has only the start of a long value."""
    node = actor.page.handle(box.element)
    return str(node.get_property("value" if box.element.description.tag in ("input", "textarea") else "innerText"))


def is_flag(one: Field) -> bool:
    return one.kind == "tick" or {*map(str.lower, one.options)} >= {*YES_OR_NO}


def _is_flag_for(one: Field, value: str) -> bool:
    return is_flag(one) and value not in YES_OR_NO and says(one.label, value)


def _could_take(one: Field, term: Term) -> bool:
    value, input_type = term.value, one.element.description.input_type
    is_path = value.startswith(("/", "~", "\\")) or value[1:3] == ":\\"
    if one.kind == "file" or is_path:
        return one.kind == "file" and (is_path or "{" in value)
    if one.kind == "menu" and not any(map(str.isalpha, value)):
        return value in one.options
    if one.kind == "tick":
        return value in YES_OR_NO or says(one.label, value)
    if value in YES_OR_NO:
        return bool(one.options) or one.kind == "list" or likeness(term.field, one.label) == 1
    if "{" in value or not value:
        return True
    if input_type in ("date", "datetime-local"):
        return any(map(str.isdigit, value)) or looks_like_date(value)
    return "@" in value or not (input_type == "email" or re.fullmatch(r"\S+@\S+", one.value))


def _looks_right(one: Field, value: str) -> bool:
    """Whether the value is of a kind with what the field holds now."""
    if looks_like_date(value):
        return not one.value or looks_like_date(one.value) or one.kind != "text"
    if one.element.readonly or (one.kind == "text" and looks_like_date(one.value) and "{" not in value):
        return False
    return one.kind != "text" or not (one.value and value) or one.is_long or ("@" in value) == ("@" in one.value)


def _spread(term: Term, whole: Placement, fields: Sequence[Field], taken: Sequence[Field]) -> list[Placement]:
    """A new password is typed twice, and a person's whole name may have a field for each half."""
    for password, again in pairwise(one for one in fields if one.element.description.input_type == "password"):
        if whole.field is password and again not in taken:
            return [whole, Placement(again, whole.value)]
    first, _, last = whole.value.rpartition(" ")
    for given, family in pairwise(one for one in fields if one.kind == "text"):
        is_pair = _is_called(given, "first name", "given name") and _is_called(
            family, "last name", "family name", "surname"
        )
        other = family if whole.field is given else given
        is_free = term.field == "name" or not other.value
        if first and is_pair and whole.field in (given, family) and other not in taken and is_free:
            return [Placement(given, first), Placement(family, last)]
    return [whole]


def _is_called(one: Field, *names: str) -> bool:
    """`autocomplete` is among the hints, and is the same in every language."""
    return any(name in f"{one.label} {one.element.description.hints}".lower() for name in names)


def _menus(view: View) -> list[Field]:
    items = defaultdict(list)
    for element in view.buttons:
        if element.visibility == "hidden" and element.description.group and not in_frame(element):
            items[element.description.group].append(element)
    openers = {label_of(one): one for one in view.buttons if one.visibility != "hidden" and label_of(one) in items}
    return [
        Field(caption, "menu", opener, {label_of(item): item for item in items[caption]})
        for caption, opener in openers.items()
    ]
