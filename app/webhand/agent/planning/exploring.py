"""Other ways on, when the open page offers nothing that the request names."""

import re
from collections.abc import Iterator, Sequence

from webhand.agent.moves import Move
from webhand.agent.objective.checklist import Checklist
from webhand.agent.objective.requests import Request, places_of
from webhand.agent.objective.verbs import KNOWN
from webhand.agent.planning.clicks import Click, Clicks, click_key
from webhand.agent.view import View, is_shown, leads_away
from webhand.core import actions
from webhand.core.actions import Action
from webhand.core.observations import Element
from webhand.core.sites import site_of
from webhand.core.steps import Reasoning
from webhand.core.wording import in_words
from webhand.engine.grounding import PAGER_EVIDENCE
from webhand.engine.python_engine.asking import superlative_in
from webhand.engine.python_engine.reading import ASKING
from webhand.engine.trust.risks import risk_of
from webhand.retrieval.candidates import Candidate, Kind
from webhand.retrieval.pager import Way, pager_scores
from webhand.retrieval.words import holds_phrase, spoken

MOST_PAGES = 4
"""Pages to open on a hunch, for one request."""
PROMISING = 0.9
WORTH_A_LOOK = 0.0
MOST_SEARCH_WORDS = 3
# Where a site keeps what it has no better place for.
GENERAL_PAGES = re.compile(r"\b(about|faq|help|contact|info\w*|questions|settings|account|sitemap|menu|more)\b", re.I)
FILES = re.compile(r"\.(pdf|zip|gz|csv|xlsx?|docx?|png|jpe?g|rss|atom)$", re.IGNORECASE)


class Explorer:
    def __init__(self, checklist: Checklist, clicks: Clicks) -> None:
        self._checklist, self._clicks = checklist, clicks
        self._frontier: dict[tuple[Request, str], Click] = {}
        """Links seen on earlier pages, to come back to from a dead end."""
        self._visited: set[tuple[Request, str]] = set()

    def moves(self, request: Request, view: View, advice: Sequence[str], reasoning: Reasoning) -> Iterator[Move]:
        """Best first. Some may have been tried."""
        self._visited.add((request, _page_of(view.observation.url)))
        ranking = [one for one in self._clicks.ranked(request, view, advice) if _is_harmless(one.candidate, view)]
        self._frontier |= {
            (request, one.candidate.element.href): one for one in ranking if leads_away(one.candidate.element)
        }
        ranking = [one for one in ranking if (request, _page_of(one.candidate.element.href)) not in self._visited]
        hunches = sum(
            move.purpose == "explore" and move.element is not None for move in self._checklist.made_for(request)
        )
        may_wander = hunches < MOST_PAGES
        named = [one for one in ranking if one.is_named]
        if may_wander and (best := self._clicks.best(request, named, PROMISING, reasoning)):
            yield self._follow(request, best, view)
        if request.owed or request.aim == "search":
            yield from self.search(request, view)
        if request.owed and request.aim != "ask":
            yield from self.turn_page(request, view, "next")
        if may_wander:
            yield from self._wander(request, view, ranking, reasoning)
        yield from self.search(request, view)

    def search(self, request: Request, view: View) -> Iterator[Move]:
        boxes = [one for one in view.candidates if one.kind is Kind.FIELD and one.is_search and is_shown(one.element)]
        words, places = _search_words(request)
        if boxes and words:
            box = max(boxes, key=lambda one: one.element.description.region == "main")
            action = actions.Type(target=view.page.target(box.element), value=words, submit=True)
            is_all = request.verb == "search"
            uses = places if is_all else frozenset()
            yield Move(request, "explore", f'Search for "{words}"', (request, words), action, None, uses, is_all)

    def turn_page(self, request: Request, view: View, way: Way) -> Iterator[Move]:
        for link, evidence in pager_scores(way, view.candidates)[:1]:
            if evidence >= PAGER_EVIDENCE and is_shown(link.element) and not link.element.disabled:
                action = actions.Click(target=view.page.target(link.element))
                yield Move(request, "explore", f"Go to the {way} page", (request, way, view.fingerprint), action)

    def _wander(self, request: Request, view: View, here: Sequence[Click], reasoning: Reasoning) -> Iterator[Move]:
        earlier = [
            click
            for (owner, address), click in self._frontier.items()
            if owner is request and (request, _page_of(address)) not in self._visited
        ]
        untried = [one for one in (*here, *earlier) if click_key(request, one.candidate) not in self._checklist.tried]
        if untried and _appeal(best := max(untried, key=_appeal)) > WORTH_A_LOOK:
            reasoning.summary = "Nothing here settles it, and this is the likeliest place to look."
            yield self._follow(request, best, view)

    def _follow(self, request: Request, click: Click, view: View) -> Move:
        element = click.candidate.element
        is_here = any(other.key == element.key for other in view.observation.elements)
        action: Action = (
            actions.Click(target=view.page.target(element)) if is_here else actions.GoTo(value=element.href)
        )
        return Move(
            request, "explore", in_words(action), click_key(request, click.candidate), action, element, click.uses
        )


def text_to_click(request: Request, view: View) -> Element | None:
    """A row or label that shows no sign of being a control, but is what the request names."""
    for detail in request.owed:
        for element in view.page.find_text(detail.text)[:1]:
            described = element.description
            is_title = re.fullmatch(r"h[1-6]|p|title|legend|label", described.tag)
            is_short = len(described.name) < len(detail.text) + 40 and holds_phrase(
                spoken(described.name), spoken(detail.text)
            )
            if (
                described.role == "text"
                and is_shown(element)
                and is_short
                and not is_title
                and described.name not in request.text.replace(detail.text, "")
            ):
                return element
    return None


def _appeal(click: Click) -> float:
    return click.score + 0.6 * bool(GENERAL_PAGES.search(click.candidate.name))


def _is_harmless(candidate: Candidate, view: View) -> bool:
    """Looking around changes nothing, and stays on the site."""
    element = candidate.element
    if risk_of(element.description) or element.disabled:
        return False
    if leads_away(element):
        return site_of(element.href) == site_of(view.observation.url) and not FILES.search(element.href)
    return is_shown(element) and (element.description.role == "tab" or element.expanded is False)


def _page_of(address: str) -> str:
    return address.partition("#")[0]


def _search_words(request: Request) -> tuple[str, frozenset[int]]:
    if names := [one for one in request.owed if one.form in ("name", "quoted", "code")]:
        return names[0].text, names[0].places
    superlative = superlative_in(request.text)
    words = [
        word
        for word in request.open_words
        if word.term not in ASKING
        and word.said not in KNOWN
        and not (superlative and word.start == superlative.start())
    ]
    words = words if request.verb == "search" else words[:MOST_SEARCH_WORDS]
    return " ".join(request.text[word.start : word.end] for word in words), places_of(words)
