"""Fitting a reading to the control that was found. The control decides the verb, and the model answers what is open."""

import re
from collections.abc import Sequence
from dataclasses import replace

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.models import LanguageModel, Scores
from webhand.core.prompts import load_prompt
from webhand.core.steps import Reasoning
from webhand.core.values import PLACEHOLDER
from webhand.grounding.candidates import Candidate, Kind
from webhand.grounding.intents import SETTING, Intent
from webhand.grounding.retriever import Match
from webhand.grounding.spans import copy_span
from webhand.text.instructions import quotations
from webhand.text.words import naming_terms, spoken, terms

MOST_OPTIONS_JUDGED = 12
UNTICK = 2.0
"""In log-odds: how much the reader's `untick` counts. Its `tick` does not: small models write that for a no too."""


class Completion:
    def __init__(self, model: LanguageModel, said: str, reasoning: Reasoning) -> None:
        self._model, self._said, self._reasoning = model, said, reasoning
        self._marked = quotations(said) or [match[0] for match in PLACEHOLDER.finditer(said)]

    def intent(self, intent: Intent, match: Match) -> Intent:
        candidate = match.candidate
        if not (intent.label or intent.lacks_value) or intent.verb not in (*SETTING, "click", "tick", "untick", None):
            return intent
        if intent.verb == "untick" and candidate.kind is not Kind.TICK:
            raise StepError(tr("I read that as a no to “{name}”, so I did nothing.", name=candidate.name))
        match candidate.kind:
            case Kind.FIELD:
                value = self._value(intent, candidate)
                if value is None and intent.verb == "click":
                    return intent
                submits = intent.verb == "search" or candidate.is_search
                return replace(intent, verb="search" if submits else "type", value=value)
            case Kind.LIST:
                value = self._option(intent, match)
                return (
                    intent if value is None and intent.verb == "click" else replace(intent, verb="choose", value=value)
                )
            case Kind.TICK:
                return replace(intent, verb="tick" if self._wants(intent, candidate) else "untick")
            case Kind.RADIO:
                return replace(intent, verb="tick")
            case Kind.FILE:
                return replace(intent, verb="upload")
            case _:
                opens_choices = intent.value is not None and not candidate.shows(intent.value)
                return replace(intent, verb="choose" if opens_choices else "click")

    def _wants(self, intent: Intent, box: Candidate) -> bool:
        yes, no = self._choose("tick", f"{self._said}\nTick box: {box.name}", ("yes", "no")).values
        return yes - no > UNTICK * (intent.verb == "untick")

    def _value(self, intent: Intent, field: Candidate) -> str | None:
        """None when the words only name the field, as "Enter the password" does."""
        name = field.name or field.details
        marked = [value for value in self._marked if spoken(value) != spoken(name)]
        if marked and not any(value in (intent.value or "") for value in marked):
            return marked[-1]
        if not marked and set(naming_terms(intent.words)) <= set(field.all_terms) and intent.value is None:
            return None
        value = intent.value or copy_span(
            self._model, load_prompt("value"), self._said, f"Field: {name}", self._reasoning
        )
        if marked or value is None:
            return value
        numbers = re.findall(r"-?\d+(?:[.,]\d+)*", value)
        if field.element.description.role == "spinbutton" and len(numbers) == 1:
            return str(numbers[0])
        return None if set(terms(value)) <= set(terms(field.name)) and not any(map(str.isdigit, value)) else value

    def _option(self, intent: Intent, match: Match) -> str | None:
        candidate = match.candidate
        options = candidate.element.options
        equal = (option for option in options if intent.value and spoken(option) == spoken(intent.value))
        if said := next(equal, match.option):
            return said
        if not 0 < len(options) <= MOST_OPTIONS_JUDGED or self._marked:
            return self._value(intent, candidate)
        steps = [f'choose "{candidate.name}"', *(f'choose "{option}" for "{candidate.name}"' for option in options)]
        return (intent.value, *options)[self._choose("ground", self._said, steps).best]

    def _choose(self, prompt: str, text: str, options: Sequence[str]) -> Scores:
        scores = self._model.choose(load_prompt(prompt), text, options)
        self._reasoning.exchanges.append(scores.exchange)
        return scores
