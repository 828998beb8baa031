"""A list, from its first page to its last, as a table."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import replace

from selenium.common.exceptions import WebDriverException

from webhand.browser.errors import why_failed
from webhand.browser.page import Page
from webhand.core.actions import GoTo
from webhand.core.errors import NeedsApprovalError, StepError, StoppedError, outcome_of
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.steps import Aimed, Reasoning, Step, StepEvent
from webhand.core.tables import Collection, Listing, Table
from webhand.core.values import Values
from webhand.executor.stepper import Stepper
from webhand.extraction.completeness import IncompleteListError, Totals, check_complete
from webhand.extraction.conditions import ConditionError, Match
from webhand.extraction.detail_pages import DetailReader
from webhand.extraction.lists import LiveList
from webhand.extraction.pager_controls import Turn
from webhand.extraction.pagination import MOST_PAGES, Paginator
from webhand.extraction.selection import Selection, apply_condition, check_details, named_columns, select
from webhand.extraction.table_builder import PROBLEM, Row, TableBuilder
from webhand.policy.redaction import without_secrets

MOST_ROWS = 50_000
SHOWN_EVERY = 1.0


def read_rows(page: Page, listing: Listing) -> Table:
    """The items that the open page holds now. Nothing is pressed or scrolled."""
    builder = TableBuilder()
    builder.add((live := LiveList(page, listing)).items())
    builder.language = live.language()
    return builder.table()


def every_page(stepper: Stepper, listing: Listing, values: Values) -> Generator[StepEvent, None, Table]:
    """The items of all pages. Its steps are incidental. Raises StepError if the end of the list cannot be reached."""
    builder = TableBuilder()
    yield from Collector(stepper, Collection(listing=listing), values, builder).gather()
    return builder.table()


class Collector:
    def __init__(
        self,
        stepper: Stepper,
        collection: Collection,
        values: Values,
        builder: TableBuilder | None = None,
        grown: Callable[[], object] = lambda: None,
    ) -> None:
        """A builder that has been begun is carried on. `grown` is called whenever it may have changed."""
        self._stepper, self._collection, self._values, self._grown = stepper, collection, values, grown
        self._builder = builder or TableBuilder(collection.columns)
        self._reported = 0.0
        """The seconds that steps on the way have accounted for."""
        self._live = LiveList(stepper.page, collection.listing)
        self._paginator = Paginator(stepper, self._live, values)
        self._details = DetailReader(
            self._paginator, self._live, self._builder, grown, whole_texts=collection.whole_texts
        )
        self._totals = Totals(collection.listing.label, collection.total)
        self._match: Match | None = None

    def as_step(self, instruction: str, since: float, reasoning: Reasoning) -> Generator[StepEvent, None, bool]:
        """Collect, and return whether that worked. However it ends, the last step holds the rows so far."""

        def step(outcome: Outcome, message: str) -> Step:
            table, collection = self.selection().table(), self.learnt()
            seconds = time.monotonic() - since - self._reported
            return Step(
                instruction, outcome, "", seconds, message, reasoning=reasoning, table=table, collection=collection
            )

        try:
            yield from self._with_rows_so_far(self.gather())
        except (StoppedError, KeyboardInterrupt):
            yield without_secrets(step(Outcome.FAILED, f"Stopped. {self._so_far()}".strip()), self._values.mask)
            raise
        except (StepError, WebDriverException) as error:
            yield self._stepper.finish(
                step(outcome_of(error), f"{why_failed(error)} {self._so_far()}".strip()), self._values
            )
            if isinstance(error, NeedsApprovalError):
                raise
            return False
        yield self._stepper.finish(step(Outcome.WORKED, self._summary()), self._values)
        return True

    def gather(self) -> Iterator[StepEvent]:
        builder = self._builder
        if not builder.is_listed:
            yield from self._list()
            builder.is_listed = True
        if waiting := self._rows_to_open():
            yield from self._details.by_address(waiting)
            yield from self._paginator.do(GoTo(value=builder.address))
            if failures := self._details.failures:
                raise IncompleteListError(
                    tr("The pages of %n item(s) did not load. The table says why. Try again later.", "", failures)
                )
        self._match = apply_condition(builder, self._collection)
        if self._matching_rows():
            check_details(self._collection.details, builder.columns())

    def selection(self) -> Selection:
        """The rows and columns so far. The condition is applied once all rows are in."""
        return select(self._builder, self._collection, self._match)

    def learnt(self) -> Collection:
        """The collection with what this run found out, for later runs."""
        total = self._totals.template_for(len(self._builder.rows))
        condition = self._match.words if self._match else self._collection.condition
        texts = {"total": self._values.mask(total), "condition": self._values.mask(condition)}
        return self._collection.model_copy(update={"columns": self.selection().columns, **texts})

    def _matching_rows(self, match: Match | None = None) -> list[Row]:
        rows, match = self._builder.rows, match or self._match
        return [rows[index] for index in match.rows] if match else rows

    def _rows_to_open(self) -> list[Row]:
        """A detail that the list lacks is sought on the items' pages. A row that the list rules out is not opened."""
        collection, columns = self._collection, self._builder.columns()
        listed = [column for column in columns if not column.opened]
        if not collection.open_items and all(named_columns(name, listed) for name in collection.details):
            return []
        match = None
        with suppress(ConditionError):  # It may be about a detail.
            match = apply_condition(self._builder, collection)
        is_settled = match and {column.heading for column in listed}.issuperset(match.columns)
        return [row for row in self._matching_rows(match if is_settled else None) if row.link and row.details is None]

    def _with_rows_so_far(self, events: Iterator[StepEvent]) -> Iterator[StepEvent]:
        due = 0.0
        for event in events:
            self._reported += event.seconds if isinstance(event, Step) else 0
            if isinstance(event, Aimed) and self._builder.rows and time.monotonic() >= due:
                due = time.monotonic() + SHOWN_EVERY
                event = replace(event, table=without_secrets(self.selection().table(), self._values.mask))
            yield event

    def _list(self) -> Iterator[StepEvent]:
        address = self._builder.address
        if address and address != self._live.page.driver.current_url:
            yield from self._paginator.do(GoTo(value=address))
        if not self._paginator.arrive():
            if self._live.remains() and not address:
                self._totals.read(self._live.statements(), 0, 0)
                check_complete(self._paginator.stall(), self._totals, 0)
                return
            raise StepError(
                tr(
                    "{label} is not on this page. Open it, and try again.",
                    label=self._collection.listing.label or tr("The list"),
                )
            )
        self._builder.start_again()
        self._builder.language = self._live.language()
        if self._collection.every_page and not address:
            yield from self._paginator.rewind()
        # Coming back from an item may put a list on its first page again.
        while not (yield from self._pass_through()):
            self._paginator.start_again()
            self._builder.start_again()
        self._builder.drop_repeats(self._totals.stated())
        check_complete(self._paginator.stall(), self._totals, len(self._builder.rows))

    def _pass_through(self) -> Generator[StepEvent, None, bool]:
        """Returns False if it lost its place."""
        paginator, builder = self._paginator, self._builder
        turn: Turn | None = None
        while True:
            builder.address = self._live.page.driver.current_url
            for view, _ in enumerate(paginator.views()):
                items = self._live.items()
                if turn and not view:
                    builder.turn_page(items, adds=turn.adds)
                rows = builder.add(items)
                if not view:
                    self._read_totals(len(items))
                self._grown()
                if self._collection.open_items and not (yield from self._details.by_clicking(items, rows)):
                    return False
                if len(builder.rows) > MOST_ROWS:
                    raise StepError(
                        tr(
                            "The list has more than {most_rows} items. Narrow it, and collect it in parts.",
                            most_rows=f"{MOST_ROWS:,}",
                        )
                    )
            if view:
                self._read_totals(len(items))
            turn = paginator.onward() if self._collection.every_page else None
            if not ((yield from paginator.turn(turn)) if turn else paginator.grows_late()):
                return True
            if paginator.pages > MOST_PAGES:
                raise StepError(
                    tr(
                        "The list has more than {most_pages} pages. Narrow it, and collect it in parts.",
                        most_pages=f"{MOST_PAGES:,}",
                    )
                )

    def _read_totals(self, shown: int) -> None:
        if self._collection.every_page:
            self._totals.read(self._live.statements(), shown, len(self._builder.rows))

    def _so_far(self) -> str:
        rows = len(self._builder.rows)
        return tr("The table has the %n item(s) collected so far.", "", rows) if rows else ""

    def _summary(self) -> str:
        rows, pages = self._builder.rows, self._paginator.pages
        said = (
            tr("Collected %n item(s) from {pages} pages.", "", len(rows), pages=pages)
            if pages > 1
            else tr("Collected %n item(s).", "", len(rows))
        )
        notes = [said]
        if match := self._match:
            notes.append(tr("Kept the {count} where {condition}.", count=len(match.rows), condition=match.words))
        if (name := self._paginator.unanswered) is not None and not self._totals.confirm(len(rows)):
            notes.append(tr('"{name}" brought nothing more, so I took that for the end.', name=name))
        if repeats := sum(row.repeats for row in rows):
            notes.append(tr("Kept %n row(s) that an earlier page shows too.", "", repeats))
        if unopened := sum(PROBLEM in row.cells for row in self._matching_rows()):
            notes.append(tr("{count} could not be opened: the table says why.", count=unopened))
        return " ".join([*notes, self.selection().constants_note()]).strip()
