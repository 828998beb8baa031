"""Ways to put text in a field, and whether the field took it."""

import re
from collections.abc import Callable

from selenium.webdriver import Keys

from webhand.core.codegen import SELECT_ALL
from webhand.executor.gestures import Gestures, Node, Wanted
from webhand.text.numbers import possible_numbers

Way = Callable[[Gestures, Node, Wanted], None]

INSERT = "arguments[0].focus(); document.execCommand('insertText', false, arguments[1])"
HOLD_FORM = (
    "arguments[0].form.addEventListener('submit', (event) => { event.preventDefault();"
    " event.stopImmediatePropagation() }, "
    "{capture: true, signal: (document.enterInPlace = new AbortController()).signal})"
)
RELEASE_FORM = "document.enterInPlace?.abort()"

# As keys, a tab would leave the field, private-use characters are WebDriver's own, and Chrome refuses emoji.
_NOT_KEYS = re.compile("([\x00-\x09\x0b-\x1f\ue000-\uf8ff\U00010000-\U0010ffff]+)")
_MASK_MARKS = re.compile(r"[\s()\-./_+,:$€£¥%]")
_AMOUNT = re.compile(r"[^\w]{0,3}\d[\d, ]*([.,]\d\d?)\s?[^\d]{0,3}|-\d+")


def type_in(gestures: Gestures, field: Node, wanted: Wanted) -> None:
    """For an empty field, which has nothing to select."""
    gestures.keys(field, wanted)


def type_over(gestures: Gestures, field: Node, wanted: Wanted) -> None:
    """Select what is there and type."""
    if wanted.text and _is_typeable(wanted.text):
        gestures.keys(field, *SELECT_ALL, wanted)
    else:
        gestures.keys(field, *SELECT_ALL, Keys.BACKSPACE)
        write(gestures, field, wanted.text)


def type_slowly(gestures: Gestures, field: Node, wanted: Wanted) -> None:
    """One character at a time from the start, for masks that move the caret after each."""
    gestures.click(field)
    gestures.keys(field, *SELECT_ALL, Keys.BACKSPACE, Keys.HOME)
    text = _MASK_MARKS.sub("", wanted.text) if re.fullmatch(r"[\d\s()+-]{7,}", wanted.text) else wanted.text
    for character in text:
        if _is_typeable(character):
            gestures.improvised = True
            gestures.chord(character)
        else:
            write(gestures, field, character)
        gestures.await_work(0.2)


def paste(gestures: Gestures, field: Node, wanted: Wanted) -> None:
    """All at once, for fields that mangle text as it is typed."""
    gestures.keys(field, *SELECT_ALL, Keys.BACKSPACE)
    gestures.script(INSERT, field, wanted)


def ways_to_type(text: str, attempts: int, *, is_empty: bool) -> list[Way]:
    """An empty field may fill itself on getting the focus, so the short way costs no attempt."""
    short: list[Way] = [type_in] if is_empty and text and _is_typeable(text) else []
    return [*short, *(type_over, type_slowly, paste)[:attempts]]


def enter_in_place(gestures: Gestures, field: Node) -> None:
    """Enter, to finish a cell or a tag. It must not send the form that the widget stands in."""
    is_in_form = gestures.ask("widgets", "submitsOnEnter", field)
    if is_in_form:
        gestures.script(HOLD_FORM, field)
    try:
        gestures.keys(field, Keys.ENTER)
    finally:
        if is_in_form and not gestures.page.dialog():
            gestures.script(RELEASE_FORM)


def leave(gestures: Gestures, field: Node) -> None:
    gestures.script("arguments[0].blur()", field)


def holds(shown: str, wanted: str) -> bool:
    """Whether the field shows the value, allowing for the case and punctuation that a mask gives it."""
    if shown.casefold().split() == wanted.casefold().split():
        return True
    bare_shown, bare_wanted = (_MASK_MARKS.sub("", text).casefold() for text in (shown, wanted))
    if not any(map(str.isdigit, wanted)):
        return not wanted and not bare_shown.strip("dmy")  # an empty mask
    if _AMOUNT.fullmatch(shown) or _AMOUNT.fullmatch(wanted):
        return not set(possible_numbers(shown)).isdisjoint(possible_numbers(wanted))
    country_code = re.match(r"\+(\d{1,3})\D", shown)
    return bare_shown in (bare_wanted, country_code and country_code[1] + bare_wanted)


def _is_typeable(text: str) -> bool:
    return "\n" not in text and not _NOT_KEYS.search(text)


def write(gestures: Gestures, field: Node, text: str) -> None:
    for number, line in enumerate(text.split("\n")):
        if number:
            gestures.keys(field, Keys.SHIFT, Keys.ENTER)  # Enter alone sends the message in a chat box
        for index, piece in enumerate(_NOT_KEYS.split(line)):
            if piece and index % 2:
                gestures.improvised = True
                gestures.script(INSERT, field, Wanted(piece, ascii(piece)))
            elif piece:
                gestures.keys(field, piece)
