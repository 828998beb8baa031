"""The links and buttons that lead on from a page, and which of them is likeliest to reach a goal."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from webhand.agent.actor import Actor
from webhand.agent.view import View, in_frame, label_of, leads_away, page_of
from webhand.core.observations import Element
from webhand.text.matching import holds_phrase
from webhand.text.words import spoken, terms

MAKING = ("new", "create", "add")
"""In the address or heading of a form for a new record, on many sites whatever their language."""
MAKING_TERMS = terms(" ".join(MAKING))
LONGEST_MENU_ITEM = 5
"""In words. A link with more is a record or an article."""
MOST_PARAMETERS = 8
"""An address with more is some part of a list, filtered and sorted for another purpose."""
IN_MENU, DEEPER, LEFT_BEHIND = 0.3, 0.1, 0.05
"""Added to the score of a link in a menu, and of one that only this page has. Taken from one on an earlier page."""
MOST_MEANING = 0.5
"""A link that only shares a word with the goal must not crowd out the site's sections."""
NOT_DEEPER = -1.0
"""The evidence below which this page's own links are passed over."""
RECORD = re.compile(r"(.+)/\d+")
_ALONE_IN_ITEM = re.compile(r"/li\[\d+]/a\[1]$")
SIGNED = re.compile(r"[?&;]([^=&]*(token|nonce|csrf|sess)[^=&]*|sid)=", re.IGNORECASE)
"""An address with such a parameter may do something, and is not to be kept."""


@dataclass(frozen=True, slots=True)
class Goal:
    purpose: str
    """What the model is told is wanted, and the page's name in the site's map."""
    wordings: Sequence[str]
    """What a link to it might say, likeliest first. With none, the site's sections are tried in their order."""
    seeks: Literal["page", "record", "list", "form", "setting", "answer"] = "page"
    most_pages: int = 7
    fields: Sequence[str] = ()
    """The plan's words for the list's columns, or for the form's fields."""
    name: str = ""
    """Of the record."""

    @property
    def kind(self) -> str:
        return self.wordings[-1] if self.wordings else ""

    @property
    def verbs(self) -> Sequence[str]:
        """Words that end such a page's address, or are all of its button."""
        return MAKING if self.seeks == "form" else ("list",) if self.seeks in ("list", "record") else ()


class Way(NamedTuple):
    element: Element
    seen_at: str
    is_new: bool = True
    """No earlier page had it, so it is not in the menu of the whole site."""


def ways_from(view: View, goal: Goal) -> dict[str, Way]:
    """By destination. A button counts if it opens a menu or a tab, or if it says what is wanted."""
    own_path = view.address.partition("?")[0]
    is_whole_site = _serves_every_link(view, own_path)
    listed_at = own_path if view.is_table and not is_whole_site else ""
    ways: dict[str, Way] = {}
    shapes = Counter(map(address_shape, {one.href for one in view.buttons}))
    for element in filter(view.is_harmless, view.buttons):
        label, described = label_of(element), element.description
        is_named = _place_among(label, [*goal.wordings, *goal.verbs]) is not None
        is_record = RECORD.fullmatch(element.href) or (described.row and shapes[address_shape(element.href)] > 1)
        is_menu_item = len(label.split()) <= LONGEST_MENU_ITEM and described.region != "footer"
        is_menu_item &= not is_record and element.href.count("&") < MOST_PARAMETERS
        if leads_away(element):
            is_wanted = goal.seeks == "answer" or (
                (is_named or is_menu_item) and not _is_beside(element, view, goal, listed_at)
            )
            if is_wanted and any(map(str.isalpha, label)) and (is_named or not SIGNED.search(element.href)):
                name = page_of(element.href)
                ways[name] = Way(element, view.address) if is_named or name not in ways else ways[name]
        elif (element.expanded is None and (is_named or described.role == "tab")) or (
            element.expanded is False and not in_frame(element) and not element.form
        ):
            ways.setdefault(f"{view.address} {label}", Way(element, view.address))
    whole = {name for name in ways if "?" not in name} if goal.seeks != "page" else set()
    whole -= {own_path} if is_whole_site else set()
    return {name: way for name, way in ways.items() if name in whole or _is_own_page(name, way, whole, goal)}


def named_way(actor: Actor, goal: Goal, ways: dict[str, Way], view: View) -> str | None:
    """By a tip, or by the very words."""
    names, labels = list(ways), [label_of(way.element) for way in ways.values()]
    if (tipped := _by_tips(actor, goal, labels, view)) is not None:
        return names[tipped]
    is_behind = [way.seen_at != view.address for way in ways.values()]
    places = ((is_behind[at], _place_among(label, goal.wordings), at) for at, label in enumerate(labels))
    if named := [(behind, place, at) for behind, place, at in places if place is not None]:
        return names[min(named)[2]]
    at_hand = [name for name, way in ways.items() if way.seen_at == view.address and _ends_in_verb(way.element, goal)]
    return next((name for name in at_hand if _mentions(ways[name].element, goal)), next(iter(at_hand), None))


def likeliest_way(actor: Actor, goal: Goal, ways: dict[str, Way], view: View, *, may_ask: bool) -> str:
    """By the model's choice among those that mean most."""
    names, labels = list(ways), [label_of(way.element) for way in ways.values()]
    is_behind = [way.seen_at != view.address for way in ways.values()]
    is_deeper = [way.is_new and not behind for way, behind in zip(ways.values(), is_behind, strict=True)]
    meanings = actor.matcher.scores(goal.wordings[-1:], labels) if goal.wordings else [0.0] * len(labels)
    in_menu = [_is_in_menu(way.element) or not way.is_new for way in ways.values()]
    scores = [
        min(meaning, MOST_MEANING) + IN_MENU * menu + DEEPER * deeper - LEFT_BEHIND * behind
        for meaning, menu, deeper, behind in zip(meanings, in_menu, is_deeper, is_behind, strict=True)
    ]
    index = None
    if goal.wordings and may_ask:
        if goal.seeks != "answer" and not all(is_deeper):
            deeper = [label * flag for label, flag in zip(labels, is_deeper, strict=True)]
            index = actor.matcher.ask("control", goal.purpose, deeper, scores=scores, doubt=NOT_DEEPER)
        if index is None:
            index = actor.matcher.ask("control", goal.purpose, labels, scores=scores, doubt=-math.inf)
    return names[scores.index(max(scores)) if index is None else index]


def address_shape(address: str) -> str:
    return re.sub(r"\d+", "0", address)


def numbers_in(address: str) -> list[str]:
    """Without those of its host and port."""
    return re.findall(r"\d+", address.split("/", 3)[-1])


def _serves_every_link(view: View, path: str) -> bool:
    """Some sites have one address, and name their pages in its query."""
    paths = {one.href.partition("?")[0] for one in view.buttons if leads_away(one) and view.is_harmless(one)}
    return len(paths - {path}) <= 1


def _is_beside(link: Element, view: View, goal: Goal, listed_at: str) -> bool:
    """A form is no list, and the same list in another order is no other page."""
    if goal.seeks not in ("list", "record", "form") or _place_among(label_of(link), goal.wordings) is not None:
        return False
    makes = not set(MAKING).isdisjoint([*spoken(label_of(link))[:1], *_ending(link)])
    sorts = view.is_table and label_of(link) in view.lists[0].headings
    is_same_list = sorts or (bool(listed_at) and link.href.startswith(f"{listed_at}?") and not makes)
    return is_same_list or (makes and goal.seeks != "form")


def _is_own_page(address: str, way: Way, whole: set[str], goal: Goal) -> bool:
    """Not if it is a filtered part of another page that is linked whole."""
    is_named = _place_among(label_of(way.element), goal.wordings) is not None
    is_named |= goal.seeks == "form" and _ends_in_verb(way.element, goal)
    return address.partition("?")[0] not in whole or is_named


def _ending(element: Element) -> Sequence[str]:
    return spoken(element.href.rstrip("/").rpartition("/")[2] if leads_away(element) else label_of(element))[:4]


def _ends_in_verb(element: Element, goal: Goal) -> bool:
    is_at_hand = element.visibility != "hidden" and not in_frame(element)
    return is_at_hand and not set(goal.verbs).isdisjoint(_ending(element))


def _mentions(element: Element, goal: Goal) -> bool:
    words = terms(f"{label_of(element)} {element.description.row} {element.href}")
    return any(holds_phrase(words, terms(wording)) for wording in goal.wordings[-1:])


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
