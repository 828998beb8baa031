"""A list's own filters: its tabs, and the dropdowns that are named after its columns."""

from collections import Counter

from webhand.agent.actor import Actor, Doing
from webhand.agent.matcher import SURE, likeness, says
from webhand.agent.plan import VAGUE, Term
from webhand.agent.procedures.fields import adding_forms
from webhand.agent.procedures.focus import bulk_forms
from webhand.agent.procedures.naming import uncounted
from webhand.agent.procedures.rows import beside_rows
from webhand.agent.view import View, in_frame, label_of, leads_away, page_of
from webhand.core.actions import Choose, Type
from webhand.core.observations import Element
from webhand.core.values import spell
from webhand.grounding.candidates import Kind
from webhand.text.matching import holds_phrase
from webhand.text.words import terms

TYPING_PAUSE = 3.0
"""Seconds that a list which filters in place may wait after the typing."""
EVERYTHING = ("all", "any")
APPLYING = ("search", "filter", "apply")
"""What the option and the button might say. They only spare the model a question."""


def narrowing(view: View) -> dict[str, Element]:
    """The dropdowns that leave some records out, by the column that each is for."""
    return {
        column: dropdown
        for column, dropdown in _dropdowns(view).items()
        if dropdown.value in dropdown.options and not is_all(dropdown.value)
        if dropdown.value != dropdown.options[0] or any(map(is_all, dropdown.options))
    }


def widen(actor: Actor) -> Doing[bool]:
    """Have the list show every record. False if it did so already, or cannot."""
    for column, dropdown in narrowing(actor.look()).items():
        options = dropdown.options
        index = actor.matcher.pick("option", f"{column}: all of them", options, wordings=EVERYTHING)
        if index is not None and options[index] != dropdown.value:
            return (yield from _apply(actor, dropdown, options[index]))
    return False


def clear_search(actor: Actor) -> Doing[None]:
    """A list may remember what was last searched for. Not on the page that the person gave, nor after a `search`."""
    view = actor.look()
    for box in view.search_boxes[:1]:
        if box.value and not in_frame(box) and view.address != page_of(actor.home) and not actor.has_searched:
            yield from search_in(actor, box, "")


def search_in(actor: Actor, box: Element, words: str) -> Doing[bool]:
    shown = actor.look().passages
    step = yield from actor.attempt(Type(target=actor.page.target(box), value=words, submit=True))
    if actor.page.element(box.key):
        actor.page.stop.until(lambda: actor.look().passages != shown, TYPING_PAUSE, 0.1)
        actor.page.settle()
    return step.success


def tabs_of(view: View) -> list[Element]:
    """The links to other parts of the same list."""
    path, headings = view.address.partition("?")[0], view.lists[0].headings if view.is_table else ()
    links = (one for one in beside_rows(view) if one.href.startswith(f"{path}?"))
    return [
        one
        for one in links
        if one.visibility != "hidden" and label_of(one) not in headings and not label_of(one).isdigit()
    ]


def filter_by(actor: Actor, condition: Term, *, is_listed: bool) -> Doing[bool]:
    """Whether a filter now stands for the condition, as "Open" does for several states."""
    view = actor.look()
    tabs = _for_field(tabs_of(view), condition.field)
    named = (one for one in view.shown if holds_phrase(terms(f"{one.name} {one.details}"), terms(condition.field)))
    dropdowns = [one.element for one in named if one.kind is Kind.LIST and not _sets_a_value(one.element, view)]
    options = [(one, option) for one in dropdowns if view.is_table for option in one.options]
    choices = [
        *((one, one.value) for one in dropdowns if one.form not in bulk_forms(view)),
        *((tab, label_of(tab)) for tab in tabs),
        *options,
    ]
    labels = [label for _, label in choices]
    index = next((at for at, label in enumerate(labels) if terms(uncounted(label)) == terms(condition.value)), None)
    if index is None and not is_listed and (facet := _facet(view, condition.value)):
        shown = view.passages
        yield from actor.open(facet)
        actor.page.stop.until(lambda: actor.look().passages != shown, TYPING_PAUSE, 0.1)
        return actor.look_when_loaded().passages != shown
    if index is None and not is_listed and condition.field in VAGUE:
        index = actor.matcher.ask("option", f"{condition.field}: {condition.value}", labels)
        index = (
            index if index is not None and actor.matcher.is_same(condition.value, uncounted(labels[index])) else None
        )
    if index is None:
        return False
    control, label = choices[index]
    if control in tabs:
        return control.current or (yield from actor.open(control)).success
    return control.value == label or (yield from _apply(actor, control, label))


def _for_field(tabs: list[Element], field: str) -> list[Element]:
    """Several groups of links may each have a "Yes". The field's own has its name in the address or above it."""
    counts = Counter(label for label, _ in {(label_of(tab), tab.href) for tab in tabs})
    contexts = {tab: f"{tab.href.partition('?')[2]} {tab.description.group} {tab.description.section}" for tab in tabs}
    return [tab for tab in tabs if counts[label_of(tab)] == 1 or says(contexts[tab], field)]


def _facet(view: View, value: str) -> Element | None:
    """A button beside the list that says just the value."""
    buttons = (one for one in beside_rows(view) if view.is_harmless(one) and not leads_away(one))
    return next((one for one in buttons if terms(uncounted(label_of(one))) == terms(value)), None)


def _dropdowns(view: View) -> dict[str, Element]:
    """Those of a table: named after a column, or starting with an option for all."""
    lists = [one for one in view.shown if one.kind is Kind.LIST and one.element.options]
    columns = view.lists[0].headings if view.is_table else ()
    named = {
        name: [one for one in lists if holds_phrase(terms(f"{one.name} {one.details}"), terms(name))]
        for name in columns
    }
    by_column = {name: found[0].element for name, found in named.items() if name and len(found) == 1}
    others = (
        one.element for one in lists if columns and not (_sets_a_value(one.element, view) or in_frame(one.element))
    )
    with_all = (one for one in others if one not in by_column.values() and is_all(one.options[0]))
    return {label_of(one): one for one in with_all} | by_column


def _sets_a_value(dropdown: Element, view: View) -> bool:
    """As one does that each row has, or one in a form for a new record."""
    alike = [one for one in view.shown if one.kind is Kind.LIST and one.element.options == dropdown.options]
    rows = {one.element.description.row for one in alike} - {""}
    return len(rows) > 1 or dropdown.form in adding_forms(view)


def is_all(option: str) -> bool:
    return max(likeness(word, option) for word in EVERYTHING) >= SURE


def _apply(actor: Actor, dropdown: Element, option: str) -> Doing[bool]:
    """Whatever the page tries to write meanwhile is held back, in case the dropdown is no filter."""
    before = actor.look()
    if not (yield from actor.attempt(Choose(target=actor.page.target(dropdown), value=spell(option)))).success:
        return False
    view = actor.look_when_loaded()
    if view.address != before.address or view.passages != before.passages:
        return True
    following = [one for one in view.buttons if one.number > dropdown.number and not in_frame(one)]
    buttons = [one for one in following if one.visibility != "hidden" and not leads_away(one)]
    named = (one for one in buttons if max(likeness(word, label_of(one)) for word in APPLYING) == 1)
    button = next(named, None) or next((one for one in buttons if one.submits and one.form == dropdown.form), None)
    return button is not None and (yield from actor.open(button)).success
