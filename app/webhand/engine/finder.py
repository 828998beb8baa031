"""From a clause to an action on the live page: waiting, searching further, and asking when in doubt."""

import re
import time

from webhand.core import actions
from webhand.core.actions import Action
from webhand.core.control import Person
from webhand.core.errors import StepError
from webhand.core.observations import Element, Observation
from webhand.core.steps import Reasoning
from webhand.engine.grounding import Grounding, describe
from webhand.engine.stepper import Stepper
from webhand.engine.understanding.commands import plain, readings
from webhand.engine.understanding.intents import Intent
from webhand.engine.understanding.interpreter import Interpreter, Reading
from webhand.engine.understanding.quotes import quotations, unquoted
from webhand.retrieval.candidates import Candidate, Kind, Recent
from webhand.retrieval.query import LITERAL, Query
from webhand.retrieval.retriever import Match
from webhand.retrieval.words import spoken

PATIENCE = 5.0
"""Seconds to give a page to produce an element that is not there yet."""
POLL = 0.25
MOST_CHOICES = 9


class Finder:
    def __init__(self, stepper: Stepper, interpreter: Interpreter, person: Person) -> None:
        self._page = stepper.page
        self._hands = stepper.hands
        self._interpreter = interpreter
        self._person = person
        self._recent = Recent()

    def action(self, clause: str, observation: Observation, reasoning: Reasoning) -> Action:
        """Raises `StepError`, with nothing touched, when the page holds nothing that fits."""
        if action := self._interpreter.untargeted(clause, observation, reasoning):
            return action
        reading = self._read(clause, observation, reasoning)
        match = self._one_of(reading, clause)
        if match.candidate.action:
            return match.candidate.action
        element = match.candidate.element
        intent = self._interpreter.complete(reading.intent, match, reasoning)
        self._recent.add(element)
        target = self._page.target(element)
        if intent.verb == "drag" and element.description.role != "slider":
            destination = f'hover over "{intent.value}"'
            place = self._one_of(self._read(destination, observation, Reasoning()), str(intent.value))
            return actions.Drag(target=target, to=self._page.target(place.candidate.element))
        return intent.action(target)

    def _read(self, clause: str, observation: Observation, reasoning: Reasoning) -> Reading:
        deadline = time.monotonic() + PATIENCE
        sought = False
        while True:
            reading = self._read_once(clause, observation, reasoning)
            if reading.elements and (reading.by_name or not self._has_changed(observation)):
                return reading
            if not reading.elements and not sought:
                sought = True
                if self._seek(clause):
                    observation = self._page.observe()
                    continue
            if (changed := self._next_change(observation, deadline)) is None:
                return reading
            observation = changed

    def _read_once(self, clause: str, observation: Observation, reasoning: Reasoning) -> Reading:
        if reading := self._interpreter.literally(clause, observation, self._recent, reasoning):
            return reading
        if reading := self._as_text(clause, ("hover", "scroll", "drag", "double-click", "right-click"), reasoning):
            return reading
        reading = self._interpreter.by_meaning(clause, observation, self._recent, reasoning)
        return reading if reading.elements else self._as_text(clause, ("click",), reasoning) or reading

    def _as_text(self, clause: str, verbs: tuple[str, ...], reasoning: Reasoning) -> Reading | None:
        """Text that shows no sign of being a control may still be pointed at, by its exact words."""
        for intent in readings(plain(clause)):
            if intent.verb not in verbs:
                continue
            words = unquoted(re.sub(r"^the ", "", Query.of(intent.words).head))
            found = [one for one in self._page.find_text(words) if _is_pointable(one, words, intent)]
            if found:
                reasoning.summary = "The page shows exactly those words."
                matches = tuple(Match(Candidate(element, Kind.BUTTON), {}) for element in found)
                return Reading(intent, Grounding(matches, matches), by_name=True)
        return None

    def _seek(self, clause: str) -> bool:
        """Scroll to a name or number that the clause gives, in lists that hold only the rows on screen."""
        said = plain(clause)
        if any(intent.verb in ("type", "search", "upload") for intent in readings(said)):
            return False
        specifics = quotations(said) or [
            " ".join(run.split()) for run in re.findall(rf"(?:(?:{LITERAL.pattern}) ?)+", said)
        ]
        wanted = max(specifics, key=len, default="").rstrip(",.")
        return bool(wanted) and not self._page.find_text(wanted) and self._hands.seek(wanted)

    def _has_changed(self, observation: Observation) -> bool:
        """Whether the controls changed while the models were thinking, so that the choice may be out of date."""
        return _keys(self._page.observe()) != _keys(observation)

    def _next_change(self, observation: Observation, deadline: float) -> Observation | None:
        while time.monotonic() < deadline:
            fresh = self._page.observe()
            if _keys(fresh) != _keys(observation):
                return fresh
            self._page.stop.sleep(POLL)
        return None

    def _one_of(self, reading: Reading, clause: str) -> Match:
        best = reading.grounding.best
        if not best:
            raise StepError(
                f"Nothing on this page fits “{plain(clause)}”, so I did nothing. "
                "Try the words that the page shows, or do this step by hand."
            )
        if len(best) == 1:
            return best[0]
        choices = best[:MOST_CHOICES]
        self._page.outline([match.candidate.element for match in choices])
        try:
            picked = self._person.pick(f"Which one do you mean by “{plain(clause)}”?", [*map(describe, choices)])
        finally:
            self._page.outline(())
        if picked is None:
            raise StepError(
                f"{len(best)} things on this page fit “{plain(clause)}” equally, so I did nothing. "
                "Say which, such as “the second” or “next to …”."
            )
        return choices[picked]


def _is_pointable(element: Element, words: str, intent: Intent) -> bool:
    described = element.description
    is_title = re.fullmatch(r"h[1-6]|p|title|legend|label", described.tag) and intent.verb == "click"
    return element.visibility != "hidden" and spoken(described.name) == spoken(words) and not is_title


def _keys(observation: Observation) -> list[tuple[str, bool]]:
    return [(element.key, element.visibility == "hidden") for element in observation.elements]
