"""Requests that are single instructions, and so go to the Action Engine as they stand."""

from collections.abc import Iterator

from webhand.agent.moves import Move
from webhand.agent.objective.requests import Request
from webhand.agent.view import View
from webhand.core.observations import Element
from webhand.core.steps import Reasoning
from webhand.engine.understanding.commands import plain, readings
from webhand.engine.understanding.interpreter import Interpreter, intent_of
from webhand.engine.understanding.page_commands import page_command
from webhand.retrieval.candidates import Recent


class Commands:
    def __init__(self, interpreter: Interpreter, *, by_sight: bool = False) -> None:
        """`by_sight`: the Action Engine looks at the screen, so it may find what no words on the page name."""
        self._interpreter = interpreter
        self._by_sight = by_sight

    def outright(self, request: Request, view: View) -> Iterator[Move]:
        """The request, if it needs no element or names exactly one."""
        said, observation = plain(request.text), view.observation
        if page_command(said, observation.tabs) or (observation.dialog and readings(said)):
            yield _as_it_stands(request)
        elif request.aim != "ask" and not observation.dialog:
            reading = self._interpreter.literally(said, observation, Recent(), Reasoning())
            # "Search for …" may be meant for a form with several fields, so it waits until those have had their turn.
            if reading and len(reading.elements) == 1 and reading.intent.verb != "search":
                if not reading.intent.lacks_value or reading.intent.verb is None:
                    yield _as_it_stands(request, reading.elements[0])
            elif self._by_sight:
                yield from self.by_meaning(request)

    def by_meaning(self, request: Request) -> Iterator[Move]:
        """The request, if it is plainly one gesture, for the Action Engine to find its element if it can."""
        if intent_of(plain(request.text)).verb not in (None, "type", "choose", "tick", "untick"):
            yield _as_it_stands(request)


def _as_it_stands(request: Request, element: Element | None = None) -> Move:
    everything = frozenset(range(len(request.text)))
    return Move(request, "follow", request.text, (request, "follow"), None, element, everything, concludes=True)
