"""What pages of the open site hold, read from their markup without opening them."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from pydantic import TypeAdapter
from selenium.common.exceptions import UnexpectedAlertPresentException

from webhand.browser.frames import FRAME_LOST
from webhand.browser.page import Page
from webhand.core.record import Record

LONGEST_WAIT = 10.0
POLL = 0.03


class Link(Record):
    label: str
    address: str
    place: Literal["menu", "row", "text"]


class Sketch(Record):
    address: str
    title: str
    headings: tuple[str, ...]
    links: tuple[Link, ...]
    """Those within the site, less any that the markup shows to write."""
    columns: tuple[str, ...]
    """Of its longest table."""
    rows: int
    fields: tuple[str, ...]
    """The labels of its longest form that is posted, and holds no list or long text yet."""
    options: tuple[str, ...]
    """The first of each dropdown in that form."""
    texts: tuple[str, ...]


_SKETCHES = TypeAdapter(list[Sketch | None])


def sketch_open_page(page: Page) -> Sketch:
    page.enter(())
    return Sketch.model_validate_json(page.call("sketch", "here"))


def fetch_sketches(page: Page, addresses: Sequence[str]) -> list[Sketch | None]:
    """With the person's session. None for an address that gave no page."""
    sketches: list[Sketch | None] = []
    with suppress(*FRAME_LOST, UnexpectedAlertPresentException):
        page.enter(())
        page.call("sketch", "request", addresses)
        answer = page.stop.until(lambda: page.call("sketch", "take"), LONGEST_WAIT, POLL)
        sketches = _SKETCHES.validate_json(answer or "[]")
    return sketches or [None] * len(addresses)  # The open page may have been left meanwhile.
