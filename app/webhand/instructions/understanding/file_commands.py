"""Instructions about the file that was downloaded last."""

import re

from webhand.core.actions import DOWNLOADED_FILE, SaveAs
from webhand.core.observations import Observation
from webhand.text.instructions import unquoted
from webhand.text.matching import holds_phrase
from webhand.text.words import spoken

DOWNLOAD = (
    r"(?:the|that|this) (?:(?:last|latest|just) )?(?:download|downloaded \w+|"
    r"\w+ (?:that )?(?:(?:I|you|we|was) )?(?:just )?(?:downloaded|saved))"
)
_NAMING = re.compile(
    rf"(?:save|rename|name|call) (?:it|{DOWNLOAD}|(?:the|that|this) (?:file|pdf)) "
    r"(?:(?:as|to|under(?: the name)?) )(?P<name>.+)|(?:name|call) (?:the|that) (?:file|download) (?P<bare>.+)",
    re.IGNORECASE,
)


def naming(text: str) -> SaveAs | None:
    found = _NAMING.fullmatch(text)
    return SaveAs(value=unquoted(found["name"] or found["bare"])) if found else None


def is_a_button(action: SaveAs, observation: Observation) -> bool:
    """Whether "Save it as a draft" means the page's own "Save as draft"."""
    name = spoken(re.sub(r"^an? ", "", str(action.value)))
    labels = (spoken(one.description.name) for one in observation.elements)
    return any("save" in label and holds_phrase(label, name) for label in labels)


def file_meant(words: str) -> str | None:
    """`DOWNLOADED_FILE`, if that is what the words say."""
    return DOWNLOADED_FILE if re.fullmatch(rf"it|{DOWNLOAD}", words, re.IGNORECASE) else None
