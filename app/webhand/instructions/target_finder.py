"""From a clause to an action on the live page: waiting, searching further, and asking when in doubt."""

import re
import time
from collections.abc import Sequence
from dataclasses import replace

from webhand.browser.page import Page
from webhand.core import actions
from webhand.core.actions import Action
from webhand.core.errors import AmbiguousStepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.observations import Element, Observation
from webhand.core.steps import Reasoning
from webhand.core.values import PLACEHOLDER, Values, Variable, holds_secret
from webhand.executor.stepper import Stepper
from webhand.grounding.candidates import Candidate, Kind, Query, Recent, candidates_of
from webhand.grounding.grounder import PRONOUNS, Grounding, describe
from webhand.grounding.intents import Intent
from webhand.grounding.retriever import Match
from webhand.instructions.record_check import Given, RecordCheck
from webhand.instructions.understanding.commands import whole_readings
from webhand.instructions.understanding.interpreter import Interpreter, Reading, intent_of
from webhand.instructions.understanding.reader import Clause
from webhand.instructions.understanding.widget_commands import columns_meant, row_out_of_sight, titles_named
from webhand.text.instructions import plain, quotations, unquoted
from webhand.text.words import spoken

PATIENCE = 6.0
"""Seconds to give a page to produce an element that is not there yet."""
DIALOG_PATIENCE = 2.0
ANSWERS_DIALOG = re.compile(r"answer |(accept|dismiss|confirm|cancel) the (alert|dialog|prompt)", re.IGNORECASE)
POLL = 0.25
MOST_CHOICES = 9


class TargetFinder:
    def __init__(self, stepper: Stepper, interpreter: Interpreter, person: Person) -> None:
        self._page = stepper.page
        self._executor = stepper.executor
        self._interpreter = interpreter
        self._person = person
        self._recent = Recent()
        self._records = RecordCheck(self._page)
        self._sought = ""

    def first_clause(self, sentence: str, observation: Observation, reasoning: Reasoning) -> tuple[str, str]:
        return self._interpreter.first_clause(sentence, observation, self._recent, reasoning)

    def clause(self, words: str, observation: Observation, reasoning: Reasoning) -> tuple[Clause, Observation]:
        """The words, with the model's reading if they are no literal command, and the page as it is by then."""
        if ANSWERS_DIALOG.match(plain(words)):
            observation = self._with_dialog(observation)
        columns = columns_meant(plain(words), candidates_of(observation.elements))
        if columns and any(self._page.call_in_every_frame("grids", "presumeEditable", columns)):
            observation = self._page.observe()
        if (row := row_out_of_sight(plain(words), candidates_of(observation.elements))) and self._executor.seek(row):
            observation = self._page.observe()
        clause = Clause(words)
        if self._interpreter.needs_no_reading(words, observation):
            return clause, observation
        if not observation.dialog:
            reading, observation = self._outright_once_loaded(clause, observation, Reasoning())
            if reading:
                return clause, observation
        return self._interpreter.read(words, observation, self._recent, reasoning), observation

    def action(self, clause: Clause, observation: Observation, values: Values, reasoning: Reasoning) -> Action:
        """Raises `StepError`, with nothing touched, when the page holds nothing that fits."""
        if action := self._interpreter.untargeted(clause, observation):
            if observation.dialog:
                reasoning.summary = tr("The page was waiting for an answer.")
            return action
        clause, variables = _with_values_in_target(clause, values)
        reading = self._read(clause, observation, reasoning)
        match = self._one_of(reading, plain(clause.words))
        element = match.candidate.element
        intent = self._interpreter.complete(clause, reading.intent, match, reasoning)
        self._recent.add(element)
        target = self._records.bind(self._page.target(element), element, reading.intent.words, variables)
        if intent.verb in ("type", "search") and intent.value and element.description.input_type != "password":
            value = values.parse(intent.value)
            if not holds_secret(value):
                self._records.note_typing(match.candidate, Given(value, values.resolve(value)), observation.elements)
        if intent.verb == "drag" and element.description.role != "slider":
            return actions.Drag(target=target, to=self._page.target(self._destination(str(intent.value), observation)))
        return intent.action(target)

    def _destination(self, words: str, observation: Observation) -> Element:
        if len(titles := titles_named(words, self._page.find_text)) == 1:
            return titles[0]
        reading = self._read(Clause(f'hover over "{words}"'), observation, Reasoning())
        return self._one_of(reading, words).candidate.element

    def _outright_once_loaded(
        self, clause: Clause, observation: Observation, reasoning: Reasoning
    ) -> tuple[Reading | None, Observation]:
        deadline = time.monotonic() + PATIENCE
        reading = self._outright(clause, observation, reasoning)
        while reading is None and time.monotonic() < deadline and says_it_is_loading(self._page):
            self._page.stop.sleep(POLL)
            reading = self._outright(clause, observation := self._page.observe(), reasoning)
        return reading, observation

    def _read(self, clause: Clause, observation: Observation, reasoning: Reasoning) -> Reading:
        """Find the element, and again whenever new controls appear before something is found."""
        deadline = time.monotonic() + PATIENCE
        reading, observation = self._outright_once_loaded(clause, observation, reasoning)
        if reading and reading.elements:
            return reading
        if self._seek(clause):
            observation = self._page.observe()
        reading = self._in_any_way(clause, observation, reasoning)
        question = tr("Did you mean one of these by “{clause}”?", clause=clause.words)
        if not reading.elements and (match := self._ask(question, reading.grounding.near)):
            return Reading(reading.intent, Grounding((match,)))
        while True:
            # The models take a while, so even a good choice may be out of date by now.
            earlier, observation = observation, self._page.observe()
            if _controls(observation) - _controls(earlier):
                reading = self._in_any_way(clause, observation, reasoning)
            # A button that is switched off may still be getting its name.
            if any(not element.disabled for element in reading.elements) or time.monotonic() > deadline:
                return reading
            self._page.stop.sleep(POLL)

    def _with_dialog(self, observation: Observation) -> Observation:
        """A page may ask its question a moment after the click that led to it."""
        deadline = time.monotonic() + DIALOG_PATIENCE
        while observation.dialog is None and time.monotonic() < deadline:
            self._page.stop.sleep(POLL)
            observation = self._page.observe()
        return observation

    def _outright(self, clause: Clause, observation: Observation, reasoning: Reasoning) -> Reading | None:
        last = self._recent.last
        if last and last.description.role == "text" and any(map(_clicks_it, _readings(clause))):
            return self._as_text(Clause(f'click "{last.description.name}"'), ("click",), reasoning)
        reading = self._interpreter.literally(clause, observation, self._recent, reasoning) or self._as_text(
            clause, ("hover", "scroll", "drag", "double-click", "right-click"), reasoning
        )
        return reading and self._in_named_record(reading, observation)

    def _in_named_record(self, reading: Reading, observation: Observation) -> Reading:
        matches = {match.candidate: match for match in reading.grounding.best}
        named, near, self._sought = self._records.narrow(reading.intent, [*matches], observation.elements)
        best = tuple(matches.get(one) or Match(one, {}) for one in named)
        offered = tuple(matches[one] for one in near) or reading.grounding.near
        return Reading(reading.intent, replace(reading.grounding, best=best, near=offered))

    def _in_any_way(self, clause: Clause, observation: Observation, reasoning: Reasoning) -> Reading:
        if reading := self._outright(clause, observation, reasoning):
            return reading
        reading = self._interpreter.by_meaning(clause, observation, self._recent, reasoning)
        reading = self._in_named_record(reading, observation)
        as_text = None if reading.elements else self._as_text(clause, ("click",), reasoning)
        return self._in_named_record(as_text, observation) if as_text else reading

    def _as_text(self, clause: Clause, verbs: tuple[str, ...], reasoning: Reasoning) -> Reading | None:
        """Text that shows no sign of being a control may still be pointed at, by its exact words."""
        for intent in _readings(clause):
            if intent.verb not in verbs:
                continue
            words = unquoted(re.sub(r"^the ", "", Query.of(intent.words).head))
            found = [one for one in self._page.find_text(words) if _is_pointable(one, words, intent)]
            if found:
                reasoning.summary = tr("The page shows exactly those words.")
                matches = tuple(Match(Candidate(element, Kind.BUTTON), {}) for element in found)
                return Reading(intent, Grounding(matches, matches))
        return None

    def _seek(self, clause: Clause) -> bool:
        """Scroll to a name or number that the clause gives, in lists that hold only the rows on screen."""
        said = plain(clause.words)
        if any(intent.verb in ("type", "search", "upload") for intent in _readings(clause)):
            return False
        wanted = max(quotations(said) or Query.of(said).mentions, key=len, default="")
        return bool(wanted) and not self._page.find_text(wanted) and self._executor.seek(wanted)

    def _one_of(self, reading: Reading, words: str) -> Match:
        best = reading.grounding.best
        if not best and self._sought:
            raise TargetMissingError(tr("No record here is called “{name}”, so I did nothing.", name=self._sought))
        if not best:
            raise TargetMissingError(
                tr(
                    "Nothing on this page fits “{words}”, so I did nothing. Try the words that the page shows, or"
                    " do this step by hand.",
                    words=words,
                )
            )
        if (
            match := best[0]
            if len(best) == 1
            else self._ask(tr("Which one do you mean by “{words}”?", words=words), best)
        ):
            return match
        raise AmbiguousStepError(
            tr(
                "{count} things on this page fit “{words}” equally, so I did nothing. Say which, such as “the "
                "second” or “next to …”.",
                count=len(best),
                words=words,
            )
        )

    def _ask(self, question: str, matches: Sequence[Match]) -> Match | None:
        choices = matches[:MOST_CHOICES]
        if not choices:
            return None
        self._page.outline([match.candidate.element for match in choices])
        try:
            picked = self._person.pick(question, [*map(describe, choices)])
        finally:
            self._page.outline(())
        return None if picked is None else choices[picked]


def says_it_is_loading(page: Page) -> bool:
    return any(page.call_in_every_frame("busy", "saysSo"))


def _with_values_in_target(clause: Clause, values: Values) -> tuple[Clause, list[Given]]:
    """`Click Edit for {name}` with the variable's text in quotation marks, and the variables that it had."""
    intent = intent_of(clause)
    names = [] if intent.lacks_value else PLACEHOLDER.findall(intent.words)
    names = [name for name in names if not (intent.label and f"{{{name}}}" in (intent.value or ""))]
    given = {name: Given(Variable(variable=name), values.variables[name]) for name in names if name in values.variables}
    words = intent.words
    for name, variable in given.items():
        words = re.sub(rf"[\"'“‘]?\{{{name}\}}[\"'”’]?", f"“{variable.text}”".replace("\\", r"\\"), words)
    if intent.label:
        return Clause(clause.words, replace(intent, words=words)), [*given.values()]
    before, found, after = clause.words.rpartition(intent.words) if given else ("", "", "")
    return (Clause(before + words + after), [*given.values()]) if found else (clause, [])


def _readings(clause: Clause) -> list[Intent]:
    """The literal readings, or else the model's as if it had been said so."""
    if isinstance(read := clause.meaning, Intent):
        return [replace(read, words=read.label)]
    return whole_readings(plain(clause.words))


def _clicks_it(intent: Intent) -> bool:
    return intent.verb == "click" and spoken(intent.words) in PRONOUNS


def _is_pointable(element: Element, words: str, intent: Intent) -> bool:
    described = element.description
    is_title = re.fullmatch(r"h[1-6]|p|title|legend|label", described.tag) and intent.verb == "click"
    return element.visibility != "hidden" and spoken(described.name) == spoken(words) and not is_title


def _controls(observation: Observation) -> set[tuple[str, str]]:
    return {(one.key, one.description.name) for one in observation.elements if one.visibility != "hidden"}
