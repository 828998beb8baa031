"""Reading a site's pages in the background, nearest and likeliest first, to learn where things are."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from webhand.agent.actor import Actor
from webhand.agent.procedures.naming import parts_of, uncounted
from webhand.agent.procedures.ways import (
    LONGEST_MENU_ITEM,
    MAKING_TERMS,
    SIGNED,
    Goal,
    address_shape,
    numbers_in,
)
from webhand.agent.view import is_plain_page, page_of, words_of_address
from webhand.browser.sketches import Link, Sketch, fetch_sketches, sketch_open_page
from webhand.policy.risks import risk_in
from webhand.text.matching import holds_phrase
from webhand.text.words import spoken, terms

MOST_PAGES = 140
LONGEST = 30.0
"""In seconds."""
AT_ONCE = 4
STEP, SHORT_STEP, REPEAT = 1.0, 0.2, 1.5
"""What a link adds to a page's distance: any link, one that names what is sought, and one whose label was read."""
NEAR = 1.5
"""Pages within this distance are all read before any is chosen."""
_NUMBERED = re.compile(r"/\d+(/|\?|$)|[?&]\w*id=\d|\?(?=([^&]*&){0,2}[^&]*$).*=\d+(&|$)", re.IGNORECASE)
"""An address that is about one record, and so may do something to it."""


class _Lead(NamedTuple):
    distance: float
    label: str
    is_section: bool = False


@dataclass(frozen=True)
class Place:
    """A page that has been read."""

    label: str
    """Of the link that led to it."""
    sketch: Sketch

    @property
    def address(self) -> str:
        return page_of(self.sketch.address)

    @property
    def is_record(self) -> bool:
        return _has_number_of(self.sketch.title, self.address)

    @cached_property
    def names(self) -> list[str]:
        sketch = self.sketch
        return [*filter(None, [self.label, *sketch.headings, sketch.title, words_of_address(sketch.address)])]

    @cached_property
    def words(self) -> list[str]:
        return [term for text in self.sketch.texts for term in terms(text)]


class Survey:
    def __init__(self, actor: Actor, goal: Goal) -> None:
        """It starts from the open page."""
        self._actor, self._goal = actor, goal
        self._request = actor.plain(actor.request)
        self._leads: dict[str, _Lead] = {}
        self._followed: set[str] = set()
        self._seconds = 0.0
        self.places: list[Place] = []
        self._add(Place("", sketch_open_page(actor.page)), 0.0)

    @property
    def is_blind(self) -> bool:
        """The site draws its pages by script, so their markup says nothing."""
        return not any(place.sketch.links for place in self.places[1:])

    def has_requested_link(self) -> bool:
        """On the open page, apart from those that name what is sought."""
        links = filter(_is_plain, self.places[0].sketch.links)
        return any(self._is_requested(link) and not self._names_goal(link) for link in links)

    def read_near(self) -> None:
        while self.read_on(NEAR):
            pass

    def read_on(self, farthest: float = float("inf")) -> bool:
        """False if there is no page left within that distance, or no time."""
        labels = {terms(place.label) for place in self.places}
        distances = {
            address: lead.distance
            + REPEAT * (lead.is_section and lead.distance > NEAR and terms(uncounted(lead.label)) in labels)
            for address, lead in self._leads.items()
            if address not in self._followed
        }
        nearest = sorted((at for at in distances if distances[at] <= farthest), key=distances.__getitem__)[:AT_ONCE]
        if not nearest or len(self._followed) >= MOST_PAGES or self._seconds > LONGEST:
            return False
        known, started = self._actor.sketches, time.monotonic()
        if unread := [address for address in nearest if address not in known]:
            known.update(zip(unread, fetch_sketches(self._actor.page, unread), strict=True))
        self._seconds += time.monotonic() - started
        self._followed.update(nearest)
        for address in nearest:
            sketch = known[address]
            if sketch and all(_identity(sketch) != _identity(place.sketch) for place in self.places):
                self._add(Place(uncounted(self._leads[address].label), sketch), distances[address])
        return True

    def _add(self, place: Place, distance: float) -> None:
        self.places.append(place)
        self._followed.add(place.address)
        for address, lead in self._leads_from(place, distance):
            self._leads[address] = min(lead, self._leads.get(address, lead), key=lambda one: one.distance)

    def _leads_from(self, place: Place, distance: float) -> Iterator[tuple[str, _Lead]]:
        """Only links that are taken to show a page: a command that a plain link gives cannot be held back."""
        links = {link for link in place.sketch.links if _is_plain(link)}
        aims = Counter(aim for aim, _ in {(_aim(link), link.address) for link in links})
        own_numbers = set(numbers_in(place.address))
        for link in (link for link in place.sketch.links if link in links and aims[_aim(link)] < 2):
            is_numbered = bool(_NUMBERED.search(link.address))
            is_in_address = terms(link.label)[0] in terms(link.address)
            is_command = is_numbered and (is_in_address or not own_numbers.isdisjoint(numbers_in(link.address)))
            address = page_of(link.address)
            if self._names_goal(link):
                yield address, _Lead(distance + SHORT_STEP, link.label)
            elif self._is_requested(link) and not is_command:
                yield address, _Lead(SHORT_STEP, link.label)
            elif not is_numbered and self._is_section(link):
                step = SHORT_STEP if holds_phrase(terms(link.label), terms(self._goal.kind)) else STEP
                yield address, _Lead(distance + step, link.label, is_section=True)

    def _names_goal(self, link: Link) -> bool:
        """Its kind or, for a form, anything new. "Add" may be a command, as it is for a basket."""
        said, kind = terms(uncounted(link.label)), terms(self._goal.kind)
        is_numbered = bool(_NUMBERED.search(link.address))
        if link.place == "row" or len(said) > len(kind) + 2 or _has_number_of(link.label, link.address):
            return False
        if said[0] in MAKING_TERMS:
            return self._goal.seeks == "form" and (said[0] != "add" or (said[1:] in ((), kind) and not is_numbered))
        return bool(kind) and (said == kind or (said[1:] == kind and not is_numbered))

    def _is_requested(self, link: Link) -> bool:
        """Such as the project that the request is about."""
        names = (part for part in (link.label, *parts_of(link.label)[-1:]) if any(map(str.isalpha, part)))
        is_deed = terms(link.label)[0] in self._actor.deeds
        split = spoken if _NUMBERED.search(link.address) else terms  # "Approve" is not what "approved" asks about.
        return not is_deed and any(holds_phrase(split(self._request), split(name)) for name in names)

    def _is_section(self, link: Link) -> bool:
        is_menu_item = link.place == "menu" and len(link.label.split()) <= LONGEST_MENU_ITEM
        return is_menu_item or (self._goal.seeks == "answer" and link.place != "row")


def _aim(link: Link) -> tuple[str, str]:
    """It is the same for a command that each of several records has."""
    return link.label, "" if link.place == "row" else address_shape(link.address)


def _has_number_of(text: str, address: str) -> bool:
    return not set(re.findall(r"\d+", text)).isdisjoint(numbers_in(address)[-1:])


def _identity(sketch: Sketch) -> tuple[object, ...]:
    """A list in another order, or reached by another link, is the same page."""
    return sketch.address.partition("?")[0], sketch.title, sketch.headings, sketch.fields, sketch.columns


def _is_plain(link: Link) -> bool:
    risks = {risk_in(link.label), *{risk_in(" ".join(spoken(link.address.split("/", 3)[-1])))} - {"send"}} - {None}
    is_risky = bool(risks - {"pay"} if link.place == "menu" else risks)  # A menu's "Purchase orders" buys nothing.
    is_page = "#" not in page_of(link.address) and is_plain_page(link.address) and not SIGNED.search(link.address)
    return bool(terms(uncounted(link.label))) and any(map(str.isalpha, link.label)) and is_page and not is_risky
