"""One collection on the worker thread: shown as it grows, and kept on disk until it is whole."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from webhand.automation.wording import collection_words
from webhand.browser.page import Page
from webhand.core.actions import GoTo
from webhand.core.errors import SetupError, StepError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.record import Record
from webhand.core.steps import Reasoning, Started, StepEvent
from webhand.core.tables import Collection
from webhand.core.values import Values
from webhand.executor.stepper import Stepper
from webhand.extraction.collector import Collector
from webhand.extraction.detail_pages import DetailPage
from webhand.extraction.lists import LiveList, list_around
from webhand.extraction.selection import select
from webhand.extraction.table_builder import Progress, TableBuilder
from webhand.policy.mandate import Mandate
from webhand.storage.atomic_files import read_limited, write_atomically
from webhand.ui.controllers.table_model import Board, Stage

MOST_MEGABYTES = 500
SHOWN_EVERY = 0.3
KEPT_EVERY = 2.0


class Unfinished(Record):
    version: Literal[1, 2] = 2
    collection: Collection
    start: str
    progress: Progress


def save_unfinished(unfinished: Unfinished, path: Path) -> None:
    write_atomically(path, unfinished.model_dump_json().encode())


def load_unfinished(path: Path) -> Unfinished:
    try:
        return Unfinished.model_validate_json(read_limited(path, MOST_MEGABYTES))
    except ValidationError as error:
        raise SetupError(
            tr(
                "An unfinished table in {path} is damaged, or is from a newer webhand. Collect the list again.",
                path=path,
            )
        ) from error


def go_to(stepper: Stepper, address: str) -> None:
    *_, last = stepper.executor.perform(GoTo(value=address), Values())
    if not last.success:
        raise StepError(last.message)


class Job:
    def __init__(self, collection: Collection, start: str, earlier: Progress | None = None) -> None:
        self.collection = collection
        self._start = start
        self._builder = TableBuilder(collection.columns, earlier)
        self._collector: Collector | None = None

    @classmethod
    def pointed_at(cls, page: Page, element: Element) -> "Job":
        """With the items that the page holds now, which are outlined."""
        if (listing := list_around(page, element)) is None:
            raise SetupError(tr("That is not one of several alike. Try again, and click an item of a list or table."))
        live, job = LiveList(page, listing), cls(Collection.of(listing), page.driver.current_url)
        job._builder.add(live.items())
        job._builder.language = live.language()
        live.outline()
        return job

    def board(self, stage: Stage, remark: str = "") -> Board:
        shown = self._collector.selection() if self._collector else select(self._builder, self.collection)
        opened = sum(row.details is not None for row in self._builder.rows)
        return Board(stage, shown.columns, shown.cells, self.collection, self._start, opened, remark, shown.language)

    def open_an_item(self, stepper: Stepper) -> str:
        """Go from the list to its first item, and return the list's address. Empty if the list is not open."""
        address, items = stepper.page.driver.current_url, LiveList(stepper.page, self.collection.listing).items()
        is_in_dialog = DetailPage(stepper.page, whole_texts=False).is_in_dialog()
        if not items or is_in_dialog or address not in (self._start, self._builder.address):
            return ""
        if not (link := next((item.link for item in items if item.link), "")):
            raise SetupError(tr("These items have no links. Open one of them yourself, then point at its detail."))
        go_to(stepper, link)
        return address

    def add_detail(self, page: Page, element: Element) -> None:
        """The element is on an item's own page or dialog."""
        detail_page, address = DetailPage(page, whole_texts=self.collection.whole_texts), page.driver.current_url
        pieces = detail_page.read(in_dialog=detail_page.is_in_dialog(), pointed=element)
        row = next((row for row in self._builder.rows if row.link == address), self._builder.rows[0])
        if (column := self._builder.pointed_column(row, pieces)) is None:
            raise SetupError(tr("That is no detail of the item. Point at some text in the main part of its page."))
        names = dict.fromkeys([*self.collection.details, column.heading])
        self.collection = self.collection.with_details(list(names)).model_copy(update={"open_items": True})

    def choose(self, collection: Collection) -> None:
        """Take the person's latest choices and columns, and keep the rows."""
        self.collection, self._collector = collection, None

    def keep(self, path: Path) -> None:
        save_unfinished(
            Unfinished(collection=self.collection, start=self._start, progress=self._builder.progress()), path
        )

    def events(self, stepper: Stepper, show: Callable[[Board], object], kept_in: Path | None) -> Iterator[StepEvent]:
        shown_at = kept_at = -float("inf")

        def grown() -> None:
            nonlocal shown_at, kept_at
            if kept_in and time.monotonic() > kept_at + KEPT_EVERY:
                self.keep(kept_in)
                kept_at = time.monotonic()
            if time.monotonic() > shown_at + SHOWN_EVERY:
                show(self.board("collecting"))
                shown_at = time.monotonic()

        yield Started(words := collection_words(self.collection))
        stepper.mandate = Mandate.of([], Values(), self._start, spelled_out=True)
        LiveList(stepper.page, self.collection.listing).outline(shown=False)
        self._collector = collector = Collector(stepper, self.collection, Values(), self._builder, grown)
        yield from collector.as_step(words, time.monotonic(), Reasoning(tr("It is the list that you pointed at.")))
        self.collection = collector.learnt()
