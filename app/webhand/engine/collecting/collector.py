"""A list, from its first page to its last, as a table."""

from collections.abc import Generator

from webhand.browser.page import Page
from webhand.core.listings import Listing
from webhand.core.steps import StepEvent
from webhand.core.tables import Table
from webhand.core.values import Values
from webhand.engine.collecting.gathering import Gathering
from webhand.engine.collecting.lists import LiveList
from webhand.engine.collecting.walk import Walk
from webhand.engine.stepper import Stepper


def read_rows(page: Page, listing: Listing) -> Table:
    """The items that the open page holds now. Nothing is pressed or scrolled."""
    gathering = Gathering()
    gathering.add(LiveList(page, listing).items())
    return gathering.table()


def every_page(stepper: Stepper, listing: Listing, values: Values) -> Generator[StepEvent, None, Table]:
    """The items of all pages. Its steps are incidental. Raises StepError if the end of the list cannot be reached."""
    live, gathering = LiveList(stepper.page, listing), Gathering()
    walk = Walk(stepper, live, values)
    yield from walk.rewind()
    while True:
        for _ in walk.views():
            gathering.add(live.items())
        if not ((turn := walk.onward()) and (yield from walk.turn(turn))):
            return gathering.table()
