"""Going to a page by its name, and using the site's search."""

from collections.abc import Sequence
from dataclasses import replace

from webhand.agent.actor import Actor, Doing
from webhand.agent.matcher import SURE, clear_leader, likeness
from webhand.agent.procedures.exploring import explore
from webhand.agent.procedures.ways import Goal
from webhand.agent.view import View, label_of, leads_away, page_of
from webhand.core.actions import Type
from webhand.core.errors import AmbiguousStepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.text.words import terms


def show(actor: Actor, place: str) -> Doing[None]:
    """Go to a page by its name or, if the site has none of that name, by the link that means it."""
    start = actor.look().address

    def arrive(view: View, *, may_ask: bool = False) -> Doing[bool | None]:
        if any(likeness(place, heading) > SURE + 0.1 for heading in view.headings[:2]):
            return True
        controls = [one for one in view.buttons if not one.submits]
        distinct = [*dict.fromkeys(map(label_of, controls))]
        index = clear_leader([likeness(place, label) for label in distinct])
        if index is None and may_ask:
            index = actor.matcher.ask("control", f"open {place}", distinct, wordings=[place])
        if index is None:
            return None
        control = _in_context(place, [one for one in controls if label_of(one) == distinct[index]])
        is_there = leads_away(control) and page_of(control.href) == view.address
        return True if is_there or (yield from actor.open(control)).success else None

    is_shown = yield from explore(actor, Goal(f"open {place}", [place], most_pages=3), arrive)
    if not (is_shown or (yield from arrive((yield from actor.visit(start)), may_ask=True))):
        raise TargetMissingError(tr("I found no way to “{place}”.", place=place))
    actor.focus = actor.focus and replace(actor.focus, in_row=False, facts={})


def _in_context(place: str, alike: Sequence[Element]) -> Element:
    """Of controls with one label, the one whose menu or row has the place's other words."""
    others = set(terms(place)) - set(terms(label_of(alike[0])))
    contexts = (f"{one.description.group} {one.description.row} {one.description.section} {one.href}" for one in alike)
    shared = [len(others.intersection(terms(context))) for context in contexts]
    best = [one for one, count in zip(alike, shared, strict=True) if count == max(shared)]
    if others and len({one.href if leads_away(one) else one.key for one in best}) > 1:
        question = tr("Which one do you mean by “{name}”?", name=label_of(best[0]))
        raise AmbiguousStepError(question)
    return best[0]


def search(actor: Actor, words: str) -> Doing[None]:
    def arrive(view: View) -> Doing[Element | None]:
        yield from ()
        return next(iter(view.search_boxes), None)

    if (box := (yield from explore(actor, Goal("search", ["search"], most_pages=2), arrive))) is None:
        raise TargetMissingError(tr("I found no search box."))
    yield from actor.perform(Type(target=actor.page.target(box), value=words, submit=True))
    actor.has_searched = True
