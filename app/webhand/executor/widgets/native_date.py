"""The browser's own date and time fields."""

from datetime import date, time

from selenium.webdriver import Keys

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import Gestures
from webhand.executor.widgets.widget import Widget
from webhand.text import dates

# Through the prototype, so that a framework that has wrapped `value` notices the change.
SET_VALUE = """
const [field, value] = arguments;
Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(field, value);
for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, {bubbles: true, composed: true}));
"""
LEAVE = "arguments[0].blur()"


def fill(gestures: Gestures, widget: Widget, wanted: str) -> str:
    field = widget.node
    value, keys = (
        _entry(wanted, widget.type, **gestures.ask("widgets", "dateEntry")) if wanted else ("", [Keys.BACKSPACE])
    )
    gestures.improvised = True
    if keys:
        if widget.focused:
            gestures.script(LEAVE, field)  # typing starts at the first part only on entering the field
        gestures.keys(field, *keys)
    if gestures.ask("widgets", "valueOf", field) != value or not value:
        gestures.script(SET_VALUE, field, value)
    if (shown := gestures.ask("widgets", "valueOf", field)) != value:
        raise StepError(
            tr(
                '{label} did not take {value}: it holds "{shown}". Check what the field allows.',
                label=widget.label,
                value=value,
                shown=shown,
            )
        )
    if complaint := gestures.ask("widgets", "outOfRange", field):
        raise StepError(
            tr(
                '{label} does not allow {value}. The page says: "{complaint}"',
                label=widget.label,
                value=value,
                complaint=complaint,
            )
        )
    return tr("{label} holds {value}.", label=widget.label, value=value) if value else ""


def _entry(wanted: str, kind: str, order: list[str], twelve: bool) -> tuple[str, list[str]]:
    """The value that the field should end with, and the keys that lead to it."""
    match kind:
        case "date":
            day = dates.read_date(wanted)
            return day.isoformat(), _day_keys(day, order)
        case "time":
            clock = dates.read_time(wanted)
            return _clock_value(clock), [_clock_keys(clock, twelve)]
        case "datetime-local":
            day, clock = dates.read_date(wanted), dates.read_time(wanted)
            keys = _day_keys(day, order) + ([Keys.RIGHT] if order[-1] == "year" else [])
            return f"{day.isoformat()}T{_clock_value(clock)}", [*keys, _clock_keys(clock, twelve)]
        case "month":
            return f"{dates.read_month(wanted):%Y-%m}", []
        case _:
            return wanted if "-W" in wanted else f"{dates.read_date(wanted):%G-W%V}", []


def _day_keys(day: date, order: list[str]) -> list[str]:
    digits = "".join(f"{day.year:04}" if part == "year" else f"{getattr(day, part):02}" for part in order)
    # The year has room for six digits, so it does not move on by itself.
    return [digits[:4], Keys.RIGHT, digits[4:]] if order[0] == "year" else [digits]


def _clock_value(clock: time) -> str:
    return clock.isoformat("seconds" if clock.second else "minutes")


def _clock_keys(clock: time, twelve: bool) -> str:
    return f"{clock:%I%M}{'AP'[clock.hour >= 12]}" if twelve else f"{clock:%H%M}"
