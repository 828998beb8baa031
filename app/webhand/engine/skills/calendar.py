"""Calendars that a page draws itself, and text fields that want a date in a layout of their own."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from selenium.webdriver import Keys
from selenium.webdriver.remote.webelement import WebElement

from webhand.core.errors import StepError
from webhand.engine.code import literal
from webhand.engine.keys import SELECT_ALL
from webhand.engine.skills import dates, native_select, text_field
from webhand.engine.skills.moves import Moves, Node, Wanted
from webhand.engine.skills.widget import Widget

MOST_TURNS = 1500
FEW_TURNS = 120


def is_open(moves: Moves, widget: Widget) -> bool:
    return moves.ask("calendar", "read", widget.node) is not None


def open_by_button(moves: Moves, widget: Widget) -> bool:
    if button := moves.ask("calendar", "buttonBeside", widget.node):
        moves.click(moves.part(button))
    return bool(button) and moves.eventually(lambda: is_open(moves, widget))


def fill_editable(moves: Moves, widget: Widget, wanted: Wanted) -> str | None:
    """Put a date in a text field in the way that the field asks for. None if it asks for none."""
    if wanted.secret or not dates.looks_like_date(wanted.text):
        return None
    layout = dates.stated_layout(widget.instructions)
    moves.click(widget.face)
    has_calendar = moves.eventually(lambda: is_open(moves, widget), moment=0.1)
    if not layout:
        return pick(moves, widget, wanted.text) if has_calendar or open_by_button(moves, widget) else None
    day = dates.read_date(wanted.text, layout)
    # Some fields believe only their calendar, so typing is for days that it is slow to reach.
    if has_calendar and _Pages(moves, widget, day).is_near():
        return pick(moves, widget, wanted.text)
    text = day.strftime(layout)
    written = wanted if text == wanted.text else Wanted(text, literal(text))
    return text_field.fill(moves, widget, written, leave=True) or f'{widget.label} holds "{text}".'


def pick(moves: Moves, widget: Widget, wanted: str) -> str:
    """Turn an open calendar to the month and click the day."""
    day = dates.read_date(wanted, dates.stated_layout(widget.instructions))
    pages = _Pages(moves, widget, day)
    pages.turn_to_month()
    cell = moves.until(lambda: moves.ask("calendar", "day", widget.node, day.year, day.month, day.day), 2)
    if not cell or cell["disabled"]:
        raise pages.unavailable()
    moves.click(moves.part(cell["cell"]))
    _confirm(moves, widget, day, inline=cell["inline"])
    return f"Chose {dates.spell_date(day)}."


def _confirm(moves: Moves, widget: Widget, day: date, *, inline: bool) -> None:
    def is_shown() -> bool:
        if inline:
            return bool(moves.ask("calendar", "day", widget.node, day.year, day.month, day.day)["chosen"])
        if dates.shows(moves.ask("widgets", "valueOf", widget.node), day):
            return True
        beside = [] if is_open(moves, widget) else moves.ask("widgets", "valuesAround", widget.node)
        return any(dates.shows(text, day) for text in beside)

    if moves.eventually(is_shown):
        return
    if (view := moves.ask("calendar", "read", widget.node)) and view["confirm"]:
        moves.click(moves.part(view["confirm"]))
    if not moves.eventually(is_shown):
        raise StepError(f"I clicked {dates.spell_date(day)}, but {widget.label} does not show it. Try it by hand.")


@dataclass(slots=True)
class _Arrow:
    way: int
    far: bool
    """It looks as if it turns a year at a time."""
    stride: int | None = None
    """The months that it was seen to turn."""
    code: str = ""

    def helps_with(self, gap: int) -> bool:
        return self.way * gap > 0 and (self.stride is None or 0 < self.stride < 2 * abs(gap))


class _Pages:
    """Turning the months by whatever the calendar offers: lists, a field for the year, or arrows."""

    def __init__(self, moves: Moves, widget: Widget, day: date) -> None:
        self._moves = moves
        self._widget = widget
        self._day = day
        self._arrows: dict[tuple[int, bool], _Arrow] = {}
        self._view: dict[str, Any] = moves.ask("calendar", "read", widget.node)

    def is_near(self) -> bool:
        return bool(self._view["yearField"]) or abs(self._gap()) <= FEW_TURNS

    def turn_to_month(self) -> None:
        self._use_year_field()
        if self._view["monthList"] and self._view["months"][0][0] == self._day.year and self._gap():
            native_select.pick(self._moves, self._moves.part(self._view["monthList"]), self._day.month - 1)
            self._await_turn()
        for _ in range(MOST_TURNS):
            if not (gap := self._gap()):
                return
            self._use_arrow(gap)
        raise self.unavailable()

    def unavailable(self) -> StepError:
        return StepError(
            f"The calendar of {self._widget.label} does not offer {dates.spell_date(self._day)}. Pick another day."
        )

    def _gap(self) -> int:
        """In months, to the nearest one on show."""
        gaps = ((self._day.year - year) * 12 + self._day.month - month for year, month in self._view["months"])
        return int(min(gaps, key=abs))

    def _await_turn(self) -> bool:
        before = self._view["months"]

        def turned() -> bool:
            self._view = self._moves.ask("calendar", "read", self._widget.node) or self._view
            return bool(self._view["months"] != before)

        return self._moves.eventually(turned)

    def _use_year_field(self) -> None:
        """A list may offer only the years around the one on show, so go as near as it allows, again and again."""
        moves, year = self._moves, self._day.year
        while self._view["yearField"] and self._view["months"][0][0] != year and self._gap():
            field = moves.part(self._view["yearField"])
            if field.handle.tag_name == "select":
                offered = [option["names"][0] for option in moves.ask("widgets", "selectOptions", field)["options"]]
                distances = [abs(int(text) - year) if text.isdigit() else year for text in offered]
                native_select.pick(moves, field, distances.index(min(distances)))
            else:
                moves.keys(field, *SELECT_ALL, str(year), Keys.TAB)
            if not self._await_turn():
                return

    def _use_arrow(self, gap: int) -> None:
        usable = [(self._known(found), found["el"]) for found in self._view["arrows"] if not found["disabled"]]
        helpful = [(arrow, el) for arrow, el in usable if arrow.helps_with(gap)]
        if not helpful:
            raise self.unavailable()
        arrow, handle = max(helpful, key=lambda pair: pair[0].far == (abs(gap) > 6))
        first = self._view["months"][0]
        self._press(arrow, handle)
        self._await_turn()
        year, month = self._view["months"][0]
        turned = (year - first[0]) * 12 + month - first[1]
        arrow.stride, arrow.way = abs(turned), arrow.way if turned * arrow.way >= 0 else -arrow.way

    def _known(self, found: dict[str, Any]) -> _Arrow:
        return self._arrows.setdefault((found["way"], found["far"]), _Arrow(found["way"], found["far"]))

    def _press(self, arrow: _Arrow, handle: WebElement) -> None:
        node = Node(handle, arrow.code) if arrow.code else self._moves.part(handle)
        arrow.code = node.code
        self._moves.click(node)
