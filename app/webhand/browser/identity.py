"""Whether an element is the one that a target describes, and not something else standing in its place."""

import re
from collections.abc import Sequence

from webhand.browser.records import AROUND_THE_CONTENT, is_in_row
from webhand.core.observations import Element
from webhand.core.targets import Description
from webhand.text.matching import fold, same_text

_FAMILIES = (
    {"button", "link", "clickable"},
    {"clickable", "gridcell"},
    {"textbox", "searchbox", "combobox", "spinbutton"},
)
# "Basket (2)" and "Pay $12.50" hold a count or an amount. "Invoice 1041" and "12 High Street" do not.
_COUNT = re.compile(r"[(\[]\s*\d[\d.,]*\+?\s*[)\]]$")
_QUANTITY = re.compile(rf"{_COUNT.pattern}|[$€£¥]\s?\d[\d.,]*|\d[\d.,]*\s?[$€£¥%]")


def fits(wanted: Description, found: Description, *, to_read: bool = False) -> bool:
    """What is only read, such as a total, may say something new as long as its surroundings are the same."""
    named = _same_name(wanted, found) or (to_read and _same_slot(wanted, found))
    return named and _same_kind(wanted, found) and _same_place(wanted, found)


def same_control(wanted: Description, found: Description) -> bool:
    """Whether it is of the same kind and name, in whichever row."""
    return _same_kind(wanted, found) and _same_name(wanted, found)


def best_fit(wanted: Description, elements: Sequence[Element], *, to_read: bool = False) -> Element | None:
    """The one element that fits best, or None if none fits or several fit as well."""

    def closeness(element: Element) -> tuple[bool, ...]:
        found = element.description
        agreement = (getattr(wanted, part) == getattr(found, part) for part in ("name", "group", "section", "region"))
        return (element.visibility != "hidden", *agreement)

    fitting = [each for each in elements if fits(wanted, each.description, to_read=to_read)]
    fitting.sort(key=closeness, reverse=True)
    if not fitting or (len(fitting) > 1 and closeness(fitting[0]) == closeness(fitting[1])):
        return None
    return fitting[0]


def _same_kind(wanted: Description, found: Description) -> bool:
    if (wanted.input_type == "password") != (found.input_type == "password") and not wanted.name:
        return False
    return wanted.role == found.role or any({wanted.role, found.role} <= family for family in _FAMILIES)


def _same_name(wanted: Description, found: Description) -> bool:
    if not wanted.name and not found.name:
        return not wanted.hints or bool(set(wanted.hints.split()) & set(found.hints.split()))
    if _inner_words(wanted.name) == _inner_words(found.name) != "" or same_text(wanted.name, found.name):
        return True
    # A cell, an editor or a box of a code that was saved under its own words, which are now its second name.
    if wanted.name and wanted.name == found.placeholder and not wanted.placeholder and wanted.role != "gridcell":
        return True
    # Elsewhere, an amount is part of what the control is: "Gift card $10" is not "Gift card $100".
    is_total = found.role == "text" or (found.role == "button" and found.form) or found.region in AROUND_THE_CONTENT
    old, new = (_inner_words((_QUANTITY if is_total else _COUNT).sub(" ", each.name)) for each in (wanted, found))
    return not found.row and old == new != ""


def _same_slot(wanted: Description, found: Description) -> bool:
    alike = (wanted.role, wanted.tag) == ("text", found.tag)
    return alike and bool(wanted.row or (wanted.hints == found.hints and (wanted.hints or not found.row)))


def _same_place(wanted: Description, found: Description) -> bool:
    if wanted.group and found.group and _without_quantities(wanted.group) != _without_quantities(found.group):
        return False
    same_caption = wanted.role == "text" and _without_quantities(wanted.row) == _without_quantities(found.row) != ""
    return same_caption or is_in_row(wanted, found)


def _without_quantities(text: str) -> str:
    return _inner_words(_QUANTITY.sub(" ", text))


def _inner_words(text: str) -> str:
    """Without the arrows, stars and colons around a label. Punctuation within it tells "2.5" from "25"."""
    return re.sub(r"^[^\w-]+|[^\w+#]+$", "", fold(text))
