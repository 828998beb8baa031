"""One clause, read against one observation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from webhand.core.actions import Action, SaveAs
from webhand.core.i18n import tr
from webhand.core.models import LanguageModel
from webhand.core.observations import LEAVE_WARNING, Element, Observation
from webhand.core.prompts import load_prompt
from webhand.core.steps import Reasoning
from webhand.extraction.answering.answer_types import DATE
from webhand.grounding.candidates import Candidate, Kind, Recent, candidates_of
from webhand.grounding.grounder import Grounder, Grounding
from webhand.grounding.intents import Intent
from webhand.grounding.retriever import Match
from webhand.instructions.understanding import clauses
from webhand.instructions.understanding.commands import readings
from webhand.instructions.understanding.file_commands import is_a_button
from webhand.instructions.understanding.free_wording import PAGE_CANDIDATES, FreeWording
from webhand.instructions.understanding.page_commands import page_command
from webhand.instructions.understanding.warning_answers import warning_answer
from webhand.text.instructions import masked, plain, quotations
from webhand.text.matching import holds_phrase
from webhand.text.words import spoken, terms

FOR_A_DATE = re.compile(r"\b(date|calendar|datepicker)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Reading:
    intent: Intent
    grounding: Grounding

    @property
    def elements(self) -> list[Element]:
        return [match.candidate.element for match in self.grounding.best]


class Interpreter:
    def __init__(self, grounder: Grounder, model: LanguageModel) -> None:
        self._grounder = grounder
        self._model = model

    def first_clause(
        self, sentence: str, observation: Observation, recent: Recent, reasoning: Reasoning
    ) -> tuple[str, str]:
        """The sentence's first step, and what remains."""

        def are_two_steps(before: str, after: str) -> bool:
            first, second = (self._plainly_about(part, observation, recent) for part in (before, after))
            if first and second:
                return first != second
            if ", and " in masked(sentence):  # a series: "do this, do that, and do the other"
                return True
            scores = self._model.choose(load_prompt("split"), f"{before} | {after}", ("one", "two"))
            reasoning.exchanges.append(scores.exchange)
            return scores.best == 1

        return clauses.first_clause(sentence, observation, are_two_steps)

    def untargeted(self, clause: str, observation: Observation, reasoning: Reasoning) -> Action | None:
        """The action, when the clause answers an open dialog or needs no element."""
        said = plain(clause)
        if observation.dialog:
            reasoning.summary = tr("The page was waiting for an answer.")
            plain_answer = warning_answer(said) if observation.dialog.text == LEAVE_WARNING else None
            return plain_answer or FreeWording(self._model, reasoning).answer(said, observation.dialog)
        action = page_command(said, observation.tabs)
        return None if isinstance(action, SaveAs) and is_a_button(action, observation) else action

    def literally(self, clause: str, observation: Observation, recent: Recent, reasoning: Reasoning) -> Reading | None:
        """The reading as a command that names its element outright, if there is one. It uses neither model."""
        candidates = candidates_of(observation.elements)
        said = plain(clause)
        for intent in [*_as_label(said, candidates), *readings(said), Intent(None, said)]:
            if reading := _as_option(intent, candidates, reasoning):
                return reading
            if (grounding := self._grounder.by_name(intent, candidates, recent, reasoning)) and _fits(
                intent, grounding
            ):
                return Reading(intent, grounding)
        return None

    def by_meaning(self, clause: str, observation: Observation, recent: Recent, reasoning: Reasoning) -> Reading:
        said = plain(clause)
        intent = intent_of(said)
        candidates = [*candidates_of(observation.elements), *PAGE_CANDIDATES]
        reading = Reading(intent, self._grounder.by_meaning(said, intent, candidates, recent, reasoning))
        is_placed = any(match.candidate.kind is not Kind.BUTTON for match in reading.grounding.best)
        return reading if is_placed or intent.verb else _as_date(said, candidates, reasoning) or reading

    def complete(self, intent: Intent, match: Match, reasoning: Reasoning) -> Intent:
        """The intent with its verb and value, which free wording has only once its element is known."""
        if not intent.lacks_value:
            return intent
        read = FreeWording(self._model, reasoning).intent(intent.words, match)
        return replace(intent, value=read.value) if intent.verb and match.candidate.kind is not Kind.RADIO else read

    def _plainly_about(self, clause: str, observation: Observation, recent: Recent) -> str | None:
        """The key of the element that retrieval alone takes the clause to mean."""
        intent = intent_of(plain(clause))
        match = self._grounder.guess(intent, candidates_of(observation.elements), recent)
        return match.candidate.element.key if match else None


def intent_of(said: str) -> Intent:
    """The first reading whose verb can mean nothing else, or else free wording."""
    return next((intent for intent in readings(said) if not intent.loose), Intent(None, said))


def _as_label(said: str, candidates: Sequence[Candidate]) -> list[Intent]:
    """A button's own words, such as "Select all" or "Open it", ask for that button."""
    words = re.sub(r" (it|this|that|them)$", "", said)
    is_label = any(one.kind is Kind.BUTTON and spoken(one.name) == spoken(words) for one in candidates)
    return [Intent("click", words, loose=True)] if is_label and not quotations(said) else []


def _fits(intent: Intent, grounding: Grounding) -> bool:
    """A loose "open X" is no click on a field, nor "move X to Y" a drag of anything but a slider."""
    if not intent.loose:
        return True
    candidates = [match.candidate for match in grounding.best]
    if intent.verb == "click":
        return all(candidate.kind not in (Kind.FIELD, Kind.LIST) for candidate in candidates)
    return intent.verb != "drag" or all(candidate.element.description.role == "slider" for candidate in candidates)


def _answers_another_question(intent: Intent, radio: Candidate) -> bool:
    """Many groups offer a "Yes", so a stock answer counts only in the group that was named."""
    described = radio.element.description
    question = terms(f"{described.group} {described.row}")
    is_stock = re.fullmatch(r"yes|no|none|other|\d+", radio.name, re.IGNORECASE)
    return bool(is_stock and question) and not set(question) & set(terms(intent.words))


def _as_option(intent: Intent, candidates: Sequence[Candidate], reasoning: Reasoning) -> Reading | None:
    """Read "Choose Peru", or "Choose Small as the size", by the one list or radio button that offers it."""
    if intent.verb not in ("choose", "tick"):
        return None
    wanted = spoken(intent.value or intent.words)
    radios = [one for one in candidates if one.kind is Kind.RADIO and spoken(one.name) == wanted]
    lists = [one for one in candidates if wanted in map(spoken, one.element.options)]
    if intent.verb == "choose" and len(radios) == 1 and not lists and not _answers_another_question(intent, radios[0]):
        offering = radios
    elif intent.loose and len(lists) == 1 and not any(spoken(one.name) == wanted for one in candidates):
        offering = lists
    else:
        return None
    reasoning.summary = tr("It is the only one that offers that choice.")
    matches = (Match(offering[0], {}),)
    chosen = replace(intent, verb="choose", value=intent.value or intent.words.strip("\"'“”"))
    return Reading(chosen, Grounding(matches, matches))


def _as_date(said: str, candidates: Sequence[Candidate], reasoning: Reasoning) -> Reading | None:
    """A whole date that no label accounts for belongs in the page's one calendar."""
    day = re.search(DATE, said, re.IGNORECASE)
    shown = [one for one in candidates if one.element.visibility != "hidden" and not one.element.submits]
    pickers = [one for one in shown if not one.element.href and FOR_A_DATE.search(f"{one.name} {one.details}")]
    pickers = [one for one in pickers if one.kind is Kind.FIELD] or [one for one in pickers if one.kind is Kind.BUTTON]
    if day is None or not re.search(r"\d{4}", day[0]) or len(pickers) != 1:
        return None
    if any(holds_phrase(spoken(f"{one.name} {one.element.description.row}"), spoken(day[0])) for one in candidates):
        return None
    reasoning.summary = tr("It is the only place for a date.")
    matches = (Match(pickers[0], {}),)
    return Reading(Intent("choose", said, day[0]), Grounding(matches, matches))
