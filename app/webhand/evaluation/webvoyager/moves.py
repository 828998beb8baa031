"""WebVoyager's way of writing an action, such as `Type [3]; Oslo`, parsed into ours."""

import re
from collections.abc import Callable

from webhand.core.actions import Action, Click, GoTo, Navigate, Scroll, Type, Wait
from webhand.core.errors import StepError
from webhand.core.plans import Ending
from webhand.core.targets import Target

SEARCH_ENGINE = "https://www.google.com/"
WAIT_SECONDS = 5

_LABEL = r"\[?(\d{1,9})\]?"
_THOUGHT = re.compile(r"\AThought:.*?\bAction:", re.DOTALL)


def parse_move(reply: str, labelled: Callable[[int], Target]) -> Action | Ending:
    """`labelled` gives the element that has a number. Raises `StepError` for a reply in any other form."""
    move = _THOUGHT.sub("", reply.strip()).strip()

    def form(pattern: str) -> re.Match[str] | None:
        return re.fullmatch(pattern, move, re.IGNORECASE | re.DOTALL)

    if found := form(rf"Click\s*{_LABEL}\.?"):
        return Click(target=labelled(int(found[1])))
    if found := form(rf"Type\s*{_LABEL}[;\s]+(.+)"):
        return Type(target=labelled(int(found[1])), value=_unbracketed(found[2]), submit=True)
    if found := form(rf"Scroll\s*(?:{_LABEL}|\[?WINDOW\]?)[;\s]+\[?(?:(up)|down)\]?\.?"):
        return Scroll(direction="up" if found[2] else "down", target=labelled(int(found[1])) if found[1] else None)
    if found := form(r"ANSWER[;\s]+(.+)"):
        return Ending("done", _unbracketed(found[1]))
    if form(r"Wait\.?"):
        return Wait(seconds=WAIT_SECONDS)
    if form(r"GoBack\.?"):
        return Navigate(way="back")
    if form(r"Google\.?"):
        return GoTo(value=SEARCH_ENGINE)
    raise StepError(f'"{move[:80]}" is not one of the actions. Write one such as Click [3].')


def _unbracketed(text: str) -> str:
    return found[1] if (found := re.fullmatch(r"\[([^\[\]]*)\]", text)) else text
