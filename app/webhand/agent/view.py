"""The open page at one moment, as the procedures read it."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote, urldefrag, urlsplit

from webhand.browser.page import Page
from webhand.core.observations import Element, Observation
from webhand.core.sites import site_of
from webhand.core.tables import Listing
from webhand.extraction import lists_on
from webhand.extraction.answering.passages import Passage, passages_of
from webhand.grounding.candidates import Candidate, Kind, candidates_of, own_label
from webhand.grounding.ordinals import PAGE_FRAME
from webhand.policy.risks import risk_of

_PAGE = re.compile(r"(?:https?|webhand)://[^#]*(#[/!].*)?$")
_FILE = re.compile(r"\.(pdf|zip|gz|csv|xlsx?|docx?|png|jpe?g|rss|atom)(\?|$)", re.IGNORECASE)
_SIGNS_OUT = re.compile(r"(sign|log)[-_ ]?(out|off)", re.IGNORECASE)
"""Matched against an address."""
MOST_HEADINGS = 4


@dataclass(frozen=True)
class View:
    page: Page
    observation: Observation

    @property
    def address(self) -> str:
        return page_of(self.observation.url)

    @cached_property
    def candidates(self) -> list[Candidate]:
        return candidates_of(self.observation.elements)

    @cached_property
    def shown(self) -> list[Candidate]:
        return [one for one in self.candidates if one.element.visibility != "hidden"]

    @cached_property
    def buttons(self) -> list[Element]:
        """Links too, and hidden ones last: the executor opens the menu that holds one."""
        found = (one.element for one in self.candidates if one.kind is Kind.BUTTON and not one.element.disabled)
        return sorted(found, key=lambda element: element.visibility == "hidden")

    @cached_property
    def passages(self) -> list[Passage]:
        return [] if self.observation.dialog else passages_of(self.page)

    @cached_property
    def lists(self) -> list[Listing]:
        return [] if self.observation.dialog else lists_on(self.page)

    @property
    def is_table(self) -> bool:
        """Whether its main list has headings over its columns."""
        return any(listing.headings for listing in self.lists[:1])

    @cached_property
    def headings(self) -> list[str]:
        """What the page says that it is about."""
        own = [passage for passage in self.passages if passage.region not in PAGE_FRAME]
        texts = [*(one.text for one in self.passages if one.is_title), *(one.heading for one in own)]
        return list(dict.fromkeys(filter(None, texts)))[:MOST_HEADINGS]

    @cached_property
    def names(self) -> list[str]:
        """All that it goes by: its headings, its title, and the words of its address."""
        return [*filter(None, [*self.headings, self.observation.title, words_of_address(self.address)])]

    @cached_property
    def search_boxes(self) -> list[Element]:
        """Those of the page's own content come before the whole site's."""
        boxes = (one.element for one in self.shown if one.kind is Kind.FIELD and one.is_search)
        return sorted((one for one in boxes if own_label(one) == one.description.name), key=in_frame)

    def new_since(self, earlier: "View") -> list[Candidate]:
        known = {one.element.key for one in earlier.shown}
        return [one for one in self.shown if one.element.key not in known]

    def is_harmless(self, element: Element) -> bool:
        """Whether, by all that its markup says, pressing it only shows more of this site."""
        if risk_of(element.description) or element.submits:
            return False
        if not leads_away(element):
            return element.visibility != "hidden"
        return site_of(element.href) == site_of(self.address) and is_plain_page(element.href)


def is_plain_page(address: str) -> bool:
    """And neither a file nor the way to sign out."""
    return not (_FILE.search(address) or _SIGNS_OUT.search(address))


def words_of_address(address: str) -> str:
    parts = urlsplit(address)
    return " ".join(re.findall(r"[^\W\d_]+", unquote(f"{parts.path} {parts.fragment.partition('?')[0]}")))


def page_of(address: str) -> str:
    """Without a fragment that is only a place on the page. A single-page application keeps its route there."""
    return address if _PAGE.match(address) else urldefrag(address).url


def leads_away(element: Element) -> bool:
    """Whether it is a link to another page, as opposed to a button in a link's clothes."""
    return bool(_PAGE.match(element.href))


def in_frame(element: Element) -> bool:
    """Whether it is in the menus and margins that every page of the site has."""
    return element.description.region in PAGE_FRAME


def label_of(element: Element) -> str:
    described = element.description
    return described.name or described.placeholder or described.hints
