"""The open record: its name, its row's controls, and its own page."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from webhand.agent.actor import Actor, Doing, Focus
from webhand.agent.procedures.naming import Fit, fit_of, is_page_of, is_page_of_row
from webhand.agent.procedures.rows import LEADING
from webhand.agent.view import View, label_of, leads_away
from webhand.browser.records import cells_of
from webhand.core.actions import Action, Click, GoTo, Tick
from webhand.core.observations import Element
from webhand.core.values import spell
from webhand.grounding.candidates import Kind
from webhand.text.matching import holds_phrase, same_text
from webhand.text.words import spoken

_IN_FIRST_CELL = re.compile(r"/t[dh]\[1]/")


def open_own_page(actor: Actor) -> Doing[bool]:
    """From the record's row to its page. False if the row leads to none."""
    focus = actor.focus
    if focus is None or not focus.in_row:
        return False
    view = yield from actor.visit(focus.address)
    rows = [one for one in view.buttons if one.description.role in ("clickable", "link", "row")]
    rows = [one for one in rows if holds_phrase(spoken(label_of(one)), spoken(focus.name))]
    is_linked = any(one.href == focus.link for one in rows if one.href)
    cells = [] if is_linked or not rows else actor.page.find_text(focus.name)
    cells.sort(key=lambda cell: not same_text(label_of(cell), focus.name))
    presses: list[Action] = [Click(target=actor.page.target(cell)) for cell in cells[:1]]
    for action in (*presses, *[GoTo(value=spell(focus.link))] * bool(focus.link)):
        yield from actor.attempt(action)
        view = actor.look_when_loaded()
        if view.address != focus.address and is_about(view, focus):
            actor.focus = replace(focus, address=view.address, in_row=False, link="", listed_at=focus.address)
            return True
        yield from actor.visit(focus.address)
    return False


def tabs_of_record(view: View) -> dict[str, Element]:
    """Those that are not open, by their labels: marked as tabs, or links to the same page with another query."""
    path = view.address.partition("?")[0]
    own = (one for one in view.buttons if one.visibility != "hidden" and not one.current and view.is_harmless(one))
    tabs = (one for one in own if one.description.role == "tab" or one.href.startswith(f"{path}?tab="))
    return {label_of(tab): tab for tab in tabs}


def row_ticks(view: View) -> list[Element]:
    """The tick boxes with which the rows of a list are selected."""
    return [one.element for one in view.shown if one.kind is Kind.TICK and one.element.description.row]


def bulk_forms(view: View) -> set[str]:
    """The forms whose buttons act on whichever rows of a table are selected."""
    counts = Counter(one.form for one in row_ticks(view) if _IN_FIRST_CELL.search(one.xpath))
    return {form for form, count in counts.items() if form and count > 1 and view.is_table}


def select_row(actor: Actor) -> Doing[bool]:
    """For a command above or below the list. False unless the page shows that this record alone is selected."""
    if (focus := actor.focus) is None:
        return False
    ticks = row_ticks(actor.look())
    own = [one for one in ticks if _is_in_row_of(focus, one) or same_text(label_of(one), focus.name)]
    if len(own) == 1:
        is_alone = not any(one.checked for one in ticks if one not in own)
        return is_alone and (yield from actor.attempt(Tick(target=actor.page.target(own[0]), on=True))).success
    for cell in actor.page.find_text(focus.name)[:1]:
        if (yield from actor.attempt(Click(target=actor.page.target(cell)))).success:
            return _is_marked(actor.look(), focus)
    return False


def _is_marked(view: View, focus: Focus) -> bool:
    """Its row is the current one, or the page gives its name as the value of a label."""
    is_current = any(one.current and holds_phrase(spoken(label_of(one)), spoken(focus.name)) for one in view.buttons)
    is_echo = any(box.value for box in view.search_boxes)
    return is_current or (not is_echo and any(one.label and same_text(one.value, focus.name) for one in view.passages))


def is_about(view: View, focus: Focus) -> bool:
    """Whether the page names the record, or shows what its row did."""
    is_titled = bool(fit_of(focus.name, view.observation.title))
    return is_titled or is_page_of(view, focus.name) or is_page_of_row(view, focus.facts.values())


def in_scope(actor: Actor, elements: Sequence[Element]) -> list[Element]:
    """Those of the record's row, while it is one row among others."""
    if actor.focus is None or not actor.focus.in_row:
        return list(elements)
    own = [one for one in elements if _is_in_row_of(actor.focus, one)]
    shared = {one: len({*cells_of(one.description.row), label_of(one)} & {*actor.focus.facts.values()}) for one in own}
    return [one for one in own if shared[one] >= max(shared.values())]  # A namesake's row has fewer of its cells.


def without_other_rows(actor: Actor, controls: Sequence[Element]) -> list[Element]:
    """A command that several rows have is for what each row shows, and the open record's page may list others."""

    def command(one: Element) -> tuple[str, bool]:
        return label_of(one), one.visibility == "hidden"

    if (focus := actor.focus) is None:
        return list(controls)
    # A toolbar that is repeated has the same address twice.
    aims = {
        (command(one), one.href if leads_away(one) else one.description.row) for one in controls if one.description.row
    }
    counts = Counter(each for each, _ in aims)
    return [one for one in controls if not one.description.row or counts[command(one)] < 2 or _is_in_row_of(focus, one)]


def _is_in_row_of(focus: Focus, element: Element) -> bool:
    """A filter above the table is described by the headings and the first row together."""
    cells = cells_of(element.description.row)
    names = (*cells, *map(" ".join, pairwise(cells[:LEADING])))
    return len(focus.facts.keys() & cells) < 2 and any(fit_of(focus.name, name) >= Fit.PART for name in names)


def record_name(actor: Actor) -> str:
    """In the site's words, so that the person can see a wrong record."""
    if actor.focus:
        return actor.focus.title or actor.focus.name
    view = actor.look()
    return next(iter(view.headings), view.observation.title)
