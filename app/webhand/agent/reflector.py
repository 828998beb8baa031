"""The Reflector: from what was observed, whether a step worked and whether a request is met."""

import re

from webhand.agent.moves import Move
from webhand.agent.objective.checklist import Checklist
from webhand.agent.objective.requests import Request, places_of
from webhand.agent.view import View, leads_away
from webhand.core import actions
from webhand.core.models import LanguageModel
from webhand.core.steps import Step
from webhand.engine.hands.effect import NOT_ACCEPTED
from webhand.engine.hands.outcome import NO_CHANGE
from webhand.engine.prompts import load_prompt
from webhand.retrieval.words import holds_phrase, spoken, terms

SETTINGS = (actions.Type, actions.Choose, actions.Tick, actions.Upload)
ASKS_FOR_NOTHING = re.compile(r"\w+ (nothing|none)( of .*)?$", re.IGNORECASE)
MOSTLY = 0.6


class Reflector:
    def __init__(self, checklist: Checklist, model: LanguageModel) -> None:
        self._checklist, self._model = checklist, model

    def record(self, move: Move, step: Step) -> bool:
        """Take in a step's outcome. False if the run cannot go on after it."""
        checklist, request = self._checklist, move.request
        checklist.tried.add(move.key)
        checklist.refusal = step.message if step.message.startswith(NOT_ACCEPTED) else ""
        if not step.success:
            # A press that failed part-way may have been taken, and must not be followed by another like it.
            return bool(checklist.refusal) or not (move.essential or "may or may not" in step.message)
        checklist.made.append(move)
        request.used |= move.uses
        if isinstance(step.action, SETTINGS) and not getattr(step.action, "submit", False):
            checklist.unsent += [move.element] if move.element else []
        elif move.purpose == "send" or (move.element and (move.element.submits or leads_away(move.element))):
            checklist.unsent.clear()
        if move.purpose != "read":
            request.concluded = self._was_the_deed(move, step) if move.concludes is None else move.concludes
        return True

    def notice(self, view: View) -> None:
        """Take in the page as it now is."""
        checklist = self._checklist
        if view.observation.dialog:
            return
        now = {element.key: element for element in view.observation.elements}
        checklist.unsent[:] = [now[one.key] for one in checklist.unsent if one.key in now] or (
            checklist.unsent if view.stayed and checklist.made[-1:] and checklist.made[-1].purpose == "set" else []
        )
        heading, held = spoken(view.heading), [element.value.casefold() for element in checklist.unsent]
        for request in checklist.waiting[:1]:
            request.seen |= places_of(
                word
                for word in request.telling_words
                if word.term in terms(view.heading) and word.start not in places_of(request.details)
            )
            request.seen |= places_of(
                one
                for one in request.details
                if (one.form in ("name", "code")
                and holds_phrase(heading, spoken(one.text)))
                or (one.form == "quoted"
                and request.aim != "do"
                and holds_phrase(heading, spoken(one.text)))
            )
            # A field may have completed what was typed into it.
            request.seen |= places_of(
                one
                for one in request.owed
                if one.form != "number" and any(one.text.casefold() in value for value in held)
            )

    def is_met(self, request: Request, view: View) -> bool:
        """Asked only when the Planner has no more moves that the request calls for."""
        checklist = self._checklist
        made = [move for move in checklist.made_for(request) if move.purpose != "read"]
        if request.aim == "ask":
            note = checklist.answer_to(request)
            return note is not None and note.support >= 0.9
        if request.owed or checklist.refusal:
            return False
        if request.concluded or ASKS_FOR_NOTHING.match(request.text):
            return True
        if made and made[-1].purpose == "set":
            return True  # its form is left to the next request, or has no button
        if request.aim == "do":
            return False
        if checklist.answer_to(request):
            return True
        wanted = [word for word in request.telling_words if word.said != request.verb]
        reached = (
            (bool(made)
            and made[-1].purpose != "send")
            or (not request.open_words
            and bool(wanted)
            and request.aim == "point"
            and request.verb not in ("click", "press"))
        )
        return reached and len(request.open_words) <= (1 - MOSTLY) * len(wanted)

    def _was_the_deed(self, move: Move, step: Step) -> bool:
        """For a button that is not called by the request's verb."""
        if step.message == NO_CHANGE or move.element is None or move.request.owed:
            return False
        text = f"{move.request.brief()}\nPressed: {move.element.description.label}"
        scores = self._model.choose(load_prompt("reflect"), text, ("done", "started"))
        step.reasoning.exchanges.append(scores.exchange)
        return scores.best == 0
