"""One clause, read against one observation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from webhand.core.actions import Action, AnswerDialog, SaveAs
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.models import LanguageModel
from webhand.core.observations import LEAVE_WARNING, Element, Observation
from webhand.core.steps import Reasoning
from webhand.grounding.candidates import Candidate, Kind, Recent, candidates_of
from webhand.grounding.grounder import Grounder, Grounding
from webhand.grounding.intents import SETTING, Intent
from webhand.grounding.retriever import Match
from webhand.instructions.understanding import clauses
from webhand.instructions.understanding.collect_commands import collect_request
from webhand.instructions.understanding.commands import plain_command, whole_readings
from webhand.instructions.understanding.completion import Completion
from webhand.instructions.understanding.file_commands import is_a_button
from webhand.instructions.understanding.page_commands import dialog_command, page_command
from webhand.instructions.understanding.reader import Clause, Reader
from webhand.instructions.understanding.warning_answers import warning_answer
from webhand.instructions.understanding.widget_commands import widget_command
from webhand.text.instructions import plain, quotations
from webhand.text.words import spoken, terms

RETRIEVAL_LEANING = 3.0
"""In log-odds: for two steps where the parts plainly mean different controls, and against where they mean one."""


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
        self.reader = Reader(model)

    def first_clause(
        self, sentence: str, observation: Observation, recent: Recent, reasoning: Reasoning
    ) -> tuple[str, str]:
        """The sentence's first step, and what remains."""

        def are_two_steps(before: str, after: str) -> bool:
            first, second = (self._plainly_about(part, observation, recent) for part in (before, after))
            leaning = RETRIEVAL_LEANING * (1 if first != second else -1) if first and second else 0
            return self.reader.two_steps(before, after, reasoning) + leaning > 0

        whole = widget_command(plain(sentence), candidates_of(observation.elements), recent)
        if whole and whole[0].verb in ("choose", "add", "remove"):  # Its commas part items, not steps.
            return sentence, ""
        return clauses.first_clause(sentence, observation, are_two_steps)

    def needs_no_reading(self, words: str, observation: Observation) -> bool:
        """Whether it is a literal command whatever controls the page has."""
        said = plain(words)
        return bool(self.untargeted(Clause(words), observation) or collect_request(said) or plain_command(said))

    def clause(self, words: str, observation: Observation, recent: Recent, reasoning: Reasoning) -> Clause:
        """The words as they are understood on a page that will not change."""
        clause = Clause(words)
        if self.needs_no_reading(words, observation) or self.literally(clause, observation, recent, Reasoning()):
            return clause
        return self.read(words, observation, recent, reasoning)

    def read(self, words: str, observation: Observation, recent: Recent, reasoning: Reasoning) -> Clause:
        said = plain(words)
        if observation.dialog:
            return self.reader.on_dialog(said, observation.dialog, reasoning)
        likeliest = self._grounder.likeliest(said, candidates_of(observation.elements), recent)
        return self.reader.on_page(said, [match for match, _ in likeliest], reasoning)

    def untargeted(self, clause: Clause, observation: Observation) -> Action | None:
        """The action, when the clause answers an open dialog or needs no element."""
        said = plain(clause.words)
        as_read = None if isinstance(clause.meaning, Intent) else clause.meaning
        if not observation.dialog:
            action = as_read or page_command(said, observation.tabs)
            return None if isinstance(action, SaveAs) and is_a_button(action, observation) else action
        to_a_warning = warning_answer(said) if observation.dialog.text == LEAVE_WARNING else None
        if answer := to_a_warning or dialog_command(said) or as_read:
            return answer
        command = clause.meaning or plain_command(said) or page_command(said, observation.tabs)
        if not command:
            return None
        asked = observation.dialog.text
        if isinstance(command, Intent) and command.verb == "type" and set(terms(command.words)) & set(terms(asked)):
            return AnswerDialog(value=command.value)
        raise StepError(tr("The page is waiting for an answer to “{asked}”. Answer OK or Cancel first.", asked=asked))

    def literally(
        self, clause: Clause, observation: Observation, recent: Recent, reasoning: Reasoning
    ) -> Reading | None:
        """The reading that names its element outright, if there is one. It uses neither model."""
        candidates = candidates_of(observation.elements)
        if isinstance(clause.meaning, Intent):
            return self._by_place(clause.meaning, candidates, recent, reasoning)
        said = plain(clause.words)
        labels = _as_label(said, candidates)
        if not labels and (found := widget_command(said, candidates, recent)):
            reasoning.summary = tr("You called it by its name.")
            matches = tuple(Match(candidate, {}) for candidate in found[1])
            return Reading(found[0], Grounding(matches, matches))
        for intent in [*labels, *whole_readings(said)]:
            if reading := _as_option(intent, candidates, reasoning):
                return reading
            if (grounding := self._grounder.by_name(intent, candidates, recent, reasoning)) and _fits(
                intent, grounding
            ):
                return Reading(intent, grounding)
        return None

    def by_meaning(self, clause: Clause, observation: Observation, recent: Recent, reasoning: Reasoning) -> Reading:
        said, intent, candidates = plain(clause.words), intent_of(clause), candidates_of(observation.elements)
        return Reading(intent, self._grounder.by_meaning(said, intent, candidates, recent, reasoning))

    def complete(self, clause: Clause, intent: Intent, match: Match, reasoning: Reasoning) -> Intent:
        """The intent with the verb and value that suit its element."""
        return Completion(self._model, plain(clause.words), reasoning).intent(intent, match)

    def _plainly_about(self, words: str, observation: Observation, recent: Recent) -> str | None:
        """The control, or the group of radio buttons, that retrieval alone takes the words to mean."""
        likeliest = self._grounder.likeliest(plain(words), candidates_of(observation.elements), recent)
        found = next((match.candidate for match, probability in likeliest if probability > 0.5), None)
        if found is None:
            return None
        return (found.kind is Kind.RADIO and found.element.description.group) or found.element.key

    def _by_place(
        self, intent: Intent, candidates: Sequence[Candidate], recent: Recent, reasoning: Reasoning
    ) -> Reading | None:
        """The model's "second result" or "next page" is counted out in code, as are those words of the person's."""
        if intent.verb == "search":
            grounding = self._grounder.by_name(Intent("search", "search"), candidates, recent, reasoning)
            return Reading(intent, grounding) if grounding else None
        is_listed = any(one.name == intent.label for one in candidates)
        for words in () if intent.verb in SETTING else (intent.words, *[intent.label] * (not is_listed)):
            placed = replace(intent, words=words)
            if grounding := self._grounder.by_place(placed, [*filter(intent.admits, candidates)], reasoning):
                return Reading(placed, grounding)
        return None


def intent_of(clause: Clause) -> Intent:
    """The model's reading or the literal one. With neither, the element decides the verb."""
    said = plain(clause.words)
    if isinstance(clause.meaning, Intent):
        return clause.meaning
    return plain_command(said) or next((one for one in whole_readings(said) if not one.loose), Intent(None, said))


def _as_label(said: str, candidates: Sequence[Candidate]) -> list[Intent]:
    """A button's own words, such as "Select all" or "Open it", ask for that button."""
    words = re.sub(r" (it|this|that|them)$", "", said)
    is_label = any(one.kind is Kind.BUTTON and spoken(one.name) == spoken(words) for one in candidates)
    return [Intent("click", words, loose=True)] if is_label and not quotations(said) else []


def _fits(intent: Intent, grounding: Grounding) -> bool:
    """A loose "open X" is no click on a field."""
    kinds = {match.candidate.kind for match in grounding.best}
    return not (intent.loose and intent.verb == "click" and kinds & {Kind.FIELD, Kind.LIST})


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
