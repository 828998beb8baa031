"""Literal commands that need no element: addresses, history, scrolling, waiting, tabs and keys."""

import re
from collections.abc import Callable, Sequence
from typing import cast

from rapidfuzz import fuzz, process, utils

from webhand.core import actions
from webhand.core.actions import Action
from webhand.core.addresses import search_address
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.observations import Tab
from webhand.core.targets import Point
from webhand.grounding.ordinals import ordinal_in
from webhand.instructions.understanding.file_commands import naming
from webhand.storage.settings import usable_settings
from webhand.text.instructions import FILLER, is_marked, masked, unquoted
from webhand.text.key_names import parse_keys
from webhand.text.numbers import COUNTING

HOST = r"localhost|\d+(?:\.\d+){3}|(?:[\w-]+\.)+[a-z]{2,}"
ADDRESS = rf"""["“']?(?P<address>[a-z-]+://\S+?|about:blank|(?:{HOST})(?:[:/?#]\S*?)?|\{{[^}}]+\}})["”']?"""
NUMBERS = {
    **{word: number for number, word in enumerate(COUNTING, 1)},
    "a": 1,
    "a couple of": 2,
    "a few": 3,
    "half a": 0.5,
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "sixty": 60,
}
UNITS = {"ms": 0.001, "mil": 0.001, "min": 60.0}
SIMILAR_TITLE = 80
BUTTONS = {
    **dict.fromkeys(("ok", "yes", "accept", "confirm", "enter"), True),
    **dict.fromkeys(("cancel", "no", "dismiss", "escape"), False),
}
_ANSWER = re.compile(
    rf"(?:(?P<verb>answer|type|enter) |(?:click|press)(?: on)?(?: the)? )?(?P<answer>\w+|{FILLER}+)(?: button)?"
    r"(?: (?:(?:in|into|to) )?the (?:alert|dialog|prompt)| when asked(?:(?! and |, ).)*)?",
    re.IGNORECASE,
)

Reader = Callable[[re.Match[str], Sequence[Tab]], Action | None]


def page_command(text: str, tabs: Sequence[Tab] = ()) -> Action | None:
    """The action, if the text is such a command. Its value is still plain text, `{names}` included."""
    text = text.rstrip("!?")
    if named := naming(text):
        return named
    for pattern, read in _COMMANDS:
        if (match := re.fullmatch(pattern, text, re.IGNORECASE)) and (action := read(match, tabs)):
            return action
    return None


def dialog_command(text: str) -> Action | None:
    """The answer to a box that the page has opened, such as `Answer OK` or `Answer "Oslo" when asked for the town`."""
    if (found := _ANSWER.fullmatch(masked(text))) is None:
        return None
    given = text[slice(*found.span("answer"))]
    if (button := unquoted(given).lower()) in BUTTONS:
        return actions.AnswerDialog(accept=BUTTONS[button])
    return actions.AnswerDialog(value=unquoted(given)) if is_marked(given) and found["verb"] else None


def _open(match: re.Match[str], _: Sequence[Tab]) -> Action | None:
    address = match["address"]
    # "Open report.pdf" names a link far more often than a site.
    if re.fullmatch(r"[^/:]+\.(pdf|txt|csv|docx?|xlsx?|png|jpe?g|zip|md|py|js|json|html?)", address, re.IGNORECASE):
        return None
    if address.startswith("{") and (match["verb"] or "").lower() in ("open", ""):
        return None
    return actions.NewTab(value=address) if match["tab"] else actions.GoTo(value=address)


def _search_the_web(match: re.Match[str], _: Sequence[Tab]) -> Action:
    if not (engine := usable_settings().search_engine):
        raise StepError(tr("No search engine is chosen. Choose one in Settings, or go to a site and search there."))
    return actions.GoTo(value=search_address(unquoted(match["words"]), engine, keep="{}"))


def _wait(match: re.Match[str], _: Sequence[Tab]) -> Action:
    amount, unit = (match["amount"] or "a").lower(), (match["unit"] or "s").lower()
    seconds = (NUMBERS.get(amount) or float(amount.replace(",", "."))) * UNITS.get(unit[:3], 1)
    if seconds > actions.LONGEST_WAIT:
        raise StepError(tr("The longest wait is one hour. Ask for a shorter one."))
    return actions.Wait(seconds=seconds)


def _wait_for_text(match: re.Match[str], _: Sequence[Tab]) -> Action:
    if re.search(r"\b(disappears?|(go|goes) away|is gone)$", match["text"]):
        raise StepError(
            tr("I can wait for words to appear, but not to disappear. Name what the page shows afterwards.")
        )
    return actions.WaitForText(value=unquoted(match["text"]))


def _switch_tab(match: re.Match[str], tabs: Sequence[Tab]) -> Action | None:
    which = unquoted(match["before"] or match["after"] or "next").lower()
    current = next((index for index, tab in enumerate(tabs) if tab.current), 0)
    if match["after"] and re.fullmatch(r"[1-9]\d?", which):
        return actions.SwitchTab(tab=int(which) - 1)
    if len(tabs) < 2:
        return None  # With one browser tab open, the words mean a tab drawn by the page.
    places = {"next": current + 1, "other": current + 1, "previous": current - 1, "new": -1, "original": 0}
    if which in places:
        return actions.SwitchTab(tab=places[which] % len(tabs))
    if (ordinal := ordinal_in(which)) is not None:
        return actions.SwitchTab(tab=ordinal.index % len(tabs) if ordinal.index < 0 else ordinal.index)
    titles = [tab.title for tab in tabs]
    found = process.extractOne(
        which, titles, scorer=fuzz.partial_ratio, processor=utils.default_process, score_cutoff=SIMILAR_TITLE
    )
    return actions.SwitchTab(tab=found[2]) if found else None


def _press(match: re.Match[str], _: Sequence[Tab]) -> Action | None:
    keys = parse_keys(match["keys"])
    return actions.Press(keys=keys) if keys else None


def _click_point(match: re.Match[str], _: Sequence[Tab]) -> Action:
    return actions.Click(target=Point(x=int(match["x"]), y=int(match["y"])))


_COMMANDS: tuple[tuple[str, Reader], ...] = (
    (rf"(?:(?P<verb>(?:go|navigate|browse) to|open|visit|load) )?{ADDRESS}(?P<tab> in a new tab)?", _open),
    (r"search (?:the web|the internet|online) for (?P<words>.+)", _search_the_web),
    (r"(?:(?:go|navigate) back|back)(?: (?:a|one) page)?", lambda *_: actions.Navigate(way="back")),
    (r"(?:go|navigate) forward", lambda *_: actions.Navigate(way="forward")),
    (r"(?:reload|refresh)(?: (?:the|this) page)?", lambda *_: actions.Navigate(way="reload")),
    (
        r"scroll(?: the page)?(?: (?:up|down))??(?: to the)?(?: (?P<way>up|down|left|right|top|bottom))?"
        r"(?: a (?:bit|little))?(?: (?:of )?the page)?",
        lambda match, _: actions.Scroll(direction=cast(actions.Direction, (match["way"] or "down").lower())),
    ),
    (
        rf"(?:wait|pause)(?: for)?(?: (?P<amount>\d+(?:[.,]\d+)?|{'|'.join(NUMBERS)}) ?"
        r"(?P<unit>s|secs?|seconds?|ms|milliseconds?|mins?|minutes?|moment|bit))?",
        _wait,
    ),
    (r"wait (?:for|until) the page (?:to load|loads|has loaded|is ready)", lambda *_: actions.Wait(seconds=0)),
    (
        r"wait (?:for|until|till) (?:you see |the page (?:says|shows) |the (?:text|words?|message) )?(?P<text>.+?)"
        r"(?: (?:to appear|appears|shows(?: up)?|is (?:shown|visible|displayed)))?",
        _wait_for_text,
    ),
    (
        r"(?:save|print|export|download) (?:the|this) (?:whole )?(?:web ?)?page (?:as|to) (?:a )?pdf(?: file)?",
        lambda *_: actions.SavePdf(),
    ),
    (r"(?:open )?(?:a )?new tab", lambda *_: actions.NewTab()),
    (r"close (?:the |this )?(?:current )?tab", lambda *_: actions.CloseTab()),
    (r"(?:switch|go)(?: back)?(?: to)?(?: the)?(?: (?P<before>.+?))? tab(?: (?P<after>.+))?", _switch_tab),
    (r"(?:press|hit|tap|push) (?P<keys>.+)", _press),
    (r"click (?:at |on )?(?:the point )?\(?(?P<x>\d+), ?(?P<y>\d+)\)?", _click_point),
)
