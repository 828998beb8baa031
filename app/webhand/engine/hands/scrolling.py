"""Scrolling the page or a part of it."""

from webhand.core.actions import Direction
from webhand.engine.code import scroll_script
from webhand.engine.skills.moves import Moves, Node


def scroll(moves: Moves, direction: Direction, within: Node | None) -> str:
    found = moves.ask("scrolling", "boxFor", within, direction in ("left", "right"))
    if not found["any"]:
        return "Everything is in view already: there is nothing to scroll."
    box = found["box"]
    before = moves.ask("scrolling", "position", box)
    moves.script(scroll_script(direction), *([moves.node(box)] if box else []))
    if not moves.eventually(lambda: moves.ask("scrolling", "position", box) != before, moment=0.1):
        return "It does not scroll any further that way."
    moves.page.settle()
    return ""
