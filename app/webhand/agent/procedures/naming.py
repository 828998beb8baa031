"""How well a text on a page is the name that the person gave for a record."""

import re
from collections.abc import Collection
from enum import IntEnum

from webhand.agent.plan import ANYWHERE
from webhand.agent.view import View, label_of
from webhand.browser.records import is_name_like
from webhand.text.matching import holds_phrase
from webhand.text.words import spoken, terms

_JOINT = re.compile(r"[:·|#()\[\]/\u2003]|\s[-–—]\s")


class Fit(IntEnum):
    NONE = 0
    WORDS = 1
    """It has the name's words, among others."""
    PART = 2
    """A part that punctuation sets apart is the name."""
    WHOLE = 3
    """It is the name, or ends in it after a prefix such as `Order #12:`."""


def parts_of(text: str) -> list[str]:
    """Those that punctuation sets apart."""
    return [part for part in _JOINT.split(text) if part.strip()]


def uncounted(label: str) -> str:
    """Without a count before or after it, as in "3 Closed" and "Issues (3)"."""
    return label.strip("0123456789() ") or label


def is_scope(view: View, name: str, kind: str) -> bool:
    """Whether the whole page is about it, as a project's list of tasks is. The name may end in its kind."""
    parts = {terms(part) for text in view.names for part in (text, *parts_of(text))}
    *rest, last = terms(name) or [""]
    is_kind = (kind == ANYWHERE and name.islower()) or any(word.startswith(last) for word in spoken(kind))
    return terms(name) in parts or (is_kind and tuple(rest) in parts)


def names_kind(view: View, kind: str) -> bool:
    return any(holds_phrase(terms(name), terms(kind)) for name in view.names)


def holds_kind(view: View, kind: str) -> bool:
    """Whether it is no record of the kind, but has such records, as a project has documents."""
    parts = (one for one in view.buttons if one.href.startswith(f"{view.address.partition('?')[0]}/"))
    is_one = names_kind(view, kind)
    return bool(kind) and not is_one and any(terms(uncounted(label_of(part))) == terms(kind) for part in parts)


def fit_of(name: str, text: str, kind: str = "") -> Fit:
    parts = parts_of(text)
    if not parts or not set(terms(name)) <= set(terms(text)):
        return Fit.NONE
    if _is_name(name, text, kind) or _is_name(name, parts[-1], kind):
        return Fit.WHOLE
    is_number = name.strip("# ").isdigit()
    if any(_is_name(name, part, kind) or (is_number and spoken(part)[1:] == spoken(name)) for part in parts):
        return Fit.PART
    return Fit.NONE if is_number else Fit.WORDS


def own_part(name: str, text: str) -> str:
    """The part of the text that has most of the name."""
    return max(_JOINT.split(text), key=lambda part: len(set(terms(part)) & set(terms(name)))).strip()


def is_namesake(name: str, text: str, fit: Fit, *, strict: bool) -> bool:
    """One word more makes another thing, as in "Desk lamp bulbs". Several make a description.

    If `strict`, so does any longer proper name, as "Acme Holdings" is of "Acme", and another order of the words.
    """
    own = own_part(name, text)
    has_one_more = " " in name.strip() and len(spoken(own)) == len(spoken(name)) + 1
    is_loose = is_name_like(own) or not holds_phrase(terms(own), terms(name))
    return fit is Fit.WORDS and (has_one_more or (strict and is_loose))


def is_page_of(view: View, name: str, *, by_fields: bool = True) -> bool:
    """Whether the page's headings, or the fields of its form, name the record."""
    fields = (one.element.value for one in view.shown if not one.is_search and one.element.description.tag == "input")
    return any(holds_phrase(terms(text), terms(name)) for text in (*view.headings, *(fields if by_fields else ())))


def is_page_of_row(view: View, cells: Collection[str]) -> bool:
    """Whether the page, which need have no heading, shows most of a row's cells outside any table of records."""
    own = (one.text for one in view.passages if one.label or not view.is_table)
    words = spoken(" ".join([*own, *(one.element.value for one in view.shown if not one.is_search)]))
    shown = [holds_phrase(words, spoken(cell)) for cell in cells if cell]
    return len(shown) > 1 and sum(shown) >= max(2, 0.6 * len(shown))


def _is_name(name: str, text: str, kind: str) -> bool:
    """Stems would make one person of "William" and "Williams", so they count only for ordinary words."""
    if spoken(name) == spoken(text):
        return True
    one, other = ([term for term in terms(each) if term not in terms(kind)] for each in (name, text))
    is_person = is_name_like(text) and " " in text and not any(map(str.isdigit, text))
    return spoken(name) == spoken(text)[::-1] and len(one) == 2 if is_person else bool(one) and one == other
