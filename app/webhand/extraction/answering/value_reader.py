"""A described value, copied from a document.

The model sees the likely passages together, since only its neighbours tell a total from a subtotal. It picks one
under a grammar and copies from that, so the value is always in the document.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.models import Embedder, LanguageModel, generate_typed
from webhand.core.prompts import load_prompt
from webhand.core.schemas import Choice
from webhand.core.steps import Considered, Reasoning
from webhand.extraction.answering.passages import LONGEST, Passage
from webhand.grounding.embeddings import closeness
from webhand.grounding.spans import NOT_SAID, copy_span
from webhand.text.ambiguity import AmbiguousValueError
from webhand.text.numbers import figures_in, plain_numbers
from webhand.text.words import terms

MOST_SHOWN = 14
MOST_EMBEDDED = 120


@dataclass(frozen=True, slots=True)
class Reading:
    value: str
    passage: Passage


class ValueReader:
    """Each method returns None if the passages do not say."""

    def __init__(self, model: LanguageModel, embedder: Embedder, reasoning: Reasoning) -> None:
        self._model, self._embedder, self._reasoning = model, embedder, reasoning

    def text(self, wanted: str, passages: Sequence[Passage]) -> Reading | None:
        passage = self._passage(wanted, passages)
        span = passage and copy_span(
            self._model, load_prompt("read-value"), passage.text, f"Wanted: {wanted}", self._reasoning
        )
        return Reading(span, passage) if passage and span else None

    def number(self, wanted: str, passages: Sequence[Passage]) -> Reading | None:
        """Written as `1234.50`. The document's other numbers settle what `1.234` means."""
        passage = self._passage(wanted, [each for each in passages if figures_in(each.text)])
        if passage is None:
            return None
        figure = self._pick("read-value", passage.text, wanted, figures_in(passage.text))
        others = [other for each in passages for other in figures_in(each.text)]
        number = _plain(figure, others)
        return Reading(number, passage) if number else None

    def _passage(self, wanted: str, passages: Sequence[Passage]) -> Passage | None:
        shown = {passage.text: passage for passage in self._shortlist(wanted, passages)}
        if not shown:
            return None
        line = self._pick("read-line", "\n".join(shown), wanted, [*shown, NOT_SAID])
        self._reasoning.summary = tr("This passage fits the question best, and the model copied the answer from it.")
        self._reasoning.candidates = [Considered(text, float(text == line), text == line) for text in shown]
        return shown.get(line)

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

    def _pick(self, prompt: str, text: str, wanted: str, options: Sequence[str]) -> str:
        choice = Choice(tuple(dict.fromkeys(options)))
        if len(choice.options) == 1:
            return options[0]
        answer = generate_typed(self._model, load_prompt(prompt), f"{text}\nWanted: {wanted}", choice, 2 * LONGEST)
        self._reasoning.exchanges.append(answer.exchange)
        return answer.value


def _plain(figure: str, others: Sequence[str]) -> str | None:
    try:
        return plain_numbers("", [figure])[0]
    except AmbiguousValueError as doubt:
        try:
            return plain_numbers("", [figure, *others])[0]
        except AmbiguousValueError:
            raise StepError(
                tr(
                    '"{figure}" could mean {readings}, and nothing else there says which. Read it as text.',
                    figure=figure,
                    readings=tr(" or ").join(doubt.readings.values()),
                )
            ) from doubt
