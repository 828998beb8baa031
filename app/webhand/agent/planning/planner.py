"""The next move for a request. Values go in before anything is pressed, and a form is sent last."""

import re
from collections.abc import Callable, Iterator, Sequence

from webhand.agent.moves import Move
from webhand.agent.objective.checklist import Checklist
from webhand.agent.objective.requests import Request, places_of
from webhand.agent.planning import sending
from webhand.agent.planning.clicks import Click, Clicks, click_key
from webhand.agent.planning.commands import Commands
from webhand.agent.planning.exploring import Explorer, text_to_click
from webhand.agent.planning.filling import Filler
from webhand.agent.planning.replying import reply_to
from webhand.agent.view import View, leads_away
from webhand.core import actions
from webhand.core.models import Embedder, LanguageModel
from webhand.core.steps import Reasoning
from webhand.core.values import Values
from webhand.core.wording import in_words
from webhand.engine.python_engine.asking import superlative_in
from webhand.engine.trust.risks import risk_of, says_nothing
from webhand.retrieval.candidates import Kind
from webhand.retrieval.words import naming_terms, terms

ENOUGH = 2.2
"""What a click must score to be made for its own sake, and not only to look around."""
CLICKING = ("click", "press", "hit", "tap", "push")
WELL_SUPPORTED = 1.3
JUST_FINISHES = re.compile(r"(submit|save|confirm|send|apply|finish|continue)\b( \w+){0,3}$", re.IGNORECASE)


class Planner:
    def __init__(
        self,
        checklist: Checklist,
        values: Values,
        commands: Commands,
        tips: Callable[[str], Sequence[str]],
        model: LanguageModel,
        embedder: Embedder,
    ) -> None:
        self._checklist, self._commands, self._tips = checklist, commands, tips
        self._filler = Filler(checklist, values, model, embedder)
        self._clicks = Clicks(checklist, model, embedder)
        self._explorer = Explorer(checklist, self._clicks)

    def next_move(self, request: Request, view: View, reasoning: Reasoning) -> Move | None:
        """A move that the request itself calls for."""
        return self._first_untried(self._direct(request, view, reasoning))

    def another_way(self, request: Request, view: View, reasoning: Reasoning) -> Move | None:
        """For when there is none, and the request is not met."""
        return self._first_untried(self._indirect(request, view, reasoning))

    def can_skip(self, request: Request, view: View) -> bool:
        """Drop a request that only says how to get somewhere, when the next one can be done from here."""
        following = self._checklist.after(request)
        if following and request.aim == "point" and not request.details and request.verb not in CLICKING:
            request.state = "dropped" if self.next_move(following, view, Reasoning()) else "waiting"
        return request.state == "dropped"

    def _first_untried(self, moves: Iterator[Move]) -> Move | None:
        return next((move for move in moves if move.key not in self._checklist.tried), None)

    def _direct(self, request: Request, view: View, reasoning: Reasoning) -> Iterator[Move]:
        made = self._checklist.made_for(request)
        if request.concluded and not request.owed and (made[-1].purpose == "follow" or not view.observation.dialog):
            yield from self._confirming(request, made[-1], view)
            return
        if not made:
            yield from self._commands.outright(request, view)
        if view.observation.dialog:
            yield reply_to(view.observation.dialog, request, self._checklist)
        elif request.aim == "ask":
            yield from self._asking(request, view, reasoning)
        else:
            yield from self._acting(request, view, reasoning)

    def _acting(self, request: Request, view: View, reasoning: Reasoning) -> Iterator[Move]:
        checklist = self._checklist
        offers = self._filler.offers(request, view, reasoning)
        placed = frozenset().union(*(offer.claims for offer in offers if offer.cues or not offer.shown))
        if offers and not checklist.unsent and any(not one.places & placed for one in request.owed):
            # A name may be a link to the page with the right form, and no value for this one.
            leads = [one for one in self._ranking(request, view) if one.evidence["name is the detail"]]
            yield from (self._press(request, one, view) for one in leads[:1] if not one.uses & placed)
        yield from (self._filler.move(request, offer, view) for offer in offers)
        has_set = any(move.purpose == "set" for move in checklist.made_for(request))
        if checklist.unsent and (has_set or JUST_FINISHES.match(request.text)):
            if not request.owed and self._leaves_sending_to_the_next(request, view, reasoning):
                return
            if sends := list(self._sending(request, view)):
                yield from sends
                return
        if self._has_to_compare(request, view):
            yield Move(request, "read", f"Compare the items to {request.text}", (request, view.fingerprint))
        elif request.aim != "enter" or request.owed or not has_set:
            yield from self._pressing(request, view, reasoning)

    def _pressing(self, request: Request, view: View, reasoning: Reasoning) -> Iterator[Move]:
        ranking = [one for one in self._ranking(request, view) if one.is_named and not self._is_early(request, one)]
        if self._checklist.answer_to(request) and not self._has_reached_subject(request):
            ranking = [one for one in ranking if one.evidence["is the subject"]]
        if (
            request.verb not in ("drag", "hover", "scroll", "sort", "draw")
            or (ranking[:1]
            and ranking[0].evidence["does the deed"])
        ):
            if best := self._clicks.best(request, ranking, ENOUGH, reasoning):
                yield self._press(request, best, view)

    def _asking(self, request: Request, view: View, reasoning: Reasoning) -> Iterator[Move]:
        yield Move(request, "read", request.text, (request, view.fingerprint))
        note = self._checklist.answer_to(request)
        if note is None or note.support < WELL_SUPPORTED:
            links = [one for one in self._ranking(request, view) if leads_away(one.candidate.element)]
            named = [one for one in links if one.evidence["new words"] or one.evidence["detail in name"]]
            named = [one for one in named if not risk_of(one.candidate.element.description)]
            if best := self._clicks.best(request, named, ENOUGH, reasoning):
                yield self._press(request, best, view)

    def _indirect(self, request: Request, view: View, reasoning: Reasoning) -> Iterator[Move]:
        if request.aim != "ask" and self._checklist.answer_to(request):
            yield from self._explorer.turn_page(request, view, "previous")
            return
        if request.aim != "ask" and (element := text_to_click(request, view)):
            action = actions.Click(target=view.page.target(element))
            named = places_of(one for one in request.owed if one.text.casefold() in element.description.name.casefold())
            yield Move(request, "press", in_words(action), (request, element.description.name), action, element, named)
        if not self._checklist.made_for(request):
            yield from self._commands.by_meaning(request)
        # Leaving the page would lose what has been entered.
        if not self._checklist.unsent:
            yield from self._explorer.moves(request, view, self._advice(request, view), reasoning)

    def _sending(self, request: Request, view: View) -> Iterator[Move]:
        unsent = self._checklist.unsent
        if any(sending.HOLD_BACK.search(one.text) for one in self._checklist.requests):
            return
        key = (request, "send", tuple(move.key for move in self._checklist.made if move.purpose == "set"), view.heading)
        if button := self._sender(request, view):
            name, does_deed = button.candidate.name, button.evidence["does the deed"] == 1
            is_stage = bool(sending.ONLY_A_STAGE.match(name))
            on_the_way = is_stage or (bool(sending.ON_THE_WAY.match(name)) and request.aim == "do" and not does_deed)
            # A name that the page shows only says where we are. A value that has found no field holds the form back.
            if on_the_way or all(
                one.places <= button.uses or (one.form == "name" and view.page.find_text(one.text))
                for one in request.owed
            ):
                action = actions.Click(target=view.page.target(button.candidate.element))
                uses = button.uses | (frozenset() if on_the_way else places_of(request.owed))
                concludes = not on_the_way or (not is_stage and not request.open_words)
                yield Move(
                    request, "send", in_words(action), key, action, button.candidate.element, uses, concludes, True
                )
        elif (
            not request.owed
            and unsent[-1].description.role in ("textbox", "searchbox")
            and unsent[-1].description.tag == "input"
        ):
            press = actions.Press(keys=("Enter",), target=view.page.target(unsent[-1]))
            yield Move(request, "send", in_words(press), key, press, unsent[-1], concludes=True, essential=True)

    def _sender(self, request: Request, view: View) -> Click | None:
        buttons = sending.buttons_for(self._checklist.unsent, view)
        if len(buttons) == 1 and buttons[0].element.submits and not sending.BACKS_OUT.search(buttons[0].name):
            return next(iter(self._clicks.ranked(request, view, among=buttons)), None)
        return sending.sender_among(self._clicks.ranked(request, view, among=buttons))

    def _leaves_sending_to_the_next(self, request: Request, view: View, reasoning: Reasoning) -> bool:
        following = self._checklist.after(request)
        if following is None or following.aim == "ask":
            return False
        if request.aim == "enter" or request.corrects or JUST_FINISHES.match(following.text):
            return True
        forms = {element.form for element in self._checklist.unsent}
        offers = self._filler.offers(following, view, reasoning) if following.runs_on else []
        button = self._sender(following, view)
        names_button = button is not None and button.evidence["name said"] >= 0.5 and not following.details[1:]
        return names_button or any(offer.slot.element.form in forms for offer in offers)

    def _confirming(self, request: Request, last: Move, view: View) -> Iterator[Move]:
        """The deed may have led to a box or a page that asks for it once more."""
        if request.aim != "do" or last.purpose not in ("press", "send") or last.element is None:
            return
        new = [one for one in view.candidates if one.kind is Kind.BUTTON and view.is_new(one.element)]
        in_box = [
            one
            for one in new
            if one.element.description.region == "dialog" or (view.stayed and says_nothing(one.element.description))
        ]
        on_page = [one for one in new if one.element.submits] if leads_away(last.element) else []
        for click in self._clicks.ranked(request, view, among=in_box or on_page):
            agrees = bool(in_box) and says_nothing(click.candidate.element.description)
            if (agrees or click.evidence["does the deed"]) and not sending.BACKS_OUT.search(click.candidate.name):
                yield self._press(request, click, view, concludes=True)
                return

    def _press(self, request: Request, click: Click, view: View, *, concludes: bool | None = False) -> Move:
        element = click.candidate.element
        action = actions.Click(target=view.page.target(element))
        if request.aim == "do" and not concludes:
            is_opener = element.expanded is not None or click.evidence["detail in name"] or leads_away(element)
            concludes = True if click.evidence["does the deed"] == 1 else False if is_opener else None
        uses = click.uses | (
            places_of(request.telling_words)
            if click.evidence["is the subject"] and self._checklist.answer_to(request) and request.aim != "ask"
            else frozenset()
        )
        return Move(
            request, "press", in_words(action), click_key(request, click.candidate), action, element, uses, concludes
        )

    def _is_early(self, request: Request, click: Click) -> bool:
        """A press that cannot be taken back waits until the request's details have been seen to."""
        element = click.candidate.element
        is_final = risk_of(element.description) is not None or (
            element.submits and not sending.ONLY_A_STAGE.match(click.candidate.name)
        )
        return is_final and not leads_away(element) and any(not one.places <= click.uses for one in request.owed)

    def _has_to_compare(self, request: Request, view: View) -> bool:
        """Whether it asks for the cheapest, the newest or the like, and no control is called that."""
        superlative = superlative_in(request.text)
        if superlative is None or superlative.start() in request.used or self._checklist.answer_to(request):
            return False
        return not set(terms(superlative[0])) <= view.vocabulary

    def _has_reached_subject(self, request: Request) -> bool:
        return not request.open_words

    def _ranking(self, request: Request, view: View) -> list[Click]:
        return self._clicks.ranked(request, view, self._advice(request, view))

    def _advice(self, request: Request, view: View) -> list[str]:
        """The person's tips for this site that share a word with the request."""
        wanted = {word.term for word in request.telling_words}
        return [tip for tip in self._tips(view.observation.url) if wanted.intersection(naming_terms(tip))]
