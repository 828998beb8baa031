"""A described value, copied from a document.

The model sees the likely passages together, since only its neighbours tell a total from a subtotal. It can answer
only with their own words or figures.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.models import Embedder, LanguageModel
from webhand.core.prompts import load_prompt
from webhand.core.steps import Considered, Reasoning
from webhand.extraction.answering.passages import Passage
from webhand.grounding.embeddings import closeness
from webhand.grounding.spans import NOT_SAID, copy_span
from webhand.text.ambiguity import AmbiguousValueError
from webhand.text.numbers import figures_in, plain_numbers, without_currency
from webhand.text.words import terms

MOST_SHOWN = 14
MOST_EMBEDDED = 120
MOST_FIGURES = 60
CLEAR_LEAD = 1.0
"""In log-likelihood, so the best figure must be about three times as likely as the next."""


@dataclass(frozen=True, slots=True)
class Reading:
    value: str
    passage: Passage


class ValueReader:
    """Each method returns no reading if the passages do not say, and several if the model is torn between them."""

    def __init__(self, model: LanguageModel, embedder: Embedder, reasoning: Reasoning) -> None:
        self._model, self._embedder, self._reasoning = model, embedder, reasoning

    def text(self, wanted: str, passages: Sequence[Passage]) -> list[Reading]:
        if not (shown := self._shortlist(wanted, passages)):
            return []
        span = copy_span(self._model, load_prompt("read-value"), _lines(shown), _question(wanted), self._reasoning)
        holding = [passage for passage in shown if span and span in passage.text]
        self._reasoning.summary = tr("The model copied it from the lines that fit best.")
        return [Reading(span, _source(wanted, holding))] if span and holding else []

    def number(self, wanted: str, passages: Sequence[Passage]) -> list[Reading]:
        """Each figure as it is written: see `plain_figure`."""
        shown = self._shortlist(wanted, [passage for passage in passages if figures_in(passage.text)])
        holding = defaultdict(list)
        for passage in shown:
            for figure in figures_in(passage.text):
                holding[figure].append(passage)
        if not holding:
            return []
        # The model may or may not write a currency's sign, so each figure is offered both ways.
        figures = list(holding)[-MOST_FIGURES:]
        meant = {without_currency(figure): figure for figure in figures} | {each: each for each in [*figures, NOT_SAID]}
        question = f"{_lines(shown)}\n{_question(wanted)}"
        scores = self._model.choose(load_prompt("read-value"), question, list(meant))
        best: dict[str, float] = {}
        for score, option in sorted(zip(scores.values, meant.values(), strict=True), reverse=True):
            best.setdefault(option, score)
        ranking = list(best.items())
        close = [option for option, score in ranking if score > ranking[0][1] - CLEAR_LEAD]
        self._reasoning.summary = tr("The model scored each number in the lines that fit best.")
        self._reasoning.candidates = [Considered(option, score, [option] == close) for option, score in ranking[:5]]
        self._reasoning.exchanges.append(scores.exchange)
        if close[0] == NOT_SAID:
            return []
        return [Reading(figure, _source(wanted, holding[figure])) for figure in close if figure in holding]

    def _shortlist(self, wanted: str, passages: Sequence[Passage]) -> Sequence[Passage]:
        """In reading order."""
        if len(passages) <= MOST_SHOWN:
            return passages
        words = set(terms(wanted))
        shared = {each.text: len(words.intersection(terms(each.text))) / (len(words) or 1) for each in passages}
        # Among equals, those near either end go first: that is where a long document sums itself up.
        places = sorted(range(len(passages)), key=lambda at: (-shared[passages[at].text], min(at, len(passages) - at)))
        texts = list(dict.fromkeys(passages[at].text for at in places))[:MOST_EMBEDDED]
        meanings = dict(zip(texts, closeness(wanted, texts, self._embedder), strict=True))
        best = set(sorted(texts, key=lambda text: -shared[text] - meanings[text])[:MOST_SHOWN])
        return [each for each in passages if each.text in best]


def plain_figure(figure: str, passages: Sequence[Passage]) -> str:
    """Written as `1234.50`. The document's other numbers settle what `1.234` means."""
    for others in ([], [other for passage in passages for other in figures_in(passage.text)]):
        with suppress(AmbiguousValueError):
            if number := plain_numbers("", [figure, *others])[0]:
                return number
    raise StepError(
        tr('"{figure}" has no one clear meaning as a number. Have this step read it as text.', figure=figure)
    )


def _lines(passages: Sequence[Passage]) -> str:
    return "".join(f"{passage.text}\n" for passage in passages)


def _question(wanted: str) -> str:
    return wanted if wanted.endswith("?") else f"What is {wanted}?"


def _source(wanted: str, holding: Sequence[Passage]) -> Passage:
    """Of the passages that hold the value, the last of those that share most words with its description."""
    return max(reversed(holding), key=lambda passage: len(set(terms(wanted)).intersection(terms(passage.text))))
