"""Tick boxes, switches and radio groups."""

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Keys

from webhand.core.errors import StepError
from webhand.engine.skills.matching import best_match, fold, no_such_option, several
from webhand.engine.skills.moves import SECOND_THOUGHTS, Moves, Node
from webhand.engine.skills.widget import Widget

ANSWERS = {
    **dict.fromkeys(("yes", "y", "true", "on", "1", "x", "ticked", "checked"), True),
    **dict.fromkeys(("no", "n", "false", "off", "0", "", "unticked", "unchecked"), False),
}


def tick(moves: Moves, box: Node, face: Node, on: bool) -> str:
    state = "ticked" if on else "unticked"
    if moves.ask("widgets", "isTicked", box) == on:
        return f"{box.label} was already {state}."
    moves.click(face)
    if _becomes(moves, box, on):
        return ""
    # Space could undo a click that worked on a control which does not say so.
    if moves.attempts > 1 and moves.ask("widgets", "takesSpace", box):
        moves.keys(box, Keys.SPACE)
        if _becomes(moves, box, on):
            return ""
    raise StepError(f"I clicked {box.label}, but it does not show as {state}. Try it by hand, or say Click instead.")


def choose(moves: Moves, widget: Widget, wanted: str) -> str:
    """Pick by name within the group of the control, whichever member it is."""
    if widget.kind == "tick" and fold(wanted) in ANSWERS:
        return tick(moves, widget.node, widget.face, ANSWERS[fold(wanted)])
    members = moves.ask("widgets", "group", widget.node)
    elements = [moves.page.inspect(member) for member in members]
    names = [[element.description.label] for element in elements]
    indexes = [best_match(wanted, names)]
    if indexes == [None] and elements[0].description.role != "radio":
        indexes = [best_match(item, names) for item in several(wanted)] or indexes
    if None in indexes:
        raise no_such_option(wanted, elements[0].description.group or "This group", [name for (name,) in names])
    for member, element in (pair for index, pair in enumerate(zip(members, elements, strict=True)) if index in indexes):
        if element.disabled:
            raise StepError(f'"{element.description.label}" cannot be chosen just now. Choose another option.')
        tick(moves, moves.node(member), moves.part(member), True)
    return ""


def _becomes(moves: Moves, box: Node, on: bool) -> bool:
    moves.await_work(SECOND_THOUGHTS)
    try:
        return bool(moves.eventually(lambda: moves.ask("widgets", "isTicked", box) == on))
    except StaleElementReferenceException:
        # The page drew the box anew. One that is gone, like a finished task from its list, did its work.
        successor = moves.ask("widgets", "successor")
        return successor is None or bool(moves.ask("widgets", "isTicked", successor) == on)
