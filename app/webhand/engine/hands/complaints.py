"""Telling a form's complaint from its thanks."""

import re
from dataclasses import dataclass

from webhand.engine.skills.matching import fold

# All are matched against folded text: lower case, with no accents or punctuation.
_FAILURE = re.compile(
    r"(?<!no )(?<!0 )(?<!without )\b(errors?|invalid|incorrect|wrong|failed|failure|unsuccessful|denied|declined"
    r"|(is|are) (required|missing|mandatory|taken)|(can ?not|can t|could ?not|couldn t|unable to)(?! (wait|be undone))"
    r"|(not|isn t|wasn t) (a |an |be |been )?(valid|correct|right|allowed|recogni[sz]ed|accepted|saved|sent|submitted)"
    r"|(do|does) ?(not|n t) match|too (short|long|weak|many|large|small|young)|already (been )?(taken|exists|in use|used|registered)"
    r"|has expired|try again|fehler|ungultig\w*|falsch\w*|erforderlich|pflichtfeld|erreur|invalide|obligatoire|incorrecte?"
    r"|obligatorio|invalid[oa]|incorrect[oa]|no es valid[oa]|errore|non valid[oa]|obbligatorio|erro|obrigatorio|ongeldig\w*"
    r"|verplicht|ogiltig\w*|bład|ошибка)\b|^required( field)?$|错误|エラー"
)
_REQUEST = re.compile(
    r"^(\w+ )?(please )?(enter|fill|choose|select|pick|provide|tick|check|correct|complete|give|add|accept|agree|fix|type|write)\b"
    r"|\bplease (enter|fill|choose|select|pick|provide|tick|correct|complete|give|accept|agree|fix)\b"
    r"|\b(must|needs? to|should be|at least|is needed|missing|bitte (geben|fullen|wahlen)|veuillez|por favor)\b"
)
_SUCCESS = re.compile(
    r"\b(thanks?|success\w*|saved|sent|done|created|updated|added|removed|deleted|received|confirmed|booked|submitted"
    r"|completed|welcome|check your (e ?mail|inbox)|danke|erfolgreich|merci|succes|gracias|grazie|obrigad[oa]|bedankt)\b"
)
_LEGEND = re.compile(r"\*|\ball fields\b|\bmarked\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Notice:
    """A piece of text that the page shows after a form was sent."""

    text: str
    fresh: bool
    marked: bool
    """Its classes call it an error."""
    red: bool
    live: bool
    """It is in an alert or a status line."""
    by_field: bool


def says_failure(text: str) -> bool:
    return bool(_FAILURE.search(fold(text)))


def asks_for_correction(text: str) -> bool:
    return says_failure(text) or (bool(_REQUEST.search(fold(text))) and not _SUCCESS.search(fold(text)))


def complains(notice: Notice, *, has_fields: bool, page_is_new: bool, page_moved_on: bool) -> bool:
    """`page_moved_on` says that an older notice is no longer the page's last word."""
    text = notice.text
    if (not notice.fresh and page_moved_on) or (_LEGEND.search(text) and not notice.marked and not notice.live):
        return False
    if notice.marked:
        return says_failure(text) or (has_fields and not _SUCCESS.search(fold(text)))
    if notice.red and notice.by_field and not _SUCCESS.search(fold(text)) and not page_is_new:
        return True
    if notice.red or notice.live:
        return asks_for_correction(text) if has_fields else says_failure(text)
    return has_fields and asks_for_correction(text)
