"""A compact view of the open page, and what is new in it."""

import re
import time
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote, urlsplit

from webhand.browser.page import Page
from webhand.core.observations import Element, Observation
from webhand.engine.finder import POLL, says_it_is_loading
from webhand.engine.python_engine.passages import Passage, passages_of
from webhand.retrieval.candidates import Candidate, candidates_of
from webhand.retrieval.ordinals import PAGE_FRAME
from webhand.retrieval.words import terms

LONGEST_LOADING = 20.0
LONGEST_BARENESS = 2.5
"""Seconds to wait on a page that has next to nothing on it, and gives no sign of loading."""


@dataclass(frozen=True)
class View:
    page: Page
    observation: Observation
    known: frozenset[str] = field(default_factory=frozenset)
    """The keys of the controls that could be seen before the last step."""

    @cached_property
    def candidates(self) -> list[Candidate]:
        """While a box that has just opened waits for an answer, only its controls count."""
        everything = candidates_of(self.observation.elements)
        in_box = [one for one in everything if one.element.description.region == "dialog" and is_shown(one.element)]
        covers = any(one.element.visibility == "covered" for one in everything)
        return in_box if covers and any(self.is_new(one.element) for one in in_box) and self.stayed else everything

    @cached_property
    def shown_keys(self) -> frozenset[str]:
        return frozenset(element.key for element in self.observation.elements if is_shown(element))

    @cached_property
    def passages(self) -> list[Passage]:
        return passages_of(self.page)

    @cached_property
    def heading(self) -> str:
        """What the page says that it is about."""
        sections = (element.description.section for element in self.observation.elements if is_shown(element))
        path = re.sub(r"\.\w+$", "", unquote(urlsplit(self.observation.url).path))
        return " · ".join([self.observation.title, *list(dict.fromkeys(filter(None, sections)))[:1], path])

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The terms that the page uses for itself and its controls."""
        described = [element.description for element in self.observation.elements if is_shown(element)]
        texts = {text for one in described for text in (one.name, one.group, one.section) if len(text.split()) <= 5}
        return frozenset(term for text in (self.observation.title, *texts) for term in terms(text))

    @cached_property
    def fingerprint(self) -> int:
        """The same whenever the page is in the same state."""
        shown = filter(is_shown, self.observation.elements)
        states = tuple((one.description.name, one.description.row, one.value, one.checked) for one in shown)
        return hash((self.observation.url, states, tuple(passage.text for passage in self.passages)))

    @property
    def stayed(self) -> bool:
        """Whether this is still the document that the last step was made in."""
        return any(element.key in self.known for element in self.observation.elements)

    def is_new(self, element: Element) -> bool:
        return bool(self.known) and is_shown(element) and element.key not in self.known


def is_shown(element: Element) -> bool:
    return element.visibility != "hidden"


def leads_away(element: Element) -> bool:
    """Whether it is a link to another page, as opposed to a button in a link's clothes."""
    return bool(re.match(r"(?:https?|webhand)://[^#]*(#.+)?$", element.href))


def await_more(view: View) -> bool:
    """Give a page that may still be loading time to show new controls. Whether it did."""
    page, started = view.page, time.monotonic()
    is_bare = sum(is_shown(one) and one.description.region not in PAGE_FRAME for one in view.observation.elements) < 2
    while (waited := time.monotonic() - started) < LONGEST_LOADING:
        if not (is_bare and waited < LONGEST_BARENESS) and not says_it_is_loading(page):
            break
        page.stop.sleep(POLL)
        if View(page, page.observe()).shown_keys - view.shown_keys:
            return True
    return False
