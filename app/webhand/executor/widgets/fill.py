"""Making a control hold a value. The widget decides the skill."""

from dataclasses import replace

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import Gestures, Wanted
from webhand.executor.widgets import (
    calendar,
    code_boxes,
    code_editor,
    date_parts,
    dropdown,
    grid,
    native_date,
    native_select,
    slider,
    text_field,
    ticks,
    tree,
)
from webhand.executor.widgets.option_matching import OptionError, items_of
from webhand.executor.widgets.tags import TagPicker
from webhand.executor.widgets.widget import Widget


def fill(gestures: Gestures, widget: Widget, wanted: Wanted, *, leave: bool) -> str:
    """Returns what is worth saying about the result, and raises StepError unless the control confirms it.

    With `leave`, the field is finished with. Without, Enter is about to be pressed in it.
    """
    if widget.kind in ("text", "select", "boxes") and (said := date_parts.fill(gestures, widget, wanted)):
        return said
    match widget.kind:
        case "cell":
            return grid.edit(gestures, widget, wanted, lambda editor: fill(gestures, editor, wanted, leave=True))
        case "code":
            return code_editor.fill(gestures, widget, wanted)
        case "boxes" if (said := code_boxes.fill(gestures, widget, wanted)) is not None:
            return said
        case "tree":
            return tree.choose(gestures, widget, wanted.text)
        case "tags" if leave:
            picker = TagPicker(gestures, widget)
            return picker.add(wanted.text) if wanted.text else picker.clear()
        case "text" | "rich_text" | "tags" | "boxes":
            dated = calendar.fill_editable(gestures, widget, wanted) if widget.kind == "text" else None
            return _type(gestures, widget, wanted, leave=leave) if dated is None else dated
        case "select":
            return native_select.choose(gestures, widget.node, wanted.text)
        case "tick" | "radio":
            return ticks.choose(gestures, widget, wanted.text)
        case "native_date":
            return native_date.fill(gestures, widget, wanted.text)
        case "file":
            raise StepError(tr("{label} takes a file. Say: Upload FILE with {label}.", label=widget.label))
        case _ if not wanted.text:
            raise StepError(
                tr("{label} cannot be typed in or emptied. Choose another value for it.", label=widget.label)
            )
        case _:
            may_slide = widget.kind == "slider" or any(map(str.isdigit, wanted.text))
            if may_slide and (parts := gestures.ask("slider", "parts", widget.node)):
                return slider.Slider(gestures, widget, parts).set(wanted.text)
            return dropdown.choose(gestures, widget, wanted.text)


def _type(gestures: Gestures, widget: Widget, wanted: Wanted, *, leave: bool) -> str:
    try:
        return text_field.fill(gestures, widget, wanted, leave=leave)
    except OptionError:
        # A tag picker with no chips yet shows what it is only by its open list.
        if len(items_of(wanted.text)) < 2 or not gestures.ask("options", "isTickList"):
            raise
    return TagPicker(gestures, widget).add(wanted.text)


def append(gestures: Gestures, widget: Widget, wanted: Wanted) -> str:
    """Keep what the control holds, and put the text after it."""
    if widget.kind == "tags":
        return TagPicker(gestures, widget).add(wanted.text.strip())
    if widget.kind == "code":
        return code_editor.append(gestures, widget, wanted)
    return text_field.append(gestures, widget, wanted)


def add(gestures: Gestures, widget: Widget, wanted: Wanted) -> str:
    """One more choice, or more text. Until it has a chip, a tag picker looks like any field of one line."""
    if widget.kind in ("text", "tags") and widget.type:
        if widget.kind == "text" and gestures.ask("widgets", "typedIn", widget.node):
            raise StepError(tr("{label} holds one text, not a list. Say what it should hold.", label=widget.label))
        return TagPicker(gestures, widget).add(wanted.text)
    if widget.kind in ("text", "rich_text", "code"):
        is_empty = not gestures.ask("widgets", "valueOf", widget.node).strip()
        on_a_new_line = replace(wanted, text=f"\n{wanted.text}", code=f'"\\n" + {wanted.code}')
        return append(gestures, widget, wanted if is_empty else on_a_new_line)
    if widget.kind == "cell" and gestures.ask("widgets", "valueOf", widget.node):
        raise StepError(tr("{label} holds one text, not a list. Say what it should hold.", label=widget.label))
    return fill(gestures, widget, wanted, leave=True)


def remove(gestures: Gestures, widget: Widget, wanted: Wanted) -> str:
    """Take choices out of a control that allows several."""
    picker = TagPicker(gestures, widget)
    said = []
    for item in [wanted.text] if picker.holds(wanted.text) else items_of(wanted.text):
        if picker.holds(item):
            picker.remove(item)
        elif widget.kind == "select":
            said.append(native_select.remove(gestures, widget.node, item))
        elif widget.kind in ("tick", "radio"):
            said.append(ticks.choose(gestures, widget, item, on=False))
        elif widget.kind == "tree":
            said.append(tree.choose(gestures, widget, item, on=False))
        elif widget.kind in ("other", "tags") or widget.suggests:
            said.append(dropdown.remove(gestures, widget, item))
        else:
            raise StepError(tr('{label} has no choice "{item}" to take out.', label=widget.label, item=item))
    return " ".join(filter(None, said))
