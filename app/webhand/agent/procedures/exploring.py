"""Getting to a page of the site, by its map or else by a look round that only reads."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeVar
from urllib.parse import urlsplit

from webhand.agent.actor import Actor, Doing
from webhand.agent.procedures.destinations import Destinations
from webhand.agent.procedures.fields import fields_of
from webhand.agent.procedures.ways import RECORD, SIGNED, Goal, Way, likeliest_way, named_way, ways_from
from webhand.agent.view import View, leads_away
from webhand.core.actions import GoTo
from webhand.core.observations import Element
from webhand.core.targets import Description
from webhand.core.values import spell
from webhand.storage.site_maps import KnownPage, change_map, load_map
from webhand.text.matching import holds_phrase
from webhand.text.words import terms

T = TypeVar("T")
WHOLE_SITE = 20
"""The pages to look at before a list or a form is given up."""
MOST_ASKED = 4
"""The pages on which the model chooses the way. After them it is quicker to look than to ask."""
MOST_WITHIN = 7
AFTER_SURVEY = 3
"""The pages that are still opened one by one, for what a site shows only by script."""


def explore(actor: Actor, goal: Goal, arrive: Callable[[View], Doing[T | None]]) -> Doing[T | None]:
    """What `arrive` makes of the first page that it accepts, starting with the open one.

    While a record is open, the look round keeps to that record's own pages if it has any, and the map is not used.
    However many pages it takes, it counts as one step.
    """
    return _Exploration(actor, goal).run(arrive)


class _Exploration:
    def __init__(self, actor: Actor, goal: Goal) -> None:
        self._actor, self._goal = actor, goal
        is_blocked = bool(actor.look_when_loaded().observation.dialog)
        self._within = actor.focus.address if actor.focus else ""
        start = urlsplit(actor.home).path.strip("/")
        self._place = f"{goal.purpose}, from /{start}" if start else goal.purpose  # Another part has other lists.
        self._map = load_map(actor.home)
        self._known = None if self._within else actor.memo.places.get(self._place, self._map.places.get(self._place))
        self._ways = self._known_lists() if goal.seeks == "record" and not self._within else {}
        self._tried: set[str] = set()
        self._destinations = None if is_blocked else Destinations(actor, goal)
        self._surveyed = self._survey()
        self._walked = 0
        self._is_particular = False

    def run(self, arrive: Callable[[View], Doing[T | None]]) -> Doing[T | None]:
        actor, goal, steps_left = self._actor, self._goal, self._actor.steps_left
        most_pages = min(goal.most_pages, MOST_WITHIN) if self._within else goal.most_pages
        for count in range(most_pages + 1):
            view = self._take_in()
            if (found := (yield from arrive(view))) is not None:
                if (
                    goal.wordings
                    and goal.seeks not in ("answer", "setting")
                    and count
                    and not (self._within or self._is_particular)
                ):
                    self._note_place(view.address)
                    self._note_page(view, is_form=goal.seeks == "form")
                return found
            if self._known in self._tried and goal.seeks != "record":  # A list may just lack that record.
                self._note_place(None)
            actor.steps_left = steps_left
            if count == most_pages or not (yield from self._go_on(view)):
                break
        return None

    def _take_in(self) -> View:
        actor = self._actor
        if (view := actor.look_when_loaded()).observation.dialog:
            actor.stepper.executor.dismiss_dialogs()
            view = actor.look()
        self._tried.add(view.address)
        earlier = {name: way for name, way in self._ways.items() if leads_away(way.element)}
        here = {name: way._replace(is_new=name not in earlier) for name, way in ways_from(view, self._goal).items()}
        self._ways = earlier | here
        if self._goal.seeks in ("record", "list", "form") and not self._within:
            self._note_page(view, is_form=False)
        return view

    def _survey(self) -> Iterator[str]:
        """A place from the map comes first, unless the request names some part of the site."""
        destinations = self._destinations
        if self._known and not (destinations and destinations.survey.has_requested_link()):
            yield self._known
        for place in destinations or ():
            self._is_particular = bool(destinations and destinations.is_particular(place))
            yield place.address
        self._is_particular = False
        yield self._known or ""

    def _go_on(self, view: View) -> Doing[bool]:
        actor, within = self._actor, self._within
        for address in chain(self._surveyed, [not within and _above_records(view, self._goal)]):
            if address and address not in self._tried:
                self._tried.add(address)
                yield from actor.attempt(GoTo(value=spell(address)))
                return True
        self._walked += 1
        is_surveyed = self._destinations is not None and not self._destinations.survey.is_blind
        if is_surveyed and self._walked > AFTER_SURVEY:
            return False
        own = {name: way for name, way in self._ways.items() if within and name.startswith(within)}
        is_scoped = any(leads_away(way.element) and name != within for name, way in own.items())
        untried = {name: way for name, way in (own if is_scoped else self._ways).items() if name not in self._tried}
        name = named_way(actor, self._goal, untried, view)
        if name is None and untried and (self._goal.seeks == "answer" or not is_surveyed):
            name = likeliest_way(actor, self._goal, untried, view, may_ask=self._walked <= MOST_ASKED)
        if name is None:
            return False
        self._tried.add(name)
        if (element := untried[name].element).key and actor.page.element(element.key):
            yield from actor.open(element)
        elif leads_away(element):
            yield from actor.attempt(GoTo(value=spell(element.href)))
        return True

    def _known_lists(self) -> dict[str, Way]:
        """As if the site's menu had a link to each. They serve only to find a record, which its page then confirms."""
        lists = {address: page for address, page in self._map.pages.items() if page.holds == "list"}
        links = (Element(0, "", Description(role="menuitem", name=lists[at].name), href=at) for at in lists)
        return {link.href: Way(link, "", is_new=False) for link in links}

    def _may_keep(self, text: str) -> bool:
        return self._actor.values.mask(text) == text and not SIGNED.search(text)

    def _note_place(self, address: str | None) -> None:
        actor, self._known = self._actor, None
        actor.memo.places.pop(self._place, None)
        if address is None or self._may_keep(address):
            actor.memo.places |= {self._place: address} if address else {}
            if self._map.places.get(self._place) != address:
                change_map(actor.home, lambda site: site.with_place(self._place, address))

    def _note_page(self, view: View, *, is_form: bool) -> None:
        """A page that no longer holds its list is forgotten."""
        actor, page = self._actor, None
        if is_form and view.names:
            page = KnownPage(name=view.names[0], holds="form", fields=tuple(one.label for one in fields_of(view)))
        elif view.is_table and view.names and "?" not in view.address:
            page = KnownPage(name=view.names[0], holds="list", fields=tuple(filter(None, view.lists[0].headings)))
        known, text = self._map.pages.get(view.address), f"{view.address} {page}"
        if page != known and (page or (known and known.holds == "list")) and self._may_keep(text):
            self._map = self._map.with_page(view.address, page)
            change_map(actor.home, lambda site: site.with_page(view.address, page))


def _above_records(view: View, goal: Goal) -> str:
    """Links that name the kind and end in a number, as `/jobs/12` does, show where its list is."""
    kind = terms(goal.wordings[-1]) if goal.wordings and goal.seeks != "answer" else ()
    links = (
        one.element for one in view.shown if holds_phrase(terms(f"{one.name} {one.element.description.row}"), kind)
    )
    found = Counter(record[1] for link in links if (record := RECORD.fullmatch(link.href)) and view.is_harmless(link))
    return next((address for address, _ in found.most_common(1)), "")
