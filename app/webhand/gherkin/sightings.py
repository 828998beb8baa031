"""Which quotations of a Then should be on the page, and which should not."""

import re

from webhand.engine.understanding.quotes import FILLER, masked, quotations
from webhand.retrieval.words import FUNCTION_WORDS, spoken, terms

NEGATION = re.compile(
    r"\b(not|no|never|neither|nor|without|cannot|disappears?|disappeared|gone|absent|hidden|removed)\b|\w+n['’]t\b",
    re.IGNORECASE,
)
FRAMING = frozenset(
    terms(
        "should must will see seen shown displayed visible appear page screen "
        "message text say told has have been get user successfully not no longer"
    )
)
_AROUND_QUOTATIONS = FRAMING | frozenset(
    terms(
        "do does can able now still also then any anymore anywhere somewhere both following show contain include read "
        "mention present listed exist receive find tell stating word visitor customer site "
        "button link field label tab item entry row list table result form"
    )
)
_KINDS_OF_TEXT = "message|text|error|warning|notice|notification|alert|banner|confirmation|greeting|heading|headline"
# "a welcome message" and "the summary says" only introduce the words.
_INTRODUCTION = re.compile(
    rf"\b(?:(?:an?|the) (?:[a-z]+ )?|success )?(?:{_KINDS_OF_TEXT})\b"
    r"|^the (?:[a-z]+ ){1,2}?(?=\s*(?:should +|must +|does +)?(?:say|show|read|display)s?\b)",
    re.IGNORECASE,
)
_MORE_THAN_PRESENCE = frozenset(["under", "next", "first", "last", "second", "only", "same", "red", "green"])
_JOINT = re.compile(r"(?:,? (?:(and|but|or)\b|(?=(?:nor|without|with no)\b))|,)", re.IGNORECASE)


def sightings(text: str) -> list[tuple[str, bool]]:
    """Each quotation, with whether it is there. None at all if the line says anything more than that."""
    joints = list(_JOINT.finditer(masked(text)))
    spans = zip([0, *(joint.end() for joint in joints)], [*(joint.start() for joint in joints), len(text)], strict=True)
    clauses = [text[start:end] for start, end in spans]
    if not all(map(_only_frames, clauses)):
        return []
    there = [not NEGATION.search(masked(clause)) for clause in clauses]
    # A bare quotation is part of a list, and shares the verb before it or, failing that, after it.
    worded = [index for index, clause in enumerate(clauses) if masked(clause).strip(f"{FILLER} ")] or [0]
    there = [there[max((each for each in worded if each <= index), default=worded[0])] for index in range(len(clauses))]
    for index, joint in enumerate(joints, 1):
        word = (joint[1] or "").lower()
        if (word == "or" and (there[index] or there[index - 1])) or (word == "but" and index not in worded):
            return []
    return [(words, seen) for clause, seen in zip(clauses, there, strict=True) for words in quotations(clause)]


def _only_frames(clause: str) -> bool:
    wording = masked(clause).replace(FILLER, " ").strip()
    if len(quotations(clause)) != 1 or len(NEGATION.findall(wording)) > 1 or _MORE_THAN_PRESENCE & set(spoken(wording)):
        return False
    rest = spoken(_INTRODUCTION.sub(" ", NEGATION.sub(" ", wording)))
    return all(word in FUNCTION_WORDS or set(terms(word)) <= _AROUND_QUOTATIONS for word in rest if word.isalnum())
