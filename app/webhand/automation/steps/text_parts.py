"""Taking a part of a text, with no patterns for the person to write."""

import re
from collections.abc import Callable, Iterator

from webhand.automation.format import Part, TakePart
from webhand.automation.steps.context import Context
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.steps import StepEvent
from webhand.core.values import Value

_PATTERNS: dict[Part, str] = {
    "text": r"(?s)\S(?:.*\S)?",
    "line": r"\S(?:.*\S)?",
    "word": r"\w(?:\S*\w)?",
    "number": r"(?:(?<!\w)[-−])?(?:\d{1,3}(?:[ \u00a0\u202f'’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*)",
    "email": r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+",
}


def take_part(step: TakePart, context: Context) -> Iterator[StepEvent]:
    yield context.assign(step, part_of(step, context.text))


def part_of(step: TakePart, resolve: Callable[[Value], str]) -> str:
    text = resolve(step.value)
    if after := resolve(step.after):
        text = text[_find(after, text).end() :]
    if before := resolve(step.before):
        text = text[: _find(before, text).start()]
    parts: list[str] = re.findall(_PATTERNS[step.part], text)
    if abs(step.position) > len(parts):
        raise StepError(tr('"{text}" has no such part. Change what this step takes.', text=text.strip()[:80]))
    return parts[step.position - 1 if step.position > 0 else step.position]


def _find(words: str, text: str) -> re.Match[str]:
    """Whatever the letter case, and however wide the spaces."""
    found = re.search(r"\s+".join(map(re.escape, re.split(r"\s+", words))), text, re.IGNORECASE)
    if found is None:
        raise StepError(tr('"{words}" is not in "{text}". Change what this step takes.', words=words, text=text[:80]))
    return found
