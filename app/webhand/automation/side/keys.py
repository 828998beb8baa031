"""The text and `${KEY_…}` codes of `sendKeys` as actions."""

import re
from collections.abc import Iterator

from webhand.automation.side.project import UnmappableError
from webhand.automation.side.variables import Variables
from webhand.core.actions import Action, Press, Type
from webhand.core.i18n import tr
from webhand.core.targets import Target

_CODE = re.compile(r"\$\{KEY_(\w+)\}")
_MODIFIERS = {
    "SHIFT": "Shift",
    "CONTROL": "Control",
    "CTRL": "Control",
    "ALT": "Alt",
    "META": "Meta",
    "COMMAND": "Meta",
}
_SPELLINGS = {
    "Enter": "ENTER RETURN",
    "Tab": "TAB",
    "Escape": "ESCAPE ESC",
    "Backspace": "BACKSPACE BACK_SPACE BKSP",
    "Delete": "DELETE DEL",
    "Insert": "INSERT INS",
    "Home": "HOME",
    "End": "END",
    "PageUp": "PAGE_UP PGUP",
    "PageDown": "PAGE_DOWN PGDN",
    **{f"Arrow{way.title()}": f"{way} ARROW_{way}" for way in ("LEFT", "RIGHT", "UP", "DOWN")},
    **{f"F{number}": f"F{number}" for number in range(1, 13)},
    **{str(digit): f"NUMPAD{digit} N{digit}" for digit in range(10)},
    " ": "SPACE",
}
_KEYS = {code: key for key, codes in _SPELLINGS.items() for code in codes.split()}


def key_actions(target: Target, text: str, variables: Variables) -> list[Action]:
    first, *rest = _CODE.split(text.strip())
    actions: list[Action] = []
    if first:
        submit = bool(rest) and _KEYS.get(rest[0]) == "Enter"
        actions.append(Type(target=target, value=variables.interpolate(first, strip=False), append=True, submit=submit))
        rest = ["NULL", *rest[1:]] if submit else rest
    for keys in _chords(rest, variables):
        # Only the first goes to the element: a key may have moved the focus on.
        actions.append(Press(keys=keys, target=None if actions else target))
    return actions


def _chords(pieces: list[str], variables: Variables) -> Iterator[tuple[str, ...]]:
    """The pieces are codes, each followed by a text. A modifier stays down until it is named again."""
    held: list[str] = []
    for code, text in zip(pieces[::2], pieces[1::2], strict=True):
        if code == "NULL":
            held = []
        elif key := _MODIFIERS.get(code):
            held = [each for each in held if each != key] if key in held else [*held, key]
        elif code in _KEYS:
            yield (*held, _KEYS[code])
        else:
            raise UnmappableError(tr("There is no key called {name}.", name=f"KEY_{code}"))
        if not isinstance(letters := variables.interpolate(text, strip=False), str):
            raise UnmappableError(tr("It types a variable after a key. Split it into two commands."))
        yield from ((*held, "Enter" if letter == "\n" else letter) for letter in letters)
