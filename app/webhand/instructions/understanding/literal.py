"""Whether text spells out its steps, and so needs no plan."""

import re

from webhand.core.errors import StepError
from webhand.core.observations import Tab
from webhand.grounding.intents import Intent
from webhand.grounding.ordinals import ordinal_in
from webhand.instructions.understanding.clauses import sentences
from webhand.instructions.understanding.collect_commands import collect_request
from webhand.instructions.understanding.commands import JOINT, readings
from webhand.instructions.understanding.page_commands import page_command
from webhand.text.instructions import masked, plain, quotations
from webhand.text.words import FUNCTION_WORDS, spoken

ANY_TAB = (Tab("", "", current=True),)
_CHANGES_A_RECORD = re.compile(
    r'(?i:set|change|update) (?:(?!to )\S+ )+?(?:of|for|on) (?:[a-z]+ ){0,2}["“{#\d].* to '
    r"|(?i:change|update) the (?:(?!to )\S+ )+?(?:of|for|on) (?:the )?[A-Z].* to "
)
"""In "Change the priority of {ticket} to {priority}", the record has yet to be found."""


def is_literal(text: str) -> bool:
    """Whether it holds nothing but literal commands."""
    said = map(plain, sentences(text))
    return all(collect_request(sentence) or all(map(_is_command, _parts(sentence))) for sentence in said)


def has_command(text: str) -> bool:
    """Whether some clause of it is a literal command."""
    return any(_is_command(part) for sentence in sentences(text) for part in _parts(plain(sentence)))


def _parts(sentence: str) -> list[str]:
    """The sentence's clauses. In “Search for mugs and buy the cheapest”, only the first is a command."""
    edges = [0, *(edge for joint in JOINT.finditer(masked(sentence)) for edge in joint.span()), None]
    return [plain(sentence[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _is_command(part: str) -> bool:
    try:
        if page_command(part, ANY_TAB):
            return True
    except StepError:
        return True  # an invalid command, which following it will report
    return any(_is_whole(intent, part) for intent in readings(part)) and not _CHANGES_A_RECORD.match(part)


def _is_whole(intent: Intent, part: str) -> bool:
    """Not "Search for flights from Oslo to Rome", whose words may be for several fields."""
    if (
        intent.verb == "search"
        and not FUNCTION_WORDS.isdisjoint(spoken(intent.value or "")[1:])
        and not quotations(part)
    ):
        return False
    return not intent.lacks_value and (not intent.loose or bool(ordinal_in(intent.words)))
