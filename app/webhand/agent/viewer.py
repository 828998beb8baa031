"""Looking at the page, and looking harder when it does not yet show what is wanted."""

import time
from dataclasses import replace

from webhand.agent.moves import Move
from webhand.agent.objective.checklist import Checklist
from webhand.agent.objective.requests import Request, places_of
from webhand.agent.view import View, is_shown
from webhand.core.observations import Element
from webhand.engine.finder import POLL, says_it_is_loading
from webhand.engine.stepper import Stepper
from webhand.retrieval.candidates import Kind, kind_of
from webhand.retrieval.ordinals import PAGE_FRAME
from webhand.retrieval.words import spoken

LONGEST_LOADING = 20.0
LONGEST_BARENESS = 2.5
"""Seconds to wait on a page that has next to nothing on it, and gives no sign of loading."""


class Viewer:
    def __init__(self, stepper: Stepper, checklist: Checklist) -> None:
        self._page, self._hands, self._checklist = stepper.page, stepper.hands, checklist
        self._known: frozenset[str] = frozenset()

    def look(self) -> View:
        self._hands.follow_tabs()
        openings = tuple(words for one in self._checklist.requests if len(words := spoken(one.text)[:4]) == 4)
        view = View(self._page, self._page.observe(), self._known, openings)
        elements = tuple(_without_echo(element, view) for element in view.observation.elements)
        return replace(view, observation=replace(view.observation, elements=elements))

    def remember(self, view: View) -> None:
        """Whatever can be seen after this, and could not be now, is new."""
        self._known = view.shown_keys or self._known

    def finds_more(self, request: Request, view: View, move: Move | None) -> bool:
        """Unless the move makes headway, wait for a page that is loading, or scroll a long list to what is named."""
        if move and (move.purpose != "press" or move.uses & places_of(request.owed)):
            return False
        return (move is None and self._await_controls(view)) or self._seek(request, view)

    def _await_controls(self, view: View) -> bool:
        if not self._is_first_try("wait", view.fingerprint):
            return False
        own = [one for one in view.observation.elements if is_shown(one) and one.description.region not in PAGE_FRAME]
        is_bare, started = not own and sum(len(passage.text) for passage in view.passages) < 300, time.monotonic()
        while (waited := time.monotonic() - started) < LONGEST_LOADING:
            if not (is_bare and waited < LONGEST_BARENESS) and not says_it_is_loading(self._page):
                return self.look().fingerprint != view.fingerprint
            self._page.stop.sleep(POLL)
            if self.look().shown_keys - view.shown_keys:
                return True
        return False

    def _seek(self, request: Request, view: View) -> bool:
        wanted = (one.text for one in request.owed if one.form in ("name", "code", "quoted") and request.aim != "ask")
        absent = (
            words for words in wanted if self._is_first_try(words, view.observation.url) and not view.shows(words)
        )
        return any(map(self._hands.seek, absent))

    def _is_first_try(self, *key: object) -> bool:
        is_first = key not in self._checklist.tried
        self._checklist.tried.add(key)
        return is_first


def _without_echo(element: Element, view: View) -> Element:
    """A field with no label is named after the text before it, which may be the request itself."""
    if kind_of(element) is not Kind.FIELD or not view.echoes(element.description.name):
        return element
    return replace(element, description=element.description.model_copy(update={"name": ""}))
