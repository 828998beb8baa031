"""The evidence for each candidate, as named numbers near 0 to 1. Fitted weights turn them into a score."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from webhand.core.resources import resource_text
from webhand.grounding.candidates import Candidate, Kind, Query, Recent
from webhand.text.matching import Likeness
from webhand.text.words import naming_terms, terms

Features: TypeAlias = dict[str, float]

ASKS_AGAIN = re.compile(r"\b(again|confirm\w*|repeat|re-?(type|enter)|verify|once more)\b", re.IGNORECASE)
ASKS_SECRET = re.compile(r"\b(pass\w*|pin|secret)\b", re.IGNORECASE)
TAKES_VALUE = (Kind.FIELD, Kind.LIST)
WEIGHTS_FILE = "grounding-weights.json"


class Wording:
    """Evidence from the words that the query and a candidate share."""

    def __init__(self, query: Query, candidates: Sequence[Candidate]) -> None:
        self._query = query
        self._head = naming_terms(query.head)
        self._place = naming_terms(query.place)
        self._options = {candidate: [terms(option) for option in candidate.element.options] for candidate in candidates}
        self._frequency = Counter(term for candidate in candidates for term in set(candidate.all_terms))
        vocabulary = {term for options in self._options.values() for option in options for term in option}
        vocabulary |= self._frequency.keys()
        self._likeness = Likeness(query.words, vocabulary)
        self._naming = Likeness(query.naming, vocabulary)
        self._asks_again = bool(ASKS_AGAIN.search(query.naming))
        self._asks_secret = bool(ASKS_SECRET.search(query.naming))

    def option_said(self, candidate: Candidate) -> str | None:
        """The option of a list that the query mentions in full; the longest, if several."""
        said = [
            (len(words), option)
            for option, words in zip(candidate.element.options, self._options[candidate], strict=True)
            if self._naming.mentioned(words) >= 0.8
        ]
        return max(said, key=lambda pair: pair[0])[1] if said else None

    def features(self, candidate: Candidate) -> Features:
        query, found, described = self._query, self._likeness.found, candidate.element.description
        option = self.option_said(candidate)
        name, notes, details = terms(candidate.name), terms(candidate.notes), terms(candidate.details)
        everything = candidate.all_terms + terms(option or "")
        row = [term for term in terms(described.row) if term not in name and self._frequency[term] <= 4]
        left_over = 1 - found(query.specifics, everything) if query.specifics else 0.0
        # The first word is mostly the verb, which no element needs to account for.
        spare = min(1.0, (1 - found(query.terms[1:], everything)) * len(query.terms[1:]) / 2)
        takes_value = candidate.kind in TAKES_VALUE
        return {
            "name said": self._naming.mentioned(name),
            "name said in full": self._naming.mentioned(name) >= 0.8,
            "head in name": found(self._head, name),
            "head in notes": found(self._head, notes),
            "head in description": found(self._head, name + details),
            "head in description in full": found(self._head, name + details) >= 0.8,
            "place in name": found(self._place, name + details),
            "place in purpose": found(self._place, terms(candidate.purpose)),
            "place in context": found(self._place, terms(candidate.context)),
            "words accounted for": found(query.terms, everything),
            "row said": found(query.specifics or self._place, row),
            "group said": self._likeness.mentioned(terms(described.group)),
            "option said": option is not None,
            "option not said": bool(candidate.element.options) and option is None and bool(left_over),
            "value for a field": takes_value and bool(query.brings_value or left_over),
            "value for no field": 0.0 if takes_value else max(left_over, query.brings_value),
            "words to spare, for a field": takes_value * spare,
            "words to spare, for no field": (not takes_value) * spare,
            "confirms unasked": "confirm" in notes and not self._asks_again,
            "confirms, unlike what is asked": self._asks_again and takes_value and "confirm" not in notes,
            "secret unlike what is asked": takes_value and self._asks_secret != (described.input_type == "password"),
            "name unlike in part": len(name) > 1
            and 0 < self._naming.mentioned(name) < 0.8
            and 0 < found(self._head, name + details) < 0.8,
        }


def standing(candidate: Candidate, recent: Recent) -> Features:
    """Evidence from what the candidate is, where it stands, and what was just done."""
    element, last = candidate.element, recent.last
    in_same_form = last is not None and bool(element.form) and element.form == last.form
    return {
        **{f"is {kind}": candidate.kind is kind for kind in Kind},
        "is link": element.description.role == "link",
        "submits": element.submits,
        "hidden": element.visibility == "hidden",
        "in page frame": element.description.region in ("header", "nav", "footer"),
        "in same form": in_same_form,
        "leaves the form": last is not None and bool(last.form) and not in_same_form,
        "comes next": in_same_form and last is not None and 0 < element.number - last.number <= 2,
        "already done": element.key in recent.keys,
    }


@dataclass(frozen=True, slots=True)
class Weights:
    """A score is the log-odds that a candidate is meant, against nothing on the page being meant."""

    by_feature: Mapping[str, float]

    def score(self, features: Mapping[str, float]) -> float:
        return sum(self.by_feature.get(name, 0.0) * value for name, value in features.items())


@cache
def fitted_weights() -> dict[str, Weights]:
    """One set for each kind of wording, before and after the language model is heard."""
    return {name: Weights(weights) for name, weights in json.loads(resource_text(WEIGHTS_FILE)).items()}
