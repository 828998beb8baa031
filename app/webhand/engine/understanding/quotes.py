"""Quoted text in an instruction. It is a value or a label, so nothing inside it may be read as wording."""

import re

from webhand.core.values import PLACEHOLDER

# An apostrophe opens a quotation only before a word, and closes it only after one.
QUOTED = re.compile(r"""(?<!\w)(?:"(.*?)"|'(.*?)'|‘(.*?)’|`(.*?)`)(?!\w)|[“„](.*?)[”“]|«\s?(.*?)\s?»""", re.DOTALL)
_OPAQUE = re.compile(f"{QUOTED.pattern}|{PLACEHOLDER.pattern}", re.DOTALL)
FILLER = "\ufffc"


def masked(text: str) -> str:
    """The text at the same length, with quotations and `{names}` blanked, so that a match's span fits the original."""
    return _OPAQUE.sub(lambda match: FILLER * len(match[0]), text)


def quotations(text: str) -> list[str]:
    return [_inside(match) for match in QUOTED.finditer(text)]


def is_marked(text: str) -> bool:
    """Whether the text is wholly a quotation or a `{name}`."""
    return not masked(text).strip(FILLER + " ")


def unquoted(text: str) -> str:
    """The text without the marks around it, if it is one quotation."""
    match = QUOTED.fullmatch(text)
    return _inside(match) if match and len(quotations(text)) == 1 else text


def _inside(match: re.Match[str]) -> str:
    return next(group for group in match.groups() if group is not None)
