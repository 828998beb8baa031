"""Answers to a page's warning about unsaved work. The instruction after the warning may as well be the next step."""

import re

from webhand.core.actions import AnswerDialog

_STAYS = r"stay|remain|keep|cancel|dismiss|decline|no|escape|(?:do not|don['’]?t) leave"
_LEAVES = r"leave|leaving|discard|ok|okay|yes|accept|confirm|agree"
_BUTTON = re.compile(
    rf"(?:(?:answer|click|press|say|choose)(?: on| to)? )?(?:the )?\W?(?:{_STAYS}|{_LEAVES})\b"
    r"(?:\W+(?:on|the|this|my|page|site|button|here|anyway|changes|editing|leave|leaving|stay|without|saving))*\W*",
    re.IGNORECASE,
)
_ABOUT_IT = re.compile(r"\b(warn\w*|ask(s|ed)|prompt\w*|dialog|alert|pop-?up|unsaved)\b", re.IGNORECASE)


def warning_answer(text: str) -> AnswerDialog | None:
    """A word for staying outweighs one for leaving, since staying loses nothing."""
    is_answer = _BUTTON.fullmatch(text) or _ABOUT_IT.search(text)
    if not (is_answer and re.search(rf"\b({_STAYS}|{_LEAVES})\b", text, re.IGNORECASE)):
        return None
    return AnswerDialog(accept=not re.search(rf"\b({_STAYS})\b", text, re.IGNORECASE))
