"""Opening each item, to add the fields of its own page to its row."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from pydantic import TypeAdapter

from webhand.browser.frames import FRAME_LOST
from webhand.browser.page import Page
from webhand.core.actions import Click, CloseTab, GoTo, Navigate, Press
from webhand.core.errors import NeedsApprovalError, StepError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.steps import StepEvent
from webhand.extraction.fields import Item, Piece
from webhand.extraction.lists import LiveList
from webhand.extraction.pagination import POLL, Paginator
from webhand.extraction.table_builder import Row, TableBuilder, identity_of

ITEM_PACE = 1.0
"""The fewest seconds between leaving one item and asking for the next."""
PATIENCE = 4.0
"""How long a page that has loaded gets to put its own words in place of none, or of the last item's."""
MOST_FAILURES_IN_A_ROW = 3
NO_PAGE = tr("It leads to a file or to nothing, and not to a page.")


class DetailPage:
    """A page that is between two documents says nothing."""

    def __init__(self, page: Page, *, whole_texts: bool) -> None:
        self._page, self._whole_texts = page, whole_texts
        self._pieces = TypeAdapter(list[Piece])

    def opener_of(self, item: Item) -> Element | None:
        """What to click in an item that has no link."""
        element = self._page.element(item.key)
        return element and self._page.inspect(
            self._page.call("extraction/detail_page", "openerIn", self._page.handle(element))
        )

    def closer(self) -> Element | None:
        node = self._ask("closer")
        return self._page.inspect(node) if node else None

    def read(self, *, in_dialog: bool, pointed: Element | None = None) -> list[Piece]:
        handle = pointed and self._page.handle(pointed)
        return self._pieces.validate_json(self._ask("read", in_dialog, self._whole_texts, handle) or "[]")

    def is_in_dialog(self) -> bool:
        return bool(self._ask("showsDialog"))

    def is_loading(self) -> bool:
        return bool(self._ask("saysBusy"))

    def asks_to_sign_in(self) -> bool:
        return bool(self._ask("asksToSignIn"))

    def is_gone(self) -> bool:
        return self._ask("status") in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)

    def _ask(self, function: str, *arguments: Any) -> Any:
        with suppress(*FRAME_LOST):
            return self._page.call("extraction/detail_page", function, *arguments)
        return None


class DetailReader:
    def __init__(
        self,
        paginator: Paginator,
        live: LiveList,
        builder: TableBuilder,
        grown: Callable[[], object],
        *,
        whole_texts: bool,
    ) -> None:
        self._paginator, self._live, self._builder, self._grown = paginator, live, builder, grown
        self._page = live.page
        self._detail = DetailPage(live.page, whole_texts=whole_texts)
        self._last: Sequence[Piece] = ()
        self.failures = 0
        """How many pages did not load, though the site does not say that they are gone."""

    def by_address(self, wanted: Sequence[Row]) -> Iterator[StepEvent]:
        """Visit each link once. A page that does not open is noted in its row, unless several fail in a row."""
        waiting: dict[str, list[Row]] = {}
        for row in wanted:
            waiting.setdefault(row.link, []).append(row)
        failures = 0
        for address, rows in waiting.items():
            problem = yield from self._visit(address)
            pieces = () if problem else self._read()
            for row in rows:
                self._builder.add_details(row, pieces, problem)
            self._grown()
            if (failures := failures + 1 if problem else 0) == MOST_FAILURES_IN_A_ROW:
                raise StepError(
                    tr("{failures} items in a row did not open. {problem}", failures=failures, problem=problem)
                )

    def by_clicking(self, items: Sequence[Item], rows: Sequence[Row]) -> Generator[StepEvent, None, bool]:
        """Open those on show that have no address. Returns False if the list then shows other items."""
        for index, row in enumerate(rows):
            if row.link or row.details is not None:
                continue
            yield from self._click(items[index], row)
            self._paginator.arrive()
            shown = self._live.items()
            # The one just opened may now be marked as read.
            same = {*map(identity_of, shown)} & {*map(identity_of, items)}
            if len(shown) != len(items) or len(same) < len({*map(identity_of, items)}) - 1:
                return False
            items = shown
        return True

    def _visit(self, address: str) -> Generator[StepEvent, None, str]:
        """Returns why the page did not open, if it did not."""
        before = self._page.driver.current_url
        try:
            yield from self._paginator.do(GoTo(value=address), ITEM_PACE)
        except NeedsApprovalError:
            raise
        except StepError as error:
            self.failures += not self._detail.is_gone()
            return str(error)
        return NO_PAGE if self._page.driver.current_url == before != address else ""

    def _click(self, item: Item, row: Row) -> Iterator[StepEvent]:
        driver = self._page.driver
        if (opener := self._detail.opener_of(item)) is None:
            raise StepError(tr("The list changed while I was opening its items. Try again when it is still."))
        tab, address = driver.current_window_handle, driver.current_url

        def has_left() -> bool:
            return driver.current_window_handle != tab or driver.current_url != address

        yield from self._paginator.do(Click(target=self._page.target(opener)), ITEM_PACE)
        if not self._until(lambda: has_left() or self._detail.is_in_dialog()):
            raise StepError(tr("Clicking an item opens no page or dialog. Collect the list without opening its items."))
        self._builder.add_details(row, self._read(in_dialog=not has_left()))
        self._grown()
        if has_left():
            yield from self._paginator.do(CloseTab() if driver.current_window_handle != tab else Navigate(way="back"))
        elif closer := self._detail.closer():
            yield from self._paginator.do(Click(target=self._page.target(closer)))
        else:
            yield from self._paginator.do(Press(keys=("Escape",)))

    def _read(self, *, in_dialog: bool = False) -> Sequence[Piece]:
        def is_ready() -> bool:
            return self._detail.read(in_dialog=in_dialog) not in ([], self._last) and not self._detail.is_loading()

        self._until(is_ready)
        if self._detail.asks_to_sign_in():
            raise StepError(tr("The site is asking you to sign in. Do that, then carry on."))
        self._last = self._detail.read(in_dialog=in_dialog)
        return self._last

    def _until(self, look: Callable[[], bool]) -> bool:
        seen = self._page.stop.until(look, PATIENCE, POLL)
        self._page.settle()
        return seen
