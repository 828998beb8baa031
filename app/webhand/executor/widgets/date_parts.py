"""Dates that are asked for in three fields: day, month and year."""

from decimal import Decimal

from selenium.webdriver.remote.webelement import WebElement

from webhand.core.codegen import literal
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import Gestures, Node, Wanted
from webhand.executor.widgets import keyboard, native_select
from webhand.executor.widgets.widget import Widget
from webhand.text import dates
from webhand.text.numbers import read_number

MONTHS = 12
ORDERS: dict[str, dates.DateOrder] = {"day": "dmy", "month": "mdy"}


def fill(gestures: Gestures, widget: Widget, wanted: Wanted) -> str | None:
    """Through any of the three. None unless the value is a whole date and the widget a part of one."""
    if wanted.secret or not dates.looks_like_date(wanted.text):
        return None
    parts: list[tuple[str, WebElement]] | None = gestures.ask("calendar", "dateParts", widget.node)
    if not parts:
        return None
    day = dates.read_date(wanted.text, order=ORDERS.get(parts[0][0]))
    # The year and the month decide which days a list offers.
    for unit in ("year", "month", "day"):
        handle = dict(parts)[unit]
        enter = _choose if handle.tag_name == "select" else _type
        enter(gestures, gestures.part(handle), unit, getattr(day, unit))
    return tr("Entered {day}.", day=dates.spell_date(day))


def _choose(gestures: Gestures, select: Node, unit: str, number: int) -> None:
    labels = [option["names"][0] for option in gestures.ask("widgets", "selectOptions", select)["options"]]
    numbers = [read_number(label) for label in labels]
    if number in numbers:
        native_select.pick(gestures, select, numbers.index(Decimal(number)))
    elif unit == "month" and len(labels) in (MONTHS, MONTHS + 1):  # by name, perhaps after a prompt
        native_select.pick(gestures, select, len(labels) - MONTHS + number - 1)
    else:
        raise StepError(
            tr("The list for the {unit} does not offer {number}. Give another date.", unit=unit, number=number)
        )


def _type(gestures: Gestures, field: Node, unit: str, number: int) -> None:
    text = f"{number:02}"
    keyboard.type_over(gestures, field, Wanted(text, literal(text)))
    if read_number(gestures.ask("widgets", "valueOf", field)) != number:
        raise StepError(
            tr("The field for the {unit} did not take {number}. Check what it allows.", unit=unit, number=number)
        )
