"""Calendars that a page draws itself, and text fields that want a date in a layout of their own."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from selenium.webdriver import Keys
from selenium.webdriver.remote.webelement import WebElement

from webhand.core.codegen import SELECT_ALL, literal
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import Gestures, Node, Wanted
from webhand.executor.widgets import native_select, text_field
from webhand.executor.widgets.widget import Widget
from webhand.text import dates

MOST_TURNS = 1500
FEW_TURNS = 120


def is_open(gestures: Gestures, widget: Widget) -> bool:
    return gestures.ask("calendar", "read", widget.node) is not None


def open_by_button(gestures: Gestures, widget: Widget) -> bool:
    if button := gestures.ask("calendar", "buttonBeside", widget.node):
        gestures.click(gestures.part(button))
    return bool(button) and gestures.eventually(lambda: is_open(gestures, widget))


def fill_editable(gestures: Gestures, widget: Widget, wanted: Wanted) -> str | None:
    """Put a date in a text field in the way that the field asks for. None if it asks for none."""
    if wanted.secret or not dates.looks_like_date(wanted.text):
        return None
    layout = dates.stated_layout(widget.instructions)
    gestures.click(widget.face)
    has_calendar = gestures.eventually(lambda: is_open(gestures, widget), moment=0.1)
    if not layout:
        return pick(gestures, widget, wanted.text) if has_calendar or open_by_button(gestures, widget) else None
    day = dates.read_date(wanted.text, order=dates.layout_order(layout))
    # Some fields believe only their calendar, so typing is for days that it is slow to reach.
    if has_calendar and _Pages(gestures, widget, day).is_near():
        return pick(gestures, widget, wanted.text)
    text = day.strftime(layout)
    written = wanted if text == wanted.text else Wanted(text, literal(text))
    return text_field.fill(gestures, widget, written, leave=True) or tr(
        '{label} holds "{text}".', label=widget.label, text=text
    )


def pick(gestures: Gestures, widget: Widget, wanted: str) -> str:
    """Turn an open calendar to the month and click the day."""
    day = dates.read_date(wanted, order=dates.layout_order(dates.stated_layout(widget.instructions)))
    pages = _Pages(gestures, widget, day)
    pages.turn_to_month()
    cell = gestures.until(lambda: gestures.ask("calendar", "day", widget.node, day.year, day.month, day.day), 2)
    if not cell or cell["disabled"]:
        raise pages.unavailable()
    gestures.click(gestures.part(cell["cell"]))
    _confirm(gestures, widget, day, inline=cell["inline"])
    return tr("Chose {what}.", what=dates.spell_date(day))


def _confirm(gestures: Gestures, widget: Widget, day: date, *, inline: bool) -> None:
    def is_shown() -> bool:
        if inline:
            return bool(gestures.ask("calendar", "day", widget.node, day.year, day.month, day.day)["chosen"])
        if dates.may_show(gestures.ask("widgets", "valueOf", widget.node), day):
            return True
        beside = [] if is_open(gestures, widget) else gestures.ask("widgets", "valuesAround", widget.node)
        return any(dates.may_show(text, day) for text in beside)

    if gestures.eventually(is_shown):
        return
    if (view := gestures.ask("calendar", "read", widget.node)) and view["confirm"]:
        gestures.click(gestures.part(view["confirm"]))
    if not gestures.eventually(is_shown):
        raise StepError(
            tr(
                "I clicked {day}, but {label} does not show it. Try it by hand.",
                day=dates.spell_date(day),
                label=widget.label,
            )
        )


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

    def __init__(self, gestures: Gestures, widget: Widget, day: date) -> None:
        self._gestures = gestures
        self._widget = widget
        self._day = day
        self._arrows: dict[tuple[int, bool], _Arrow] = {}
        self._view: dict[str, Any] = gestures.ask("calendar", "read", widget.node)

    def is_near(self) -> bool:
        return bool(self._view["yearField"]) or abs(self._gap()) <= FEW_TURNS * bool(self._view["arrows"])

    def turn_to_month(self) -> None:
        self._use_year_field()
        if self._view["monthList"] and self._view["months"][0][0] == self._day.year and self._gap():
            native_select.pick(self._gestures, self._gestures.part(self._view["monthList"]), self._day.month - 1)
            self._await_turn()
        for _ in range(MOST_TURNS):
            if not (gap := self._gap()):
                return
            self._use_arrow(gap)
        raise self.unavailable()

    def unavailable(self) -> StepError:
        return StepError(
            tr(
                "The calendar of {label} does not offer {day}. Pick another day.",
                label=self._widget.label,
                day=dates.spell_date(self._day),
            )
        )

    def _gap(self) -> int:
        """In months, to the nearest one on show."""
        gaps = ((self._day.year - year) * 12 + self._day.month - month for year, month in self._view["months"])
        return int(min(gaps, key=abs))

    def _await_turn(self) -> bool:
        before = self._view["months"]

        def turned() -> bool:
            self._view = self._gestures.ask("calendar", "read", self._widget.node) or self._view
            return bool(self._view["months"] != before)

        return self._gestures.eventually(turned)

    def _use_year_field(self) -> None:
        """A list may offer only the years around the one on show, so go as near as it allows, again and again."""
        gestures, year = self._gestures, self._day.year
        while self._view["yearField"] and self._view["months"][0][0] != year and self._gap():
            field = gestures.part(self._view["yearField"])
            if field.handle.tag_name == "select":
                offered = [option["names"][0] for option in gestures.ask("widgets", "selectOptions", field)["options"]]
                distances = [abs(int(text) - year) if text.isdigit() else year for text in offered]
                native_select.pick(gestures, field, distances.index(min(distances)))
            else:
                gestures.keys(field, *SELECT_ALL, str(year), Keys.TAB)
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
        node = Node(handle, arrow.code) if arrow.code else self._gestures.part(handle)
        arrow.code = node.code
        self._gestures.click(node)
