"""Which of the site's words the plan's words mean: by spelling where that settles it, else by a closed question."""

from collections.abc import Collection, Sequence
from typing import Literal, TypeAlias

from webhand.agent.memo import Memo
from webhand.core.i18n import tr
from webhand.core.models import Embedder, LanguageModel
from webhand.core.prompts import load_prompt
from webhand.core.steps import Considered, Reasoning
from webhand.grounding.embeddings import closeness
from webhand.text.words import LABEL_FILLER, spoken, stems, terms

Topic: TypeAlias = Literal["field", "kind", "option", "control"]
Pair: TypeAlias = Literal["same", "deed", "kind", "short"]
"""The prompts that ask about two texts: two labels, a deed and a button, a kind and a page, or two names."""

SURE = 0.75
"""The likeness from which one text holds all the words of the other. Meaning alone stays below it."""
CLEAR_LEAD = 0.08
MOST_OFFERED: dict[Topic, int] = {"field": 12, "kind": 4, "option": 8, "control": 8}
MOST_CONFIRMED = 3
SAME: dict[Pair, float] = {"same": -0.8, "deed": -2.8, "kind": 0.0, "short": 1.2}
SAME_TO_OVERWRITE, SURELY_SAME = 0.0, 0.5
"""The model's log-odds that two labels mean the same. It leans towards "different"."""
SURELY_WHOLE = 2.5
"""The log-odds that a button deletes the whole record. The model leans towards that."""
IN_DOUBT = 0.6
"""Within these log-odds about a kind, the model is asked again as if about two labels."""
AKIN, ROOT = 1.0, 6
"""Added for two words with a root in common, and the letters that make one."""
MOST_EMBEDDED = 80
LONGEST_LABEL = 8
"""In words."""
NONE = "(none)"
DOUBT = 0.0
"""The evidence that an answer needs: the nats by which the model prefers it to "none", plus its weighted score."""
SCORE_WEIGHT = 4.0
_FILLER = stems(LABEL_FILLER)


def likeness(wanted: str, label: str) -> float:
    """1 for the same words, from `SURE` up if either holds all of the other's, and less for a part in common."""
    one, other = set(terms(wanted)), set(terms(label))
    if not (common := one & other):
        return 0.0
    if spoken(wanted) == spoken(label):
        return 1.0
    share = len(common) / len(one | other)
    return SURE + 0.2 * share if common in (one, other) else 0.6 * share


def field_likeness(wanted: str, label: str) -> float:
    """As `likeness`, but "Customer" is not the "customer reference": a shorter label must have the last word."""
    head = [term for term in terms(wanted) if term not in _FILLER][-1:]
    return likeness(wanted, label) * (1 if set(head) <= set(terms(label)) else 0.5)


def says(label: str, wording: str) -> bool:
    """Whether the label has all of the wording."""
    return bool(terms(wording)) and set(terms(wording)) <= set(terms(label))


def clear_leader(scores: Sequence[float], least: float = SURE) -> int | None:
    first, second, *_ = [*sorted(scores, reverse=True), 0.0, 0.0]
    return scores.index(first) if first >= least and (first - second >= CLEAR_LEAD or second < first == 1) else None


class Matcher:
    def __init__(self, model: LanguageModel, embedder: Embedder, memo: Memo) -> None:
        self._model, self._embedder, self._memo = model, embedder, memo
        self.reasoning = Reasoning()
        """What was weighed since the last step."""

    def scores(self, wordings: Sequence[str], labels: Sequence[str]) -> list[float]:
        """For each label, its likeness to the nearest wording, or how close it is in meaning."""
        scores = [max(likeness(wording, label) for wording in wordings) for label in labels]
        nearest = sorted(range(len(labels)), key=lambda index: -scores[index])[:MOST_EMBEDDED]
        for wording in wordings:
            meanings = closeness(wording, [_short(labels[index]) for index in nearest], self._embedder)
            for index, meaning in zip(nearest, meanings, strict=True):
                scores[index] = max(scores[index], (SURE - CLEAR_LEAD) * meaning)
        return scores

    def pick(
        self,
        topic: Topic,
        wanted: str,
        labels: Sequence[str],
        *,
        wordings: Sequence[str] = (),
        doubt: float = DOUBT,
    ) -> int | None:
        """The first label that means what is wanted. `wordings` are compared with the labels in its place."""
        distinct = [label for label in dict.fromkeys(labels) if label]
        compare = field_likeness if topic == "field" else likeness
        for wording in wordings or [wanted]:
            if (leader := clear_leader([compare(wording, label) for label in distinct])) is not None:
                self.reasoning.summary = tr("The page uses the same words.")
                return labels.index(distinct[leader])
        return self.ask(topic, wanted, labels, wordings=wordings, doubt=doubt)

    def recall(self, topic: Topic, wanted: str, labels: Sequence[str]) -> int | None:
        """The label that was chosen for the same question before."""
        chosen = (labels.index(label) for label in self._memo.meant.get(f"{topic}: {wanted}", ()) if label in labels)
        if (index := next(chosen, None)) is not None:
            self.reasoning.summary = tr("It was this one before.")
        return index

    def ask(
        self,
        topic: Topic,
        wanted: str,
        labels: Sequence[str],
        *,
        value: str = "",
        wordings: Sequence[str] = (),
        scores: Sequence[float] = (),
        filled: Collection[str] = (),
        doubt: float = DOUBT,
    ) -> int | None:
        """Put the labels that score best to the model, in the page's order.

        A `value` is an example of what is wanted. A field that is `filled` needs more evidence, to be overwritten.
        """
        if (known := self.recall(topic, wanted, labels)) is not None:
            return known
        refused = {"", *self._memo.not_meant.get(question := f"{topic}: {wanted}", ())}
        if refused.issuperset(labels):
            return None
        scores = scores or self.scores(wordings or [wanted], labels)
        offered: dict[str, int] = {}
        for index in sorted(range(len(labels)), key=lambda index: -scores[index]):
            if labels[index] and len(offered) < MOST_OFFERED[topic]:
                offered.setdefault(_short(labels[index]), index)
        if refused.issuperset(labels[index] for index in offered.values()):
            return None
        odds = self._odds(topic, f"{wanted}: {value}" if value else wanted, sorted(offered, key=offered.__getitem__))
        evidence = {index: odds[name] + SCORE_WEIGHT * scores[index] for name, index in offered.items()}
        ranked = sorted(evidence, key=lambda index: -evidence[index])
        if topic == "field":
            best = self._confirmed(wanted, labels, ranked[:MOST_CONFIRMED], "same", filled)
        elif topic == "kind":
            best = self._confirmed(wanted, labels, ranked, "kind")
        else:
            best = ranked[0] if evidence[ranked[0]] > doubt else None
        self.reasoning.summary = tr("The model found this one likeliest.")
        self.reasoning.candidates = [Considered(labels[at], evidence[at], at == best) for at in evidence]
        self._memo.note(question, [labels[at] for at in evidence], None if best is None else labels[best])
        return best

    def is_same(self, wanted: str, label: str, prompt: Pair = "same") -> bool:
        """Whether the label names what is wanted, in other words or another language."""
        question = f"{'field' if prompt == 'same' else prompt}: {wanted}"
        if likeness(wanted, label) == 1 or label in self._memo.meant.get(question, ()):
            return True
        if not label or label in self._memo.not_meant.get(question, ()):
            return False
        is_same = self._sameness(wanted, label, prompt) > SAME[prompt]
        self._memo.note(question, [label], label if is_same else None)
        return is_same

    def _odds(self, topic: Topic, wanted: str, names: Sequence[str]) -> dict[str, float]:
        """The nats by which the model prefers each name to "none"."""
        if topic == "kind" or (topic == "field" and len(names) < MOST_CONFIRMED):
            return dict.fromkeys(names, 0.0)
        text = f"{_short(wanted, 14)}\n{topic.title()}s: {' | '.join(names)}"
        answer = self._model.choose(load_prompt(topic), text, [*names, NONE])
        self.reasoning.exchanges.append(answer.exchange)
        return {name: odds - answer.values[-1] for name, odds in zip(names, answer.values, strict=False)}

    def _confirmed(
        self, wanted: str, labels: Sequence[str], ranked: Sequence[int], prompt: Pair, filled: Collection[str] = ()
    ) -> int | None:
        """The one of the likeliest that the model, asked of it alone, takes most surely for the same."""
        sameness: dict[int, float] = {}
        for index in ranked:
            sameness[index] = self._sameness(wanted, labels[index], prompt)
            if sameness[index] > SURELY_SAME and prompt == "same":
                break
        best = max(sameness, key=sameness.__getitem__)
        return best if sameness[best] > (SAME_TO_OVERWRITE if labels[best] in filled else SAME[prompt]) else None

    def _sameness(self, wanted: str, label: str, prompt: Pair) -> float:
        text = f'"{_short(wanted)}" and "{_short(label)}"'
        answer = self._model.choose(load_prompt(prompt), text, ("same", "different"))
        self.reasoning.exchanges.append(answer.exchange)
        odds = answer.values[0] - answer.values[1]
        if prompt == "kind" and abs(odds) < IN_DOUBT:
            return self._sameness(f"{wanted}s", label, "same") - SAME["same"]
        words = [*terms(wanted), *terms(label)]
        is_akin = len(words) == 2 and words[0][:ROOT] == words[1][:ROOT]
        return odds + AKIN * is_akin

    def is_ticked(self, request: str, label: str) -> bool:
        """Whether the request wants the tick box on."""
        return self._affirms("tick", f"{request}\nTick box: {label}", f"tick: {label} for {request}")

    def is_mentioned(self, request: str, label: str) -> bool:
        return self._affirms("mentioned", f"{request}\nAbout: {label}", f"mentioned: {label} in {request}")

    def deletes_the_whole(self, label: str, kind: str) -> bool:
        """Whether a button on a record's page deletes the record, and not a part of it."""
        return self._affirms("whole", f"{label}\nRecord: {kind}", f"whole: {label} of {kind}", margin=SURELY_WHOLE)

    def wants_a_number(self, question: str) -> bool:
        return self._affirms("figure", question, f"figure: {question}", ("number", "names"))

    def _affirms(
        self, prompt: str, text: str, question: str, answers: tuple[str, str] = ("yes", "no"), margin: float = 0.0
    ) -> bool:
        if question not in self._memo.meant:
            answer = self._model.choose(load_prompt(prompt), text, answers)
            self.reasoning.exchanges.append(answer.exchange)
            self._memo.meant[question] = ["yes" if answer.values[0] - answer.values[1] >= margin else "no"]
        return self._memo.meant[question] == ["yes"]


def _short(text: str, words: int = LONGEST_LABEL) -> str:
    return " ".join(text.replace("|", " ").split()[:words])
