"""Clicks that a request calls for, other than sending a form that has been filled in."""

import re
from collections.abc import Iterator, Sequence

from webhand.agent.moves import Move
from webhand.agent.objective.checklist import Checklist
from webhand.agent.objective.requests import Request, places_of
from webhand.agent.objective.verbs import CLICKING, TYPING
from webhand.agent.planning import sending
from webhand.agent.planning.clicks import Click, Clicks, click_key
from webhand.agent.planning.offers import Offer
from webhand.agent.view import View, is_shown, leads_away
from webhand.core import actions
from webhand.core.observations import Element
from webhand.core.steps import Reasoning
from webhand.engine.trust.risks import risk_of, says_nothing
from webhand.engine.understanding.page_commands import COUNTING
from webhand.retrieval.candidates import Kind
from webhand.retrieval.words import holds_phrase, spoken

ENOUGH = 2.2
"""What a click must score to be made for its own sake, and not only to look around."""
AGREES = re.compile(r"\W*(yes|ok(ay)?|confirm|proceed|go ahead)\b", re.IGNORECASE)
LONGEST_ROW = 60


class Presser:
    """Each method yields one move, or none."""

    def __init__(self, checklist: Checklist, clicks: Clicks) -> None:
        self._checklist, self._clicks = checklist, clicks

    def best(self, request: Request, view: View, reasoning: Reasoning) -> Iterator[Move]:
        ranking = [one for one in self._clicks.ranked(request, view) if one.is_named and not _is_early(request, one)]
        if self._checklist.is_seeking_subject(request):
            ranking = [one for one in ranking if one.evidence["is the subject"]]
        if click := self._clicks.best(request, ranking, ENOUGH, reasoning):
            yield self._press(request, click, view)

    def named_link(self, request: Request, view: View, reasoning: Reasoning) -> Iterator[Move]:
        """For a question, which presses nothing that could change the site."""
        links = [one for one in self._clicks.ranked(request, view) if view.is_harmless(one.element)]
        named = [one for one in links if one.evidence["new words"] or one.evidence["detail in name"]]
        if click := self._clicks.best(request, named, ENOUGH, reasoning):
            yield self._press(request, click, view)

    def to_a_better_form(self, request: Request, offers: Sequence[Offer], view: View) -> Iterator[Move]:
        """A value that would fit a field here may name a link, or be meant for the form behind one."""
        placed = frozenset().union(*(offer.claims for offer in offers if offer.cues or not offer.shown))
        own = sending.buttons_for([offer.slot.element for offer in offers], view)
        is_for_something_else = request.aim == "do" and not any(sending.could_do(one, request) for one in own)
        if not is_for_something_else and all(detail.places & placed for detail in request.owed):
            return
        for click in self._clicks.ranked(request, view):
            is_the_value = click.evidence["name is the detail"] and not click.uses & placed
            leads_on = click.evidence["does the deed"] or click.evidence["is the subject"]
            does_it = leads_on and click.score >= ENOUGH and not _is_early(request, click)
            if (is_the_value and leads_away(click.element)) or (is_for_something_else and does_it):
                yield self._press(request, click, view)
                return

    def confirmation(self, request: Request, last: Move, view: View) -> Iterator[Move]:
        """The deed may have led to a box or a page that asks for it once more."""
        if request.aim != "do" or last.purpose not in ("press", "send") or last.element is None:
            return
        new = [one for one in view.candidates if one.kind is Kind.BUTTON and view.is_new(one.element)]
        in_box = [one for one in new if view.stayed and _asks_for_an_answer(one.element)]
        on_page = [one for one in new if one.element.submits and leads_away(last.element)]
        for click in self._clicks.ranked(request, view, among=in_box or on_page):
            name = click.candidate.name
            backs_out = sending.BACKS_OUT.search(name) and (click.evidence["does the deed"] < 1 or " " not in name)
            if (in_box and AGREES.match(name)) or (click.evidence["does the deed"] and not backs_out):
                action = actions.Click(target=view.page.target(click.element))
                key = click_key(request, click.candidate)
                yield Move(request, "press", key, action, click.element, concludes=True, essential=True)
                return

    def plain_text(self, request: Request, view: View) -> Iterator[Move]:
        """A row that shows no sign of being a control, but is what the request names."""
        for detail in [] if request.verb in TYPING else request.owed:
            rows = [one for one in view.passages if holds_phrase(spoken(one.text), spoken(detail.text))]
            if rows and all(len(row.text) <= len(detail.text) + LONGEST_ROW for row in rows):
                for element in filter(_could_be_a_row, view.page.find_text(detail.text)[:1]):
                    action = actions.Click(target=view.page.target(element))
                    yield Move(request, "press", (request, detail), action, element, uses=detail.places)

    def _press(self, request: Request, click: Click, view: View) -> Move:
        element, uses = click.element, click.uses
        concludes: bool | None = request.verb in CLICKING and bool(click.evidence["name is the detail"])
        if request.aim == "do":
            opens = element.expanded is not None or click.evidence["detail in name"] or leads_away(element)
            concludes = True if click.evidence["does the deed"] == 1 else False if opens else None
        if click.evidence["is the subject"] and self._checklist.is_seeking_subject(request):
            uses |= places_of(
                word for word in request.open_words if not word.said.isdigit() and word.said not in COUNTING
            )
        action = actions.Click(target=view.page.target(element))
        key = click_key(request, click.candidate)
        return Move(request, "press", key, action, element, uses=uses, concludes=concludes)


def _is_early(request: Request, click: Click) -> bool:
    """A press that cannot be taken back waits until the request's details have been seen to."""
    element = click.element
    sends = element.submits and not sending.ONLY_A_STAGE.match(click.candidate.name)
    is_final = (sends or risk_of(element.description) is not None) and not leads_away(element)
    return is_final and any(not detail.places <= click.uses for detail in request.owed)


def _asks_for_an_answer(button: Element) -> bool:
    return button.description.region == "dialog" or says_nothing(button.description)


def _could_be_a_row(element: Element) -> bool:
    described = element.description
    is_prose = re.fullmatch(r"h[1-6]|p|title|legend|label", described.tag)
    return described.role == "text" and is_shown(element) and not is_prose
