"""The visible text of a page, in pieces small enough to quote."""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from webhand.browser.page import Page

LONGEST = 220
LONGEST_LABEL = 40
SENTENCE_END = re.compile(
    r"(?<=[^\W\d_]{3}[.!?])\s+(?=[A-Z“\"])|(?:(?<=\d[.!?])|(?<=[\d ][a-z]{2}\.))\s+(?=[A-Z][a-z]+ [a-z])"
)


@dataclass(frozen=True, slots=True)
class Passage:
    key: str
    """The element that shows it."""
    text: str
    heading: str = ""
    region: str = ""
    is_title: bool = False
    """It is an `h1`, or a heading in the page's banner."""
    label: str = ""
    """With `value`, the two halves of a fact such as "Weight: 2 kg"."""
    value: str = ""


def passages_of(page: Page) -> list[Passage]:
    """In reading order, the top document first."""
    frames = reversed(page.call_in_every_frame("passages", "read"))
    return [passage for frame in frames for unit in json.loads(frame) for passage in _passages(**unit)]


def passages_in(text: str) -> list[Passage]:
    """Of a text that no one element stands for."""
    return list(_passages("", [" ".join(text.split())]))


def outline(page: Page, passage: Passage) -> None:
    if passage.key and (element := page.element(passage.key)):
        page.outline([element])


def _passages(key: str, pieces: list[str], **place: Any) -> Iterator[Passage]:
    if len(pieces) > 2 and len(pieces) % 2 == 0 and all(label.endswith(":") for label in pieces[::2]):
        for start in range(0, len(pieces), 2):  # A row with several facts.
            yield from _passages(key, pieces[start : start + 2], **place)
        return
    text = " · ".join(pieces)
    halves = pieces if len(pieces) > 1 else text.split(": ", 1)
    if len(halves) == 2 and len(halves[0]) <= LONGEST_LABEL and len(text) <= LONGEST:
        label = halves[0].rstrip(": ")
        yield Passage(key, f"{label}: {halves[1]}", label=label, value=halves[1], **place)
        return
    for sentence in SENTENCE_END.split(text):
        yield from (Passage(key, part, **place) for part in textwrap.wrap(sentence, LONGEST))
