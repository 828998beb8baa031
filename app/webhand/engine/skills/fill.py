"""Making a control hold a value. The widget decides the skill."""

from webhand.core.errors import StepError
from webhand.engine.skills import calendar, date_parts, dropdown, native_date, native_select, slider, text_field, ticks
from webhand.engine.skills.moves import Moves, Wanted
from webhand.engine.skills.widget import Widget


def fill(moves: Moves, widget: Widget, wanted: Wanted, *, leave: bool) -> str:
    """Returns what is worth saying about the result, and raises StepError unless the control confirms it.

    With `leave`, the field is finished with. Without, Enter is about to be pressed in it.
    """
    if widget.kind in ("text", "select") and (said := date_parts.fill(moves, widget, wanted)):
        return said
    match widget.kind:
        case "text" | "rich_text":
            dated = calendar.fill_editable(moves, widget, wanted) if widget.kind == "text" else None
            return text_field.fill(moves, widget, wanted, leave=leave) if dated is None else dated
        case "select":
            return native_select.choose(moves, widget.node, wanted.text)
        case "tick" | "radio":
            return ticks.choose(moves, widget, wanted.text)
        case "native_date":
            return native_date.fill(moves, widget, wanted.text)
        case "file":
            raise StepError(f"{widget.label} takes a file. Say: Upload FILE with {widget.label}.")
        case _ if not wanted.text:
            raise StepError(f"{widget.label} cannot be typed in or emptied. Choose another value for it.")
        case _:
            may_slide = widget.kind == "slider" or any(map(str.isdigit, wanted.text))
            if may_slide and (parts := moves.ask("slider", "parts", widget.node)):
                return slider.Slider(moves, widget, parts).set(wanted.text)
            return dropdown.choose(moves, widget, wanted.text)
