"""Dragging one thing onto another, with the pointer or with the browser's own drag and drop."""

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.resources import resource_text
from webhand.executor.gestures import Gestures, Node

START_PX = 8
"""Libraries wait for the pointer to move this far before they call it a drag."""


def drag(gestures: Gestures, source: Node, goal: Node) -> str:
    x, y = goal.offset or (0, 0)
    lean_x, lean_y = (0, 0) if goal.offset else gestures.ask("drag", "lean", source, goal)
    draggable = gestures.ask("drag", "begin", source)
    gestures.drag(source, (source, START_PX, START_PX), (goal, x, y), (goal, x + lean_x, y + lean_y))
    if gestures.eventually(lambda: gestures.ask("drag", "worked")):
        return ""
    if draggable and gestures.attempts > 1:
        gestures.forget_last()
        gestures.script(resource_text("scripts/executor/drag_events.js"), gestures.node(draggable), goal)
        if gestures.eventually(lambda: gestures.ask("drag", "worked")):
            return ""
    raise StepError(
        tr(
            "I dragged {label} to {place}, but nothing moved. Try it by hand.",
            label=source.label,
            place=goal.label,
        )
    )
