"""Wording that is no literal command. The element that it speaks of decides the verb, and the model reads the rest."""

import re
from collections.abc import Sequence

from webhand.core import actions
from webhand.core.actions import Action
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.models import LanguageModel
from webhand.core.observations import Dialog, Element
from webhand.core.prompts import load_prompt
from webhand.core.steps import Reasoning
from webhand.core.targets import Description
from webhand.core.values import PLACEHOLDER
from webhand.grounding.candidates import Candidate, Kind
from webhand.grounding.intents import Intent, Verb
from webhand.grounding.retriever import Match
from webhand.grounding.spans import copy_span
from webhand.instructions.understanding.commands import readings
from webhand.instructions.understanding.refusals import goes_against
from webhand.text.instructions import quotations
from webhand.text.words import naming_terms, spoken, terms

MOST_OPTIONS_JUDGED = 12
PLAIN_SENSE = 2.0
"""In log-odds."""
PAGE_STEPS: dict[str, Action] = {
    "press the Enter key": actions.Press(keys=("Enter",)),
    "press the Escape key": actions.Press(keys=("Escape",)),
    "scroll down": actions.Scroll(direction="down"),
    "scroll up": actions.Scroll(direction="up"),
    "go back": actions.Navigate(way="back"),
    "reload the page": actions.Navigate(way="reload"),
    "wait a moment": actions.Wait(seconds=2),
}
PAGE_CANDIDATES = tuple(
    Candidate(Element(-1, name, Description(role="page", name=name)), Kind.PAGE, action=action)
    for name, action in PAGE_STEPS.items()
)
DIALOG_BUTTON = re.compile(
    r"(?:(?:answer|click|press|say|choose) )?(?:on )?(?:the )?"
    r"(?:(?P<accept>ok|okay|yes|accept|confirm|agree|enter$)|cancel|no|dismiss|decline|close|escape)\b",
    re.IGNORECASE,
)
SAYS_THE_FIELD = re.compile(r" (?:on|in|into|as|for|is) (?:the|my|our) [\w ]+$")
WHEN_ASKED = re.compile(r"\b(when|if) (asked|prompted|it asks)\b", re.IGNORECASE)
DIALOG_WORDS = frozenset(terms("it dialog prompt popup pop box question answer alert"))


class FreeWording:
    def __init__(self, model: LanguageModel, reasoning: Reasoning) -> None:
        self._model = model
        self._reasoning = reasoning

    def intent(self, said: str, match: Match) -> Intent:
        """What the words ask of the element that they were found to mean."""
        candidate = match.candidate
        match candidate.kind:
            case Kind.FIELD:
                verb: Verb = "search" if candidate.is_search else "type"
                return Intent(verb, said, match.option or self._value_for(said, candidate))
            case Kind.LIST:
                return Intent("choose", said, match.option or self._option(said, candidate))
            case Kind.TICK:
                return Intent("tick" if self._wants(said, candidate.name) else "untick", said)
            case Kind.RADIO:
                return Intent("tick", said)
            case Kind.FILE:
                return Intent("upload", said)
            case _:
                return Intent("click", said)

    def answer(self, said: str, dialog: Dialog) -> Action:
        """The answer to a box that the page has opened."""
        marked = _marked_values(said)
        if button := DIALOG_BUTTON.fullmatch(marked[0]) if marked else DIALOG_BUTTON.match(said):
            return actions.AnswerDialog(accept=bool(button["accept"]))
        command = next((intent for intent in readings(said) if not intent.loose), None)
        is_about_it = command and set(terms(command.words)) & {*terms(dialog.text), *DIALOG_WORDS}
        if command and not is_about_it and not WHEN_ASKED.search(said):
            raise StepError(
                tr("The page is waiting for an answer to “{text}”. Answer OK or Cancel first.", text=dialog.text)
            )
        if marked:
            return actions.AnswerDialog(value=marked[0])
        asked = " ".join(dialog.text.split()[:30])
        reply = self._choose("dialog", f"{said}\nThe page asks: {asked}", ("agrees", "refuses", "gives text"))
        if reply == "gives text":
            return actions.AnswerDialog(value=self._value(said, asked))
        return actions.AnswerDialog(accept=reply == "agrees")

    def _wants(self, said: str, label: str) -> bool:
        """Where the person uses the box's own words, a plain yes or no in them counts beside the model's view."""
        scores = self._model.choose(load_prompt("tick"), f"{said}\nTick box: {label}", ("yes", "no"))
        self._reasoning.exchanges.append(scores.exchange)
        is_named = bool(set(naming_terms(said)) & set(naming_terms(label)))
        leaning = is_named * PLAIN_SENSE * (-1 if goes_against(said, label) else 1)
        return scores.values[0] - scores.values[1] + leaning > 0

    def _value_for(self, said: str, candidate: Candidate) -> str | None:
        """None when the words only name the field, as "Enter the password" does."""
        if not _marked_values(said) and set(naming_terms(said)) <= set(candidate.all_terms):
            return None
        value = self._value(said, candidate.name or candidate.details)
        names_it = value and not _marked_values(said) and set(terms(value)) <= set(terms(candidate.name))
        return None if names_it else value

    def _value(self, said: str, field: str) -> str | None:
        if marked := [value for value in _marked_values(said) if spoken(value) != spoken(field)]:
            return marked[-1]
        span = copy_span(self._model, load_prompt("value"), said, f"Field: {field}", self._reasoning)
        return span and _trimmed(span, said, field)

    def _option(self, said: str, candidate: Candidate) -> str | None:
        options = candidate.element.options
        if not 0 < len(options) <= MOST_OPTIONS_JUDGED or _marked_values(said):
            return self._value_for(said, candidate)
        steps = {f'choose "{option}" for "{candidate.name}"': option for option in options}
        return steps.get(self._choose("ground", said, [f'choose "{candidate.name}"', *steps]))

    def _choose(self, prompt: str, text: str, options: Sequence[str]) -> str:
        scores = self._model.choose(load_prompt(prompt), text, options)
        self._reasoning.exchanges.append(scores.exchange)
        return options[scores.best]


def _marked_values(said: str) -> list[str]:
    return quotations(said) or [match[0] for match in PLACEHOLDER.finditer(said)]


def _trimmed(span: str, said: str, field: str) -> str:
    """A small model may copy on into the words that say where the value goes."""
    if (counted := re.fullmatch(r"([\d.,]+) (\w+)", span)) and set(terms(counted[2])) <= set(terms(field)):
        return counted[1]
    if (place := SAYS_THE_FIELD.search(span)) and set(naming_terms(place[0])) <= set(terms(field)):
        return span[: place.start()]
    return span.removesuffix(" down") if f"put {span}".casefold() in said.casefold() else span
