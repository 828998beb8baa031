"""The passage that answers a question, and the words of it that do."""

import math
import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from webhand.browser.page import Page
from webhand.core.i18n import tr
from webhand.core.models import Embedder, LanguageModel
from webhand.core.outcomes import Outcome
from webhand.core.prompts import load_prompt
from webhand.core.steps import Considered, Reasoning, Step
from webhand.extraction.answering.answer_types import Shape, shape_wanted
from webhand.extraction.answering.passages import Passage, passages_of
from webhand.grounding.embeddings import closeness
from webhand.grounding.ordinals import PAGE_FRAME
from webhand.grounding.spans import copy_span
from webhand.text.matching import Likeness
from webhand.text.words import QUESTION_WORDS, stems, terms

ASKING = stems(QUESTION_WORDS)
ASKS_WHO = re.compile(r"who\b", re.IGNORECASE)
NAME_INSIDE = re.compile(r"\w [A-Z][a-z]")
CLAUSE_END = re.compile(r", (?:and|but) |; ")
MOST_EMBEDDED = 40
MOST_JUDGED = 3
WORTH_JUDGING = 0.3
"""On the scale of `_retrieve`, where a passage that has every word and the same meaning scores about 2."""
CLEAR_LEAD = 0.45
SURE = 0.9
PLAUSIBLE = 0.6
TELLING_SHAPE = 0.65
MODEL_WEIGHT = 0.05
UNRELATED = "Welcome to our website."
READ_TEXT = 'text = driver.execute_script("return document.body.innerText")'


@dataclass(frozen=True, slots=True)
class Finding:
    answer: str
    passage: Passage
    support: float


def asked_terms(question: str) -> list[str]:
    return [term for term in dict.fromkeys(terms(question)) if term not in ASKING]


class Reader:
    def __init__(self, model: LanguageModel, embedder: Embedder) -> None:
        self._model = model
        self._embedder = embedder

    def find(
        self, question: str, passages: Sequence[Passage], reasoning: Reasoning, settled: Sequence[str] = ()
    ) -> Finding | None:
        """`settled` has names that every passage is known to be about, so that repeating them earns nothing."""
        shape, gist = shape_wanted(question), question
        for name in settled:
            gist = gist.replace(name, "it")
        wanted = asked_terms(gist) or asked_terms(question)
        fitting = [passage for passage in passages if _could_answer(passage, question, shape)]
        if fact := fact_named(wanted, fitting):
            reasoning.summary = tr("The page gives it under that very name.")
            return Finding(fact.value, fact, support=2.0)
        ranking = self._judged(gist, self._retrieve(gist, wanted, fitting), reasoning)
        reasoning.summary = tr("This passage fits the question best, and the model copied the answer from it.")
        reasoning.candidates = [Considered(one.text, score, one is ranking[0][0]) for one, score in ranking]
        if not ranking or ranking[0][1] < PLAUSIBLE:
            return None
        passage, support = ranking[0]
        text = _clause_about(gist, passage.text, shape)
        span = copy_span(self._model, load_prompt("answer"), text, f"Question: {question}", reasoning)
        if ASKS_WHO.match(question) and not NAME_INSIDE.search(passage.text) and _repeats(span or passage.text, wanted):
            return None  # It names the thing, and not the person.
        if span and _says_something_new(span, question) and shape.fits(span):
            return Finding(span, passage, support)
        # The whole passage is a better answer than a badly cut part of it.
        return Finding(passage.text, passage, support) if support >= SURE else None

    def _retrieve(self, question: str, wanted: list[str], passages: Sequence[Passage]) -> list[tuple[Passage, float]]:
        counts = Counter(term for passage in passages for term in set(terms(passage.text)))
        likeness = Likeness(question, [*counts, *(term for passage in passages for term in terms(passage.heading))])
        rarity = {term: 1 / math.log2(2 + max(counts[term] - 1, 0) / 2) for term in wanted}

        def shared(passage: Passage) -> float:
            own, above = terms(passage.text), terms(passage.heading)
            found = (max(likeness.found([term], own), 0.7 * likeness.found([term], above)) for term in wanted)
            return sum(map(math.prod, zip(found, rarity.values(), strict=True))) / (sum(rarity.values()) or 1)

        shape = shape_wanted(question)
        asks_only_that = bool(shape.wording) and not asked_terms(
            re.sub(shape.wording, "", question, flags=re.I) + " what"
        )
        for_its_shape = TELLING_SHAPE * (shape.telling or asks_only_that)
        scores = {
            passage: for_its_shape + shared(passage) - 0.2 * (passage.region in PAGE_FRAME) for passage in passages
        }
        shortlist = sorted(scores, key=lambda passage: -scores[passage])[:MOST_EMBEDDED]
        meanings = closeness(question, [_with_heading(passage) for passage in shortlist], self._embedder)
        ranking = [(passage, scores[passage] + meaning) for passage, meaning in zip(shortlist, meanings, strict=True)]
        return sorted((pair for pair in ranking if pair[1] >= WORTH_JUDGING), key=lambda pair: -pair[1])

    def _judged(
        self, question: str, ranking: list[tuple[Passage, float]], reasoning: Reasoning
    ) -> list[tuple[Passage, float]]:
        """Add how much likelier each passage makes the question than an idle one does."""
        close = [pair for pair in ranking[:MOST_JUDGED] if pair[1] > ranking[0][1] - CLEAR_LEAD]
        if not close or (len(close) == 1 and close[0][1] >= SURE):
            return close
        texts = [UNRELATED, *(passage.text for passage, _ in close)]
        scores = self._model.choose(load_prompt("passage"), question, texts)
        reasoning.exchanges.append(scores.exchange)
        gains = (value - scores.values[0] for value in scores.values[1:])
        judged = [(passage, score + MODEL_WEIGHT * gain) for (passage, score), gain in zip(close, gains, strict=True)]
        return sorted(judged, key=lambda pair: -pair[1])


def fact_named(wanted: Sequence[str], passages: Sequence[Passage]) -> Passage | None:
    """The one labelled fact whose label is exactly these terms."""
    facts = {passage.value: passage for passage in passages if passage.label and {*terms(passage.label)} == {*wanted}}
    return next(iter(facts.values())) if len(facts) == 1 else None


def _could_answer(passage: Passage, question: str, shape: Shape) -> bool:
    is_mute = passage.text.endswith("?") or not any(map(str.isalpha, _with_heading(passage)))
    return not is_mute and _says_something_new(passage.text, question) and shape.fits(passage.text)


def _clause_about(question: str, text: str, shape: Shape) -> str:
    """Of "at 9 on Fridays, and at 11 on Sundays", only the part that has the question's name."""
    names = {*terms(" ".join(word for word in question.split()[1:] if word.istitle()))}
    clauses = [clause for clause in CLAUSE_END.split(text) if shape.answer and shape.fits(clause)]
    named = [clause for clause in clauses if names.intersection(terms(clause))]
    return named[0] if len(named) == 1 < len(clauses) else text


def _repeats(text: str, wanted: Sequence[str]) -> bool:
    return len({*terms(text)}.intersection(wanted)) > 1


def _says_something_new(text: str, question: str) -> bool:
    return not set(terms(text)) <= set(terms(question))


def _with_heading(passage: Passage) -> str:
    return f"{passage.heading}: {passage.text}" if passage.heading else passage.text


def read_answer(question: str, page: Page, model: LanguageModel, embedder: Embedder) -> tuple[Step, str | None]:
    started, reasoning = time.monotonic(), Reasoning()
    finding = Reader(model, embedder).find(question, passages_of(page), reasoning)
    answer = finding.answer if finding else None
    message = answer or tr("This page does not seem to say. Open the page that does, and ask again.")
    outcome = Outcome.WORKED if finding else Outcome.TARGET_MISSING
    return Step(question, outcome, READ_TEXT, time.monotonic() - started, message, reasoning=reasoning), answer
