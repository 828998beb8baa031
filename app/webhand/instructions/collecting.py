"""Collecting as an instruction asks for it."""

import time
from collections.abc import Generator

from webhand.browser.page import Page
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.observations import Observation
from webhand.core.steps import Considered, Reasoning, StepEvent
from webhand.core.tables import Collection, Listing
from webhand.core.values import Values
from webhand.executor.stepper import Stepper
from webhand.extraction.collector import Collector
from webhand.extraction.lists import LiveList, lists_on
from webhand.instructions.understanding.collect_commands import CollectRequest, collect_request
from webhand.text.instructions import plain
from webhand.text.words import spoken, terms

PATIENCE = 6.0
"""Seconds to give a page to produce a list."""
POLL = 0.25
ANY_LIST = "item row table list data result entry record everything"


def asks_to_collect(clause: str, observation: Observation) -> CollectRequest | None:
    """Where a button says "Collect all stamps", those words mean the button."""
    request, said = collect_request(clause), spoken(plain(clause))
    is_a_label = request and any(spoken(element.description.name) == said for element in observation.elements)
    return None if is_a_label else request


def collect(
    stepper: Stepper, clause: str, request: CollectRequest, values: Values, since: float
) -> Generator[StepEvent, None, bool]:
    reasoning = Reasoning()
    listing = _meant(_awaited_lists(stepper.page), request, reasoning)
    collection = Collection.of(
        listing,
        every_page=request.every_page,
        open_items=request.open_items,
        details=request.details,
        condition=request.condition,
    )
    return (yield from Collector(stepper, collection, values).as_step(clause, since, reasoning))


def _awaited_lists(page: Page) -> list[Listing]:
    deadline = time.monotonic() + PATIENCE
    page.settle()
    # While the page says that it is loading, the list that it shows may be only a side one.
    while (not (found := lists_on(page)) or LiveList(page, found[0]).says_busy()) and time.monotonic() < deadline:
        page.stop.sleep(POLL)
    if not found:
        raise StepError(tr("I see no list or table on this page. Open the page that lists the items, then try again."))
    return found


def _meant(listings: list[Listing], request: CollectRequest, reasoning: Reasoning) -> Listing:
    """The list whose heading, columns or classes have the words. Of equals, the page's main one."""
    wanted = set(terms(" ".join(request.words))) - set(terms(ANY_LIST))
    wants_table = not {"table", "tables"}.isdisjoint(request.words)

    def fit(listing: Listing) -> float:
        about = " ".join([*listing.headings, *listing.shape])
        named = 2 * len(wanted & set(terms(listing.label))) + len(wanted & set(terms(about)))
        is_table = bool(listing.headings) or listing.steps[-1] == "tr"
        return named + 1.5 * (wants_table and is_table) + 1.2 * (listing is listings[0])

    best = max(listings, key=fit)
    reasoning.summary = (
        tr("It is the page's main list.") if best is listings[0] else tr("It is the list that fits your words.")
    )
    reasoning.candidates = [Considered(one.label or "A list", fit(one), one is best) for one in listings]
    return best
