"""Dragging one thing onto another, with the pointer or with the browser's own drag and drop."""

from webhand.core.errors import StepError
from webhand.core.resources import resource_text
from webhand.engine.skills.moves import Moves, Node

START_PX = 8
"""Libraries wait for the pointer to move this far before they call it a drag."""


def drag(moves: Moves, source: Node, goal: Node) -> str:
    x, y = goal.offset or (0, 0)
    lean_x, lean_y = (0, 0) if goal.offset else moves.ask("drag", "lean", source, goal)
    draggable = moves.ask("drag", "begin", source)
    moves.drag(source, (source, START_PX, START_PX), (goal, x, y), (goal, x + lean_x, y + lean_y))
    if moves.eventually(lambda: moves.ask("drag", "worked")):
        return ""
    if draggable and moves.attempts > 1:
        moves.forget_last()
        moves.script(resource_text("scripts/hands/drag_events.js"), moves.node(draggable), goal)
        if moves.eventually(lambda: moves.ask("drag", "worked")):
            return ""
    raise StepError(f"I dragged {source.label} to {goal.label}, but nothing moved. Try it by hand.")
