"""Elements named by their place: "the second result", "the last Delete button"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from statistics import mean

from webhand.grounding.candidates import Candidate, shape_of
from webhand.text.words import CONTROL_WORDS, ITEM_WORDS, OPENING_WORDS, spoken, stems, terms

PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
ORDINAL = re.compile(rf"\b(?:(?P<word>{'|'.join(PLACES)}|last)|(?P<number>[1-9]\d*)(?:st|nd|rd|th))\b", re.IGNORECASE)
FROM_THE_END = re.compile(r"[- ](?:to|from)[- ]last\b| from the (?:bottom|end)\b", re.IGNORECASE)
ANY_ITEM = stems(ITEM_WORDS - {"line"})  # "the second line" is usually a field
NEUTRAL = stems(OPENING_WORDS | CONTROL_WORDS)
PAGE_FRAME = ("header", "nav", "footer", "aside")


@dataclass(frozen=True, slots=True)
class Ordinal:
    index: int
    """From 0, or from -1 when counting from the end."""
    phrase: tuple[str, ...]
    """The ordinal and the word after it."""
    before: str
    counted: str
    """The words after it, which say what is counted."""


def ordinal_in(words: str) -> Ordinal | None:
    words, backwards = FROM_THE_END.subn("", words)
    match = ORDINAL.search(words)
    if match is None:
        return None
    word, counted = (match["word"] or "").lower(), words[match.end() :].strip()
    index = int(match["number"]) - 1 if match["number"] else -1 if word == "last" else PLACES.index(word)
    phrase = spoken(match[0]) + spoken(counted)[:1]
    return Ordinal(-1 - index if backwards else index, phrase, words[: match.start()], counted)


def series_for(ordinal: Ordinal, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The list that the ordinal counts along, one candidate for each item. Empty if no list fits the words."""
    wanted = set(terms(f"{ordinal.before} {ordinal.counted}")) - ANY_ITEM - NEUTRAL
    if not wanted and not ANY_ITEM.intersection(terms(ordinal.counted)):
        shown = (one for one in candidates if one.element.visibility != "hidden")
        return [one for one in shown if one.element.description.role in spoken(ordinal.counted)]
    fits = [(_fit(series, wanted), series) for series in _all_series(candidates)]
    fits = [(fit, series) for fit, series in fits if fit >= 0.5 or not wanted]
    return max(fits, key=lambda pair: 10 * pair[0] + _prominence(pair[1]), default=(0, []))[1]


def _all_series(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    """Runs of elements whose paths differ at one step only, as the items of a list do."""
    runs: dict[tuple[str, ...], list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        element = candidate.element
        if element.visibility == "hidden":
            continue
        steps = element.xpath.split("/")
        for depth in range(len(steps)):
            runs[("/".join(steps[:depth]), shape_of(element), *steps[depth + 1 :])].append(candidate)
        if candidate.name:
            runs[(candidate.name,)].append(candidate)
    return [run for run in runs.values() if len(run) > 1]


def _fit(series: list[Candidate], wanted: set[str]) -> float:
    def share(candidate: Candidate) -> float:
        own = {*terms(candidate.name), *terms(candidate.details), *terms(candidate.element.description.role)}
        return (len(wanted & own) + 0.5 * len(wanted & set(candidate.all_terms) - own)) / len(wanted)

    return mean(map(share, series)) if wanted else 0.0


def _prominence(series: list[Candidate]) -> float:
    """High for a long list of distinct, wordy titles in the body of the page."""
    first = series[0].element
    distinct = len({candidate.name for candidate in series}) / len(series)
    length = mean(min(len(candidate.name), 60) for candidate in series)
    in_heading = bool(re.search(r"/h[1-6]\[", first.xpath))
    in_frame = first.description.region in PAGE_FRAME
    return 0.5 * log(min(len(series), 10)) + 2 * distinct + log(1 + length) + 1.5 * in_heading - 4 * in_frame
