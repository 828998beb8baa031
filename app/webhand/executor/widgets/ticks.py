"""Tick boxes, switches and radio groups."""

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Keys

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import SECOND_THOUGHTS, Gestures, Node
from webhand.executor.widgets.option_matching import Option, OptionError, find_options
from webhand.executor.widgets.widget import Widget
from webhand.text.matching import fold

ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "on", "1", "x", "ticked", "checked"), True),
    **dict.fromkeys(("no", "n", "false", "off", "0", "", "unticked", "unchecked"), False),
}


def tick(gestures: Gestures, box: Node, face: Node, on: bool) -> str:
    state = tr("ticked") if on else tr("unticked")
    if gestures.ask("widgets", "isTicked", box) == on:
        return (
            tr("{label} was already ticked.", label=box.label)
            if on
            else tr("{label} was already unticked.", label=box.label)
        )
    gestures.click(face)
    if _becomes(gestures, box, on):
        return ""
    # Space could undo a click that worked on a control which does not say so.
    if gestures.attempts > 1 and gestures.ask("widgets", "takesSpace", box):
        gestures.keys(box, Keys.SPACE)
        if _becomes(gestures, box, on):
            return ""
    raise StepError(
        tr(
            "I clicked {label}, but it does not show as {state}. Try it by hand, or say Click instead.",
            label=box.label,
            state=state,
        )
    )


def choose(gestures: Gestures, widget: Widget, wanted: str, on: bool = True) -> str:
    """Pick by name within the group of the control, whichever member it is."""
    if on and widget.kind == "tick" and fold(wanted) in ANSWERS:
        return tick(gestures, widget.node, widget.face, ANSWERS[fold(wanted)])
    members = gestures.ask("widgets", "group", widget.node)
    elements = [gestures.page.inspect(member) for member in members]
    titles = gestures.ask("options", "labelParts", members)
    options = [Option([element.description.label, *parts]) for element, parts in zip(elements, titles, strict=True)]
    if not (indexes := find_options(wanted, options, multiple=elements[0].description.role != "radio")):
        raise OptionError(wanted, elements[0].description.group or tr("This group"), options)
    for member, element in (pair for index, pair in enumerate(zip(members, elements, strict=True)) if index in indexes):
        if element.disabled:
            raise StepError(
                tr('"{label}" cannot be chosen just now. Choose another option.', label=element.description.label)
            )
        tick(gestures, gestures.node(member), gestures.part(member), on)
    return ""


def _becomes(gestures: Gestures, box: Node, on: bool) -> bool:
    gestures.await_work(SECOND_THOUGHTS)
    try:
        return bool(gestures.eventually(lambda: gestures.ask("widgets", "isTicked", box) == on))
    except StaleElementReferenceException:
        # The page drew the box anew. One that is gone, like a finished task from its list, did its work.
        successor = gestures.ask("widgets", "successor")
        return successor is None or bool(gestures.ask("widgets", "isTicked", successor) == on)
