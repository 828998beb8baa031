"""Getting to a page of the site, by its map or else by a short look round that only reads."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit

from webhand.agent.actor import Actor, Doing
from webhand.agent.view import View, in_frame, label_of, leads_away, page_of
from webhand.core.actions import GoTo
from webhand.core.observations import Element
from webhand.core.values import spell
from webhand.storage.site_maps import change_map, load_map
from webhand.text.matching import holds_phrase
from webhand.text.words import spoken, terms

T = TypeVar("T")
LONGEST_MENU_ITEM = 5
"""In words. A link with more is a record or an article."""
MOST_PARAMETERS = 8
"""An address with more is some part of a list, filtered and sorted for another purpose."""
LEFT_BEHIND = 0.05
"""Taken from the score of a link on an earlier page."""
_ALONE_IN_ITEM = re.compile(r"/li\[\d+]/a\[1]$")
_RECORD = re.compile(r"(.+)/\d+")
IN_MENU = 0.3
MOST_MEANING = 0.5
"""A link that only shares a word with the goal must not crowd out the site's sections."""


@dataclass(frozen=True, slots=True)
class Goal:
    purpose: str
    """What the model is told is wanted, and the page's name in the site's map."""
    wordings: Sequence[str]
    """What a link to it might say, likeliest first. With none, the site's sections are tried in their order."""
    is_question: bool = False
    """Any page may answer it, and none is worth a place in the map."""
    most_pages: int = 7
    verbs: Sequence[str] = ()
    """Words that end such a page's address on many sites, whatever their language, or are all of its button."""


class _Way(NamedTuple):
    element: Element
    seen_at: str
    is_new: bool = True
    """No earlier page had it, so it is not in the menu of the whole site."""


def explore(actor: Actor, goal: Goal, arrive: Callable[[View], Doing[T | None]]) -> Doing[T | None]:
    """What `arrive` makes of the first page that it accepts, starting with the open one.

    While a record is open, the look round keeps to that record's own pages if it has any, and the map is not used.
    """
    within = actor.focus.address if actor.focus else ""
    start = urlsplit(actor.home).path.strip("/")
    place = f"{goal.purpose}, from /{start}" if start else goal.purpose  # Another part of the site has other lists.
    known = None if within else actor.memo.places.get(place) or load_map(actor.home).places.get(place)
    ways: dict[str, _Way] = {}
    tried: set[str] = set()
    for count in range(goal.most_pages + 1):
        view = actor.look_when_loaded()
        if view.observation.dialog:
            actor.stepper.executor.dismiss_dialogs()
            view = actor.look()
        tried.add(view.address)
        here = {name: way._replace(is_new=name not in ways) for name, way in _ways_from(view, goal).items()}
        ways = {name: way for name, way in ways.items() if leads_away(way.element)} | here
        if (found := (yield from arrive(view))) is not None:
            if goal.wordings and not goal.is_question and count and not within:
                _remember(actor, place, view.address)
            return found
        if known and known not in tried:
            tried.add(known)
            yield from actor.attempt(GoTo(value=spell(known)))
            continue
        if known and count == 1:
            actor.memo.places.pop(place, None)
            change_map(actor.home, lambda site: site.with_place(place, None))
        if not within and count < goal.most_pages and (above := _above_records(view, goal)) and above not in tried:
            tried.add(above)
            yield from actor.attempt(GoTo(value=spell(above)))
            continue
        own = {name: way for name, way in ways.items() if within and name.startswith(within)}
        is_scoped = any(leads_away(way.element) and name != within for name, way in own.items())
        untried = {name: way for name, way in (own if is_scoped else ways).items() if name not in tried}
        if count == goal.most_pages or (name := _likeliest(actor, goal, untried, view)) is None:
            break
        tried.add(name)
        if actor.page.element(ways[name].element.key):
            yield from actor.open(ways[name].element)
        elif leads_away(ways[name].element):
            yield from actor.attempt(GoTo(value=spell(ways[name].element.href)))
    return None


def _remember(actor: Actor, purpose: str, address: str) -> None:
    if actor.values.mask(address) == address:
        actor.memo.places[purpose] = address
        change_map(actor.home, lambda site: site.with_place(purpose, address))


def _above_records(view: View, goal: Goal) -> str:
    """Links that name the kind and end in a number, as `/jobs/12` does, show where its list is."""
    kind = terms(goal.wordings[-1]) if goal.wordings and not goal.is_question else ()
    links = (
        one.element for one in view.shown if holds_phrase(terms(f"{one.name} {one.element.description.row}"), kind)
    )
    found = Counter(record[1] for link in links if (record := _RECORD.fullmatch(link.href)) and view.is_harmless(link))
    return next((address for address, _ in found.most_common(1)), "")


def _ways_from(view: View, goal: Goal) -> dict[str, _Way]:
    """By destination. A button counts if it opens a menu or a tab, or if it says what is wanted."""
    ways: dict[str, _Way] = {}
    for element in filter(view.is_harmless, view.buttons):
        label, described = label_of(element), element.description
        is_named = _place_among(label, [*goal.wordings, *goal.verbs]) is not None
        is_menu_item = len(label.split()) <= LONGEST_MENU_ITEM and described.region != "footer"
        is_menu_item &= not _RECORD.fullmatch(element.href) and element.href.count("&") < MOST_PARAMETERS
        if leads_away(element) and any(map(str.isalpha, label)) and (is_named or is_menu_item or goal.is_question):
            name = page_of(element.href)
            ways[name] = _Way(element, view.address) if is_named or name not in ways else ways[name]
        elif (not leads_away(element) and element.expanded is None and (is_named or described.role == "tab")) or (
            element.expanded is False and not in_frame(element) and not element.form
        ):
            ways.setdefault(f"{view.address} {label}", _Way(element, view.address))
    return ways


def _likeliest(actor: Actor, goal: Goal, ways: dict[str, _Way], view: View) -> str | None:
    """By a tip, by the very words, or else by the model's choice among those that mean most."""
    if not ways:
        return None
    names, labels = list(ways), [label_of(way.element) for way in ways.values()]
    if (tipped := _by_tips(actor, goal, labels, view)) is not None:
        return names[tipped]
    is_behind = [way.seen_at != view.address for way in ways.values()]
    places = ((is_behind[at], _place_among(label, goal.wordings), at) for at, label in enumerate(labels))
    if named := [(behind, place, at) for behind, place, at in places if place is not None]:
        return names[min(named)[2]]
    for name, way in ways.items():
        is_at_hand = way.seen_at == view.address and way.element.visibility != "hidden" and not in_frame(way.element)
        ending = spoken(way.element.href.rpartition("/")[2] if leads_away(way.element) else label_of(way.element))
        if is_at_hand and not set(goal.verbs).isdisjoint(ending[:3]):
            return name
    in_menu = [_is_in_menu(way.element) for way in ways.values()]
    if not goal.wordings:
        return next(compress(names, in_menu), None)
    meanings = zip(actor.matcher.scores(goal.wordings[-1:], labels), in_menu, is_behind, strict=True)
    scores = [min(meaning, MOST_MEANING) + IN_MENU * menu - LEFT_BEHIND * behind for meaning, menu, behind in meanings]
    is_likely = [goal.is_question or score >= IN_MENU - 2 * LEFT_BEHIND for score in scores]
    is_deeper = [
        likely and way.is_new and not behind
        for likely, way, behind in zip(is_likely, ways.values(), is_behind, strict=True)
    ]
    is_offered = next(filter(any, (is_likely if goal.is_question else is_deeper, is_likely)), [True] * len(labels))
    offered = [label * flag for label, flag in zip(labels, is_offered, strict=True)]
    index = actor.matcher.ask("control", goal.purpose, offered, scores=scores, doubt=-math.inf)
    return names[scores.index(max(scores)) if index is None else index]


def _place_among(label: str, wordings: Sequence[str]) -> int | None:
    """Which wording the label is, but for a count such as the 3 of "Issues 3"."""
    said = tuple(term for term in terms(label) if not term.isdigit())
    return next((place for place, wording in enumerate(wordings) if terms(wording) in (said, terms(label))), None)


def _is_in_menu(element: Element) -> bool:
    is_listed = bool(_ALONE_IN_ITEM.search(element.xpath)) and not element.description.row
    is_marked = in_frame(element) or element.description.role in ("menuitem", "tab")
    return element.visibility != "hidden" and (is_marked or is_listed)


def _by_tips(actor: Actor, goal: Goal, labels: Sequence[str], view: View) -> int | None:
    """A link that the person names in a tip about the goal."""
    wanted = set(terms(goal.purpose))
    tips = [words for tip in actor.briefing.tips(view.address) if wanted.intersection(words := terms(tip))]
    named = (index for index, label in enumerate(labels) if any(holds_phrase(tip, terms(label)) for tip in tips))
    return next(named, None)
