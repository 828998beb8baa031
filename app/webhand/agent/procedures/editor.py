"""Bringing up the open record's fields, wherever its page keeps them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar
from urllib.parse import urlsplit

from webhand.agent.actor import Actor, Doing
from webhand.agent.matcher import SURE, field_likeness, says
from webhand.agent.procedures.fields import Field, beside_list, fields_of
from webhand.agent.procedures.focus import in_scope, is_about, open_own_page, record_name, without_other_rows
from webhand.agent.procedures.ways import numbers_in
from webhand.agent.view import View, in_frame, label_of, leads_away
from webhand.browser.records import cells_of
from webhand.core.errors import StepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.policy.risks import risk_of
from webhand.text.words import terms

T = TypeVar("T")
MOST_MOVES = 8
FEWEST_FIELDS = 3
"""In a form that is the record's own. A smaller one on its page is for something else, such as a comment."""


class AskedError(StepError):
    def __init__(self, opener: Element) -> None:
        super().__init__(tr("“{label}” brought up a question, and no form.", label=label_of(opener)))
        self.opener = opener


def in_editor(actor: Actor, about: Sequence[str], fit: Callable[[Sequence[Field], bool], T | None]) -> Doing[T | None]:
    """What `fit` makes of the record's fields, after opening its edit form, a tab or a closed section if need be.

    `about` has words for the wanted field. `fit` is told whether it may ask the model: not while an unopened form
    may still have the very field. Raises `AskedError` where the page edits through a box of the browser's.
    """
    pressed: set[tuple[str, str, str]] = set()
    start = view = actor.look_when_loaded()
    fields, is_opened, has_seen_form = _own_fields(actor, view), False, False
    for _ in range(MOST_MOVES):
        if (found := fit(fields, False)) is not None:
            return found
        is_form = bool(fields) and (is_opened or actor.focus is None or _is_form(fields))
        has_seen_form |= is_form
        openers = _Openers(actor, view, about, pressed)
        has_own_page = actor.focus is not None and bool(actor.focus.link)
        opener = openers.named() or (None if is_form or has_own_page else openers.meant())
        if (is_opened or (opener is None and not has_own_page)) and (found := fit(fields, True)) is not None:
            return found
        before, is_opened = view, opener is not None
        if opener:
            pressed.add(_identity(view, opener))
            yield from actor.open(opener)
        elif view.address != start.address:
            yield from actor.visit(start.address)
        elif (yield from open_own_page(actor)):
            start = actor.look_when_loaded()
        else:
            break
        if (view := actor.look_when_loaded()).observation.dialog and opener:
            actor.stepper.executor.dismiss_dialogs()
            raise AskedError(opener)
        if view.address != before.address and not _is_still_about(actor, view):
            view, is_opened = (yield from actor.visit(start.address)), False
        new = {one.element.key for one in view.new_since(before)} if is_opened else set()
        is_same_row = actor.focus is not None and actor.focus.in_row
        offered = fields_of(view) if view.address == before.address else beside_list(view)
        fields = [one for one in offered if one.element.key in new or not is_same_row]
        brought = [one for one in fields if one.element.key in new]
        if (is_opened := bool(brought)) and opener and opener in openers.pencils and len(brought) == 1:
            fields = [replace(brought[0], label=openers.pencils[opener])]
    if actor.focus and not has_seen_form:
        raise TargetMissingError(tr("I found no way to edit “{record}”.", record=record_name(actor)))
    return None


class _Openers:
    """The controls of a page that may bring up a form, less those that were pressed."""

    def __init__(self, actor: Actor, view: View, about: Sequence[str], pressed: set[tuple[str, str, str]]) -> None:
        self._actor, self._view, self._about = actor, view, about
        usable = (one for one in view.buttons if self._is_usable(one) and _identity(view, one) not in pressed)
        self._controls = in_scope(actor, [*usable])
        self._edits = [one for one in self._controls if says(label_of(one), "edit")]
        is_row = actor.focus is not None and actor.focus.in_row
        labels = {one.label for one in view.passages} | {one.text for one in view.passages}
        rows = ((one, cells_of(one.description.row)[:1]) for one in self._edits if not is_row)
        self.pencils = {
            one: cells[0]
            for one, cells in rows
            if cells and cells[0] in labels and cells[0] not in view.headings and len(cells[0].split()) <= 4
        }
        """Each stands beside the label of one field."""

    def named(self) -> Element | None:
        """By its words: one that names the field, then "Edit" for this record, then any other."""
        own = set(terms(" ".join(["edit", *self._about, *self._view.names])))
        general = without_other_rows(self._actor, [one for one in self._edits if one not in self.pencils])
        shown = [one for one in general if one.visibility != "hidden"]
        adding = [one for word in self._about for one in self._saying(f"add {word}") if self._is_own(one)]
        in_order = (
            [one for one, label in self.pencils.items() if self._is_about(label)],
            self._saying(f"edit {self._about[0]}"),
            adding if self._actor.call == "comment" else [],
            [one for one in self._controls if self._is_own_tab(one)],
            [one for one in shown if own.issuperset(terms(label_of(one)))],
            [one for one in self._saying(f"change {self._about[0]}") if one.visibility != "hidden"],
            [one for one in self._saying("settings") if one.visibility != "hidden"],
            [one for one in general if one in shown or not one.description.row],
        )
        named = next(filter(None, in_order), [])
        rows = {one.description.row for one in named if label_of(one) == label_of(named[0])}
        return None if not named or (len(rows) > 1 and self._actor.focus is None) else named[0]

    def meant(self) -> Element | None:
        matcher, about = self._actor.matcher, self._about[0]
        for wanted in self._about:
            if (index := matcher.pick("field", wanted, [*self.pencils.values()])) is not None:
                return [*self.pencils][index]
        shown = [
            one
            for one in without_other_rows(self._actor, self._controls)
            if self._is_own(one) and one not in self.pencils
        ]
        labels = [*map(label_of, shown)]
        index = matcher.pick("control", f"edit the {about}", labels, wordings=["edit", about], doubt=-1.0)
        is_meant = index is not None and any(
            matcher.is_same(deed, labels[index], "deed") for deed in ("edit", f"change {about}")
        )
        return shown[index] if index is not None and is_meant else None

    def _is_usable(self, control: Element) -> bool:
        """A hidden one counts if it is in a menu, which the executor opens."""
        view, described = self._view, control.description
        if control.visibility == "hidden":
            return bool(described.group) and not (risk_of(described) or control.submits or in_frame(control))
        is_own = not leads_away(control) or control.href.startswith(view.address) or not in_frame(control)
        return is_own and view.is_harmless(control) and described.region != "footer"

    def _is_own(self, control: Element) -> bool:
        """It is in view, and stays on the page or leads to one whose address shows it to be about the same record."""
        address = self._view.address
        is_below = control.href.startswith(address) and bool(urlsplit(address).path.strip("/"))
        is_about = is_below or not set(numbers_in(address)).isdisjoint(numbers_in(control.href))
        return control.visibility != "hidden" and (is_about or not leads_away(control))

    def _is_own_tab(self, control: Element) -> bool:
        """Such as "Notes (1)". Its address has the record's number, or it has none."""
        numbers = set(numbers_in(self._view.address))
        is_own = numbers.intersection(numbers_in(control.href)) or control.description.role == "tab"
        label = re.sub(r"[\d()]", "", label_of(control))
        return (
            bool(is_own) and control.visibility != "hidden" and any(terms(label) == terms(word) for word in self._about)
        )

    def _is_about(self, text: str) -> bool:
        return any(field_likeness(word, text) >= SURE for word in self._about)

    def _saying(self, wording: str) -> list[Element]:
        return [one for one in self._controls if says(label_of(one), wording)]


def _identity(view: View, control: Element) -> tuple[str, str, str]:
    """It outlasts loading the page again. Of several alike on one page, as in a list of comments, one is tried."""
    row = control.description.row
    return control.href if leads_away(control) else view.address, label_of(control), row * (len(row.split()) <= 4)


def _own_fields(actor: Actor, view: View) -> list[Field]:
    fields = fields_of(view) if actor.focus and actor.focus.in_row else beside_list(view)
    own = in_scope(actor, [one.element for one in fields])
    return [one for one in fields if one.element in own]


def _is_form(fields: Sequence[Field]) -> bool:
    return len(fields) >= FEWEST_FIELDS or any(one.value for one in fields if one.kind == "text")


def _is_still_about(actor: Actor, view: View) -> bool:
    """The page names the record, or its address goes on from the record's own or has that one's numbers."""
    if (focus := actor.focus) is None or is_about(view, focus) or _has_heading_line(view, focus.name):
        return True
    numbers = set(numbers_in(focus.address))
    has_numbers = bool(numbers) and numbers == set(numbers_in(view.address))
    return not focus.in_row and (has_numbers or bool(re.match(rf"{re.escape(focus.address)}\W", view.address)))


def _has_heading_line(view: View, name: str) -> bool:
    """A page with no headings names its record in a line of its own."""
    return not view.headings and not view.is_table and any(says(one.text, name) for one in view.passages)
