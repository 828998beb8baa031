"""Going to a page by its name, and using the site's search."""

from dataclasses import replace

from webhand.agent.actor import Actor, Doing
from webhand.agent.matcher import SURE, likeness
from webhand.agent.procedures.exploring import explore
from webhand.agent.procedures.ways import Goal
from webhand.agent.view import View, label_of, leads_away, page_of
from webhand.core.actions import Type
from webhand.core.errors import TargetMissingError
from webhand.core.i18n import tr
from webhand.core.observations import Element


def show(actor: Actor, place: str) -> Doing[None]:
    """Go to a page by its name."""
    opened: list[View] = []

    def arrive(view: View) -> Doing[bool | None]:
        if any(likeness(place, heading) > SURE + 0.1 for heading in view.headings[:2]):
            return True
        opened.append(view)
        controls = [one for one in view.buttons if not one.submits]
        index = actor.matcher.pick("control", f"open {place}", [*map(label_of, controls)], wordings=[place])
        if index is None:
            return None
        control = controls[index]
        is_there = leads_away(control) and page_of(control.href) == view.address
        return True if is_there or (yield from actor.open(control)).success else None

    if not (yield from explore(actor, Goal(f"open {place}", [place], most_pages=3), arrive)):
        raise TargetMissingError(tr("I found no way to “{place}” on %n page(s).", "", len(opened), place=place))
    actor.focus = actor.focus and replace(actor.focus, in_row=False, facts={})


def search(actor: Actor, words: str) -> Doing[None]:
    def arrive(view: View) -> Doing[Element | None]:
        yield from ()
        return next(iter(view.search_boxes), None)

    if (box := (yield from explore(actor, Goal("search", ["search"], most_pages=2), arrive))) is None:
        raise TargetMissingError(tr("I found no search box."))
    yield from actor.perform(Type(target=actor.page.target(box), value=words, submit=True))
    actor.has_searched = True
