"""Instructions in plain words, followed one step at a time."""

import re
import time
from collections.abc import Generator, Sequence
from typing import Protocol

from selenium.common.exceptions import WebDriverException

from webhand.browser.errors import why_failed
from webhand.core.actions import Action, AnswerDialog, Click, GoTo, Navigate, target_of, value_of
from webhand.core.errors import NeedsApprovalError, SetupError, StepError, outcome_of
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.models import Embedder, LanguageModel
from webhand.core.observations import Observation
from webhand.core.steps import Reasoning, Started, Step, StepEvent
from webhand.core.values import Values
from webhand.executor.stepper import Stepper
from webhand.grounding.grounder import Grounder
from webhand.grounding.intents import SETTING
from webhand.grounding.retriever import Retriever
from webhand.instructions.code_mode.writer import CodeWriter
from webhand.instructions.collecting import asks_to_collect, collect
from webhand.instructions.target_finder import TargetFinder
from webhand.instructions.understanding.clauses import sentences
from webhand.instructions.understanding.commands import readings
from webhand.instructions.understanding.interpreter import Interpreter, intent_of
from webhand.instructions.understanding.page_commands import page_command
from webhand.instructions.understanding.reader import Clause
from webhand.instructions.understanding.warning_answers import warning_answer
from webhand.policy.passwords import lift_secrets
from webhand.policy.risks import risk_of, risk_of_agreeing
from webhand.text.instructions import check_length, plain

PASSWORD = re.compile(r"^(?:the |my )?(?:\w+ )?(?:pass(?:word|code|phrase)|pin)(?: field| box)?$", re.IGNORECASE)


class Sight(Protocol):
    def action(self, clause: Clause, observation: Observation, reasoning: Reasoning) -> Action | None:
        """The action as decided from a picture of the page. None leaves it to the page's text."""


class Follower:
    def __init__(
        self,
        stepper: Stepper,
        model: LanguageModel,
        embedder: Embedder,
        person: Person,
        *,
        retriever: Retriever | None = None,
        writer: CodeWriter | None = None,
        visual_grounder: Sight | None = None,
    ) -> None:
        """With a writer, the model writes Selenium for each sentence in place of answering closed questions."""
        self._writer = writer
        self._visual_grounder = visual_grounder
        self._stepper = stepper
        self._interpreter = Interpreter(Grounder(retriever or Retriever(embedder), model), model)
        self._finder = TargetFinder(stepper, self._interpreter, person)

    def follow(self, instructions: Sequence[str], values: Values) -> Generator[StepEvent, None, None]:
        """Ends after the first step that fails."""
        pending = checked(instructions, values)
        while pending and (yield from self._first_step(pending, values)):
            pass

    def _first_step(self, pending: list[str], values: Values) -> Generator[StepEvent, None, bool]:
        """Take one clause off the list and do it. Later clauses wait for the page that they are about."""
        clause, since, reasoning = Clause(pending.pop(0)), time.monotonic(), Reasoning()
        yield Started(values.mask(clause.words))
        try:
            self._stepper.executor.follow_tabs()
            if self._writer:
                decided = self._writer.actions(clause.words, self._stepper.page, reasoning)
            else:
                observation = self._observe(clause.words)
                reasoning.timings["observing"] = time.monotonic() - since
                words, rest = self._finder.first_clause(clause.words, observation, reasoning)
                pending[:0] = [rest] if rest else []
                clause, observation = self._finder.clause(words, observation, reasoning)
                if request := asks_to_collect(clause.words, observation):
                    return (yield from collect(self._stepper, clause.words, request, values, since))
                seen = self._visual_grounder.action(clause, observation, reasoning) if self._visual_grounder else None
                action = seen or self._finder.action(clause, observation, values, reasoning)
                self._hear_risk(clause, action, observation, reasoning)
                decided = iter([action])
            for action in decided:
                action = with_references(action, values)
                sets_value = isinstance(action, Click) and _gives_a_value(clause)
                step = self._stepper.perform(
                    clause.words,
                    action,
                    values,
                    since=since,
                    reasoning=reasoning,
                    sets_value=sets_value,
                    answer_follows=not pending or bool(warning_answer(plain(pending[0]))),
                )
                if not (yield from step):
                    return False
                since, reasoning = time.monotonic(), Reasoning(reasoning.summary)
        except NeedsApprovalError:
            raise
        except (StepError, WebDriverException) as error:
            failure = Step(
                clause.words,
                outcome_of(error),
                seconds=time.monotonic() - since,
                message=why_failed(error),
                reasoning=reasoning,
            )
            yield self._stepper.finish(failure, values)
            return False
        return True

    def _hear_risk(self, clause: Clause, action: Action, observation: Observation, reasoning: Reasoning) -> None:
        """Tell the gate whether words that only the model could read ask for a risky press, or rule it out.

        A planner's steps are not heard: it saw the page, and may have cut them out of "don't send it".
        """
        mandate = self._stepper.mandate
        if clause.meaning is None or mandate is None or not mandate.spelled_out:
            return
        target = target_of(action)
        risk = risk_of(target.description) if target and isinstance(action, Click) else None
        if isinstance(action, AnswerDialog) and action.accept and observation.dialog:
            risk = risk_of_agreeing(observation.dialog.text)
        if risk and (is_asked := self._interpreter.reader.asks_for(clause.words, risk, reasoning)) is not None:
            mandate.hear_reading(intent_of(clause).words, risk, is_asked=is_asked)

    def _observe(self, clause: str) -> Observation:
        """A page that has crashed or frozen can still be left."""
        try:
            return self._stepper.page.observe()
        except (StepError, WebDriverException):
            if isinstance(page_command(plain(clause)), GoTo | Navigate):
                return Observation("", "", ())
            raise


def _gives_a_value(clause: Clause) -> bool:
    intents = [intent_of(clause)] if clause.meaning else readings(plain(clause.words))
    return any(intent.verb in SETTING and intent.value for intent in intents)


def with_references(action: Action, values: Values) -> Action:
    """The action with each `{name}` in its value as a reference, and a password or a card's number as a secret."""
    text, target = value_of(action), target_of(action)
    if not isinstance(text, str):
        return action
    value = values.parse(text)
    if target and (kind := target.description.secret_kind) and value and isinstance(value, str):
        value = values.keep_unnamed(kind, value)
    return action.model_copy(update={"value": value})


def checked(instructions: Sequence[str], values: Values) -> list[str]:
    """The sentences to follow. Bad input is refused before anything is touched."""
    for instruction in instructions:
        check_length(instruction)
        values.parse(instruction)
    found = [sentence for words in instructions for sentence in sentences(lift_secrets(words, values))]
    if not found:
        raise SetupError(tr("The instruction is empty. Say what to do, such as: Click Sign in"))
    # Known now, a password is masked even if the run never reaches its field.
    for intent in (intent for sentence in found for intent in readings(plain(sentence))):
        if intent.verb == "type" and intent.value and PASSWORD.search(intent.words) and "{" not in intent.value:
            values.keep_unnamed("password", intent.value)
    return found
