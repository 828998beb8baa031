"""Dragging one thing onto another or into a named column, with the pointer or with the browser's own drag and drop."""

from dataclasses import replace
from typing import Any

from webhand.core.errors import StepError, UnconfirmedError
from webhand.core.i18n import tr
from webhand.core.resources import resource_text
from webhand.executor.gestures import MOMENT, Gestures, Node

START_PX = 8
"""Libraries wait for the pointer to move this far before they call it a drag."""
LINGER = 0.08
"""Seconds at each stop on the way. Libraries look where the pointer is by a timer."""


def drag(gestures: Gestures, source: Node, goal: Node, *, to_point: bool) -> str:
    """A goal that was named has to get the source. At a mere point, any answer of the page will do."""
    said = {"source": source.label, "goal": goal.label}
    way = gestures.ask("drag", "begin", source, goal)
    if way["arrived"] and not goal.offset:
        return tr("{source} was already in {goal}.", **said)
    if way["list"] and not goal.offset:
        goal = replace(gestures.node(way["list"]), offset=way["end"])
    held = gestures.node(way["grip"]) if way["grip"] and not source.offset else source
    x, y = goal.offset or (0, 0)
    lean_x, lean_y = (0, 0) if goal.offset else gestures.ask("drag", "lean", source, goal)
    start_x, start_y = (START_PX + along for along in held.offset or (0, 0))
    gestures.drag(held, (held, start_x, start_y), (goal, x + 1, y), (goal, x + lean_x, y + lean_y), linger=LINGER)
    enough = ("arrived", "answered") if to_point else ("arrived",)
    outcome = _outcome(gestures, way["before"], enough)
    if not outcome and way["draggable"] and gestures.attempts > 1 and not gestures.ask("watch", "saw", "drop"):
        gestures.forget_last()
        gestures.script(resource_text("scripts/executor/drag_events.js"), gestures.node(way["draggable"]), goal)
        outcome = _outcome(gestures, way["before"], enough)
    if outcome in enough:
        return ""
    if outcome:
        raise UnconfirmedError(
            tr(
                "I dragged {source} to {goal} and the page reacted, but I do not see it there. Look at the page.",
                **said,
            )
        )
    raise StepError(tr("I dragged {source} to {goal}, but nothing moved, or it moved back. Try it by hand.", **said))


def _outcome(gestures: Gestures, before: dict[str, Any], enough: tuple[str, ...]) -> str:
    """A board moves the card back if the site refuses."""

    def look() -> str:
        return str(gestures.ask("drag", "outcome", before))

    if gestures.eventually(lambda: look() in enough):
        gestures.page.settle()
        gestures.until(lambda: look() not in enough, MOMENT)
    return look()
