"""A cell of a data grid: open its editor, give it the value, close it, and read the cell back."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from selenium.common.exceptions import StaleElementReferenceException, UnexpectedAlertPresentException
from selenium.webdriver import Keys

from webhand.core.errors import StepError, UnconfirmedError
from webhand.core.i18n import tr
from webhand.executor.gestures import SECOND_THOUGHTS, Gestures, Wanted
from webhand.executor.widgets import keyboard
from webhand.executor.widgets.autocomplete import Suggestions
from webhand.executor.widgets.widget import Widget
from webhand.text import dates
from webhand.text.matching import same_text
from webhand.text.numbers import number_readings, possible_numbers

Fill = Callable[[Widget], str]
OPENING = 0.15
"""Seconds for an editor to appear on a page that gives no sign of being at work."""


class DialogOpenedError(Exception):
    """The cell can be read back only when the page's dialog has been answered."""

    def __init__(self, read_back: Callable[[Gestures], str], *, is_editor: bool) -> None:
        self.read_back = read_back
        self.is_editor = is_editor
        """The dialog came in place of an editor, so it may be asking for the value."""


def edit(gestures: Gestures, cell: Widget, wanted: Wanted, fill: Fill) -> str:
    """`fill` serves an editor that is no plain text field, such as a list."""
    before = gestures.ask("grid", "begin", cell.node)
    if before["text"] == wanted.text:
        return tr("{label} already holds that.", label=cell.label)
    read_back = partial(_read_back, address=before["address"], label=cell.label, wanted=wanted)
    editor = None
    try:
        if editor := None if before["locked"] else _open(gestures, cell):
            _use(gestures, editor, wanted, fill)
        elif not gestures.ask("grid", "hasChanged"):
            raise StepError(tr("This cell of {label} opens no editor. It may be read-only.", label=cell.label))
        return read_back(gestures)
    except UnexpectedAlertPresentException as error:
        raise DialogOpenedError(read_back, is_editor=editor is None) from error


def _use(gestures: Gestures, editor: Widget, wanted: Wanted, fill: Fill) -> None:
    try:
        with suppress(StaleElementReferenceException):  # Some editors close as soon as they have a value.
            _enter(gestures, editor, wanted, fill)
        _close(gestures, editor)
    except StepError:
        if gestures.ask("grid", "editor"):
            gestures.chord(Keys.ESCAPE)
        raise


def _open(gestures: Gestures, cell: Widget) -> Widget | None:
    def press_opener() -> None:
        if opener := gestures.ask("grid", "opener"):
            gestures.click(gestures.part(opener))

    def double_click() -> None:  # The first click may have made the grid draw the cell anew.
        if drawn := gestures.ask("grid", "current"):
            gestures.click(cell.face if drawn == cell.face.handle else gestures.part(drawn), "double")

    keys = (partial(gestures.chord, key) for key in (Keys.F2, Keys.ENTER))
    ways: list[Callable[[], None]] = [partial(gestures.click, cell.face), double_click, press_opener, *keys]
    for way in ways:
        # A click may open the record, or throw a switch that each further way would throw again.
        if not gestures.ask("grid", "current") or gestures.ask("grid", "hasChanged"):
            break
        way()
        if handle := gestures.eventually(lambda: gestures.ask("grid", "editor"), OPENING):
            gestures.watch()
            return Widget.of(gestures, handle, cell.label)
    return None


def _enter(gestures: Gestures, editor: Widget, wanted: Wanted, fill: Fill) -> None:
    if editor.kind not in ("text", "rich_text"):
        fill(editor)
        return
    keyboard.type_over(gestures, editor.node, wanted)
    held = gestures.ask("widgets", "valueOf", editor.node)
    if not keyboard.holds(held, wanted.text):
        raise StepError(tr("{label} does not take that text, so I left the cell as it was.", label=editor.label))
    if editor.suggests:
        Suggestions(gestures, editor, wanted).take_match()


def _close(gestures: Gestures, editor: Widget) -> None:
    def is_closed() -> bool:
        return bool(gestures.page.dialog()) or not gestures.ask("grid", "editor")

    def save_or_leave() -> None:
        if saver := gestures.ask("grid", "saver"):
            gestures.click(gestures.part(saver))
        else:
            keyboard.leave(gestures, editor.node)

    ways: list[Callable[[], None]] = [partial(keyboard.enter_in_place, gestures, editor.node), save_or_leave]
    for way in ways:
        if is_closed():
            return
        with suppress(StaleElementReferenceException):
            way()
        if gestures.eventually(is_closed, OPENING):
            return
    raise StepError(tr("The cell of {label} did not accept the value. Check what it allows.", label=editor.label))


def _read_back(gestures: Gestures, address: dict[str, Any], label: str, wanted: Wanted) -> str:
    look = partial(gestures.ask, "grid", "readBack", address)
    gestures.await_work(SECOND_THOUGHTS)
    gestures.eventually(lambda: (cell := look()) and _shows(cell["text"], wanted.text))
    if (cell := look()) is None:
        raise UnconfirmedError(
            tr("The row went out of sight, so I could not read {label} back. Look at it.", label=label)
        )
    said = {"label": label, "shown": wanted.quote(cell["text"])}
    if cell["invalid"]:
        raise StepError(tr("{label} now shows {shown}, marked as not valid. Give it another value.", **said))
    if not _shows(cell["text"], wanted.text):
        raise StepError(tr("{label} did not take the value: it shows {shown}. Check what it allows.", **said))
    return "" if cell["text"] == wanted.text else tr("{label} shows it as {shown}.", **said)


def _shows(shown: str, wanted: str) -> bool:
    """A cell may dress a number with a unit, and spell a date in its own way."""
    if same_text(shown, wanted):
        return True
    if dates.looks_like_date(wanted):
        return any(dates.may_show(shown, day) for day in dates.possible_dates(wanted))
    if number_readings(wanted):
        return not set(possible_numbers(shown)).isdisjoint(possible_numbers(wanted))
    return keyboard.holds(shown, wanted)
