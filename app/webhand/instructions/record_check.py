"""Holds an instruction's target to the record that its words name, or that the search before it was for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from webhand.browser.page import Page
from webhand.browser.records import (
    AROUND_THE_CONTENT,
    CELL_SEPARATOR,
    Hit,
    cells_of,
    destination,
    find_whole,
    hits_in,
    is_name_like,
    is_punctuated,
    key_from,
    names_in,
    rows_named,
)
from webhand.core.observations import Element
from webhand.core.targets import Description, RecordKey, Target
from webhand.core.values import Value
from webhand.grounding.candidates import Candidate, Kind, Query, candidates_of, kind_of, shape_of
from webhand.grounding.intents import Intent
from webhand.grounding.ordinals import ordinal_in
from webhand.text.instructions import masked, quotations
from webhand.text.matching import fold, holds_phrase
from webhand.text.words import CONTROL_WORDS, FUNCTION_WORDS, spoken, terms

SHORTEST_SOUGHT = 3
"""Shorter text, typed into a form with other fields, turns up in rows by chance."""


class Given(NamedTuple):
    """A value of this run, with its text."""

    value: Value
    text: str


class Narrowed(NamedTuple):
    named: Sequence[Candidate]
    """Those in the record that was named: none, one, or several namesakes."""
    near: Sequence[Candidate] = ()
    """With none named, those that could be offered in their place."""
    sought: str = ""
    """What was searched for, if that decided."""


class RecordCheck:
    """One for each run. The grounder ranks by likeness, so it alone would take "Rosemary Fox" for "Mary Fox"."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._field: Description | None = None
        self._typed: dict[str, Given] = {}
        """What the fields of the last form were given, by their labels."""
        self._is_search = False
        self._awaits_result = False
        self._rows: dict[str, list[str]] = {}
        """The cells of the look-alikes that were last compared, by their keys."""

    def note_typing(self, field: Candidate, given: Given, elements: Sequence[Element]) -> None:
        about = field.element.description
        if self._field and self._field.form != about.form:
            self._typed.clear()
        self._field, self._typed[about.label], self._awaits_result = about, given, True
        self._is_search = field.is_search or len(_fields_of(field.element.form, elements)) == 1

    def narrow(self, intent: Intent, chosen: Sequence[Candidate], elements: tuple[Element, ...]) -> Narrowed:
        """Of the grounder's choices and their look-alikes, those in the right record."""
        self._rows = {}
        if not chosen or chosen[0].element.description.region in AROUND_THE_CONTENT:
            return Narrowed(chosen)
        if not _may_be_in_a_list(chosen[0], intent, elements):
            return self._after_search(chosen[:1], chosen)
        candidates, words = candidates_of(elements), _Words(intent.words)
        own_name = words.may_name_link(chosen[0], candidates)
        alike = [*chosen, *_look_alikes(chosen, candidates, any_name=own_name)]
        self._rows = rows = {one.element.key: _cells(one, own_name) for one in alike}
        if len(alike) == 1 and not own_name and intent.verb and not intent.label and words.says_where:
            rows[chosen[0].element.key] = self._page.cells_around(chosen[0].element)
        punctuation = 2 * sum(map(is_punctuated, rows.values())) >= len(rows)
        scored = ((one, words.score(one, rows[one.element.key], own_name, punctuation)) for one in alike)
        scores = {one: score for one, score in scored if score is not None}
        top = max(scores.values(), default=None)
        best = [one for one, score in scores.items() if score == top]
        if top and top.letters and not words.counts:
            return Narrowed(_distinct(best))
        kept = [one for one in chosen if one in scores]
        return self._after_search(alike, kept) if kept and not words.counts else Narrowed(kept, chosen)

    def bind(self, target: Target, element: Element, words: str, variables: Sequence[Given]) -> Target:
        """The target, tied to what named its record, so that a replay finds that record and no other."""
        about = element.description
        given = [*variables, *(self._typed.values() if self._may_be_a_result(element) else ())]
        cells = self._page.cells_around(element) if given or self._rows.get(element.key) else cells_of(about.row)
        names = [name for name in names_in(cells) if find_whole(name, fold(words))]
        # What the words name beyond the given values must still hold in a replay.
        further = [name for name in names if not any(name in fold(one.text) for one in given)]
        key = _key_by_name(about, given) or _key_by_row(
            cells, given, max(further, key=len, default=""), bool(about.row)
        )
        if key is None or not (variables or self._is_alone(element, cells, key, given)):
            return _with_named_cells(target, cells_of(about.row), names)
        self._awaits_result = False
        return target.model_copy(update={"record": key})

    def _is_alone(self, element: Element, cells: Sequence[str], key: RecordKey, given: Sequence[Given]) -> bool:
        """A search for a town brings up many records, and names none."""
        texts = [dict(given).get(value) or str(value) for value in key.values]
        return key.own_name or rows_named({**self._rows, element.key: cells}, texts, key.fit) == [element.key]

    def _may_be_a_result(self, element: Element) -> bool:
        about, field = element.description, self._field
        if field is None or about.region in AROUND_THE_CONTENT:
            return False
        if about.row:
            return about.row != field.row
        is_of_the_form = about.form == field.form and (element.submits or about.label == field.label)
        return self._is_search and self._awaits_result and not is_of_the_form

    def _after_search(self, alike: Sequence[Candidate], chosen: Sequence[Candidate]) -> Narrowed:
        """Those in the record that was searched for, if the page shows anything like it."""
        first = alike[0].element
        if not self._awaits_result or not self._may_be_a_result(first):
            return Narrowed(chosen)
        rows = {one: _cells(one, own_name=False) for one in alike}
        if len(alike) == 1:
            rows[alike[0]] = self._page.cells_around(first)
        texts = [given.text for given in self._typed.values()]
        sought = [text for text in texts if any(self._resembles(text, *row) for row in rows.items())]
        is_keyword = all(text.isalpha() and text.islower() for text in sought)
        named = rows_named(rows, sought, "words" if is_keyword else "part")
        if not sought or (not named and rows_named({first: [first.description.name]}, sought)):
            return Narrowed(chosen)
        return Narrowed(_distinct(named), chosen, " ".join(sought))

    def _resembles(self, text: str, candidate: Candidate, cells: Sequence[str]) -> bool:
        """Whether typing the text could have brought up this record."""
        if not candidate.element.description.row:  # "No results for Ann Lee" is no record
            cells = [cell for cell in cells if len(cell.split()) <= len(text.split()) + 1]
        sought, row = fold(text), fold(" ".join(cells))
        if not self._is_search:
            return sum(map(str.isalpha, sought)) >= SHORTEST_SOUGHT and sought in row
        shares_a_word = is_name_like(text) and not set(spoken(text)).isdisjoint(spoken(row))
        return len(sought) > 1 and (sought in row or shares_a_word)


class _Score(NamedTuple):
    letters: int
    """How much of the instruction the row's whole names account for."""
    rank: tuple[int, bool]
    other_words: int


class _Words:
    """The words that point at a target, held against one row after another."""

    def __init__(self, words: str) -> None:
        query, ordinal = Query.of(f"the {words}"), ordinal_in(masked(words))
        self._said = fold(words)
        self._place = set(spoken(query.place))
        self._quoted = set(map(spoken, quotations(words)))
        mentions = [*self._quoted, *map(spoken, query.mentions)]
        self._mentions = [each for each in mentions if each and not (ordinal and holds_phrase(ordinal.phrase, each))]
        self.counts = ordinal is not None and not any(holds_phrase(each, ordinal.phrase) for each in self._mentions)
        """They give a place in the list, such as "the second"."""
        self.says_where = any(map(self._place.issuperset, self._mentions))

    def may_name_link(self, link: Candidate, candidates: Sequence[Candidate]) -> bool:
        """Whether it is an item of a list whose own text is a name that the words come close to."""
        about, name = link.element.description, spoken(link.name)
        if about.role == "button" or link.kind is Kind.FIELD or len(name) < 2 or not is_name_like(link.name):
            return False
        alike = [one for one in candidates if shape_of(one.element) == shape_of(link.element)]
        if any(one.name == link.name and one.element.description.row != about.row for one in alike):
            return False
        in_list = bool(re.search(r"/(tr|li|article)\[", link.element.xpath)) or len(alike) > 1
        close = [each for each in self._mentions if set(each) & set(name)]
        is_specific = any(len(each) > 1 or each[0].isdigit() for each in close) or "/tr[" in link.element.xpath
        return in_list and bool(close) and is_specific

    def score(self, candidate: Candidate, cells: Sequence[str], own_name: bool, punctuation: bool) -> _Score | None:
        """None if the words name a record, and this row shows only part of that name, or another."""
        rest = self._said
        names = names_in(cells, punctuation=punctuation)
        label = "" if own_name else fold(candidate.name)
        named = []
        for name in sorted({*names, label}, key=len, reverse=True):
            if found := find_whole(name, rest):
                rest = f"{rest[: found.start()]} | {rest[found.end() :]}"
                named += [name] if name != label else []
        letters = sum(map(len, named))
        left = [word for word in spoken(rest) if word.isalnum() and word not in FUNCTION_WORDS | CONTROL_WORDS]
        in_row = set(spoken(" ".join(cells)))
        if any(self._is_unmet(mention, left, in_row, candidate) for mention in self._mentions):
            return None
        if any(is_name_like(cell) and sum(word in spoken(cell) for word in left) > 1 for cell in cells):
            return None  # part of a name, written without capitals
        if own_name and not letters:
            return None
        around = {*terms(" ".join(cells)), *terms(candidate.context)}
        other_words = len(around.intersection(terms(" ".join(left)))) if letters else 0
        return _Score(letters, max((names[name].rank for name in named), default=(0, False)), other_words)

    def _is_unmet(self, mention: Sequence[str], left: Sequence[str], in_row: set[str], candidate: Candidate) -> bool:
        label = set(spoken(candidate.name or candidate.details)) - in_row
        missing = [word for word in mention if word in left and word not in label]
        if in_row.intersection(mention):
            # A heading may add the kind of record, as "Order" to "12". One that echoes the whole name proves nothing.
            kinds = () if holds_phrase(spoken(candidate.context), mention) else terms(candidate.context)
            return any(word in in_row or terms(word)[0] not in kinds for word in missing)
        is_name = len(mention) > 1 or mention[0].isdigit() or self._place.issuperset(mention)
        is_for_label = bool(label.intersection(mention)) or (mention in self._quoted and not self._place)
        if not in_row or not is_name or is_for_label:
            return False
        return not set(terms(candidate.context)).issuperset(term for word in missing for term in terms(word))


def _may_be_in_a_list(candidate: Candidate, intent: Intent, elements: Sequence[Element]) -> bool:
    """Controls that repeat in several forms have rows too, but those are forms and no records."""
    element = candidate.element
    if element.description.role == "gridcell":
        return True
    in_row = bool(re.search(r"/(tr|li)\[", element.xpath) and element.description.row)
    if candidate.kind in (Kind.BUTTON, Kind.TICK):
        twins = sum(one.form == element.form and one.description.name == element.description.name for one in elements)
        return in_row or twins > 1 or len(_fields_of(element.form, elements)) < 2
    return in_row and bool(candidate.look_alikes) and not intent.lacks_value and candidate.kind is not Kind.RADIO


def _fields_of(form: str, elements: Sequence[Element]) -> list[Element]:
    return [one for one in elements if form and one.form == form and kind_of(one) is Kind.FIELD]


def _look_alikes(chosen: Sequence[Candidate], candidates: Sequence[Candidate], *, any_name: bool) -> list[Candidate]:
    def looks(one: Candidate) -> tuple[object, ...]:
        return any_name or one.name, shape_of(one.element), one.element.visibility == "hidden"

    keys, wanted = {one.element.key for one in chosen}, looks(chosen[0])
    return [one for one in candidates if one.element.key not in keys and looks(one) == wanted]


def _cells(candidate: Candidate, own_name: bool) -> list[str]:
    return [candidate.name] * own_name + cells_of(candidate.element.description.row)


def _hits(cells: Sequence[str], given: Sequence[Given]) -> dict[Value, Hit]:
    found = zip(given, hits_in(cells, [one.text for one in given]), strict=True)
    return {one.value: hit for one, hit in found if hit}


def _key_by_name(about: Description, given: Sequence[Given]) -> RecordKey | None:
    fits = ("cell", "part") if about.role == "link" else ("cell",)
    hits = {value: hit for value, hit in _hits([about.name], given).items() if hit.fit in fits}
    return key_from(hits, own_name=True) if hits else None


def _key_by_row(cells: Sequence[str], given: Sequence[Given], name: str, has_row: bool) -> RecordKey | None:
    """A row that only the words name needs no key, because the target's description keeps it. A lone card does."""
    hits = _hits(cells, given)
    whole = {value: hit for value, hit in hits.items() if hit.fit != "words"}
    if name and (whole or not has_row):
        whole |= _hits(cells, [Given(name, name)])
    elif has_row and not name and not any(isinstance(value, str) for value in hits):
        whole = whole or hits  # Nothing but a keyword says which row is meant.
    return key_from(whole, own_name=False) if whole else None


def _distinct(candidates: Sequence[Candidate]) -> Sequence[Candidate]:
    return candidates[:1] if len({destination(one.element) for one in candidates}) == 1 else candidates


def _with_named_cells(target: Target, cells: Sequence[str], names: Sequence[str]) -> Target:
    """The saved row has the leading cells that set it apart today. Those that the person named join them."""
    named = [
        cell for cell in cells if any(find_whole(name, fold(cell)) or find_whole(fold(cell), name) for name in names)
    ]
    if not named:
        return target
    first = next((cell for cell in cells if any(map(str.isalpha, cell))), "")
    kept = {*cells_of(target.description.row), *named, first}
    row = CELL_SEPARATOR.join(cell for cell in cells if cell in kept)
    return target.model_copy(update={"description": target.description.model_copy(update={"row": row})})
