"""Opening each item, to add the fields of its own page to its row."""

from collections.abc import Callable, Generator, Iterator, Sequence

from webhand.core.actions import Click, CloseTab, GoTo, Navigate, Press
from webhand.core.errors import NeedsApprovalError, StepError
from webhand.core.steps import StepEvent
from webhand.engine.collecting.fields import Item, Piece
from webhand.engine.collecting.gathering import Gathering, Row, identity_of
from webhand.engine.collecting.lists import LiveList
from webhand.engine.collecting.subjects import Subject
from webhand.engine.collecting.walk import POLL, Walk

ITEM_PACE = 1.0
"""The fewest seconds between leaving one item and asking for the next."""
PATIENCE = 4.0
"""How long a page that has loaded gets to put its own words in place of none, or of the last item's."""
MOST_FAILURES_IN_A_ROW = 3
NO_PAGE = "It leads to a file or to nothing, and not to a page."


class Opener:
    def __init__(self, walk: Walk, live: LiveList, gathering: Gathering, grown: Callable[[], object]) -> None:
        self._walk, self._live, self._gathering, self._grown = walk, live, gathering, grown
        self._page = live.page
        self._subject = Subject(live.page)
        self._last: Sequence[Piece] = ()

    def by_address(self) -> Iterator[StepEvent]:
        """Visit each link once. A page that does not open is noted in its row, unless several fail in a row."""
        waiting: dict[str, list[Row]] = {}
        for row in self._gathering.rows:
            if row.link and row.details is None:
                waiting.setdefault(row.link, []).append(row)
        failures = 0
        for address, rows in waiting.items():
            problem = yield from self._visit(address)
            pieces = () if problem else self._read()
            for row in rows:
                self._gathering.add_details(row, pieces, problem)
            self._grown()
            if (failures := failures + 1 if problem else 0) == MOST_FAILURES_IN_A_ROW:
                raise StepError(f"{failures} items in a row did not open. {problem}")

    def by_clicking(self, items: Sequence[Item], rows: Sequence[Row]) -> Generator[StepEvent, None, bool]:
        """Open those on show that have no address. Returns False if the list then shows other items."""
        for index, row in enumerate(rows):
            if row.link or row.details is not None:
                continue
            yield from self._click(items[index], row)
            self._walk.arrive()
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
            yield from self._walk.do(GoTo(value=address), ITEM_PACE)
        except NeedsApprovalError:
            raise
        except StepError as error:
            return str(error)
        return NO_PAGE if self._page.driver.current_url == before != address else ""

    def _click(self, item: Item, row: Row) -> Iterator[StepEvent]:
        driver = self._page.driver
        if (opener := self._subject.opener_of(item)) is None:
            raise StepError("The list changed while I was opening its items. Try again when it is still.")
        tab, address = driver.current_window_handle, driver.current_url

        def has_left() -> bool:
            return driver.current_window_handle != tab or driver.current_url != address

        yield from self._walk.do(Click(target=self._page.target(opener)), ITEM_PACE)
        if not self._until(lambda: has_left() or self._subject.is_in_dialog()):
            raise StepError("Clicking an item opens no page or dialog. Collect the list without opening its items.")
        self._gathering.add_details(row, self._read(in_dialog=not has_left()))
        self._grown()
        if has_left():
            yield from self._walk.do(CloseTab() if driver.current_window_handle != tab else Navigate(way="back"))
        elif closer := self._subject.closer():
            yield from self._walk.do(Click(target=self._page.target(closer)))
        else:
            yield from self._walk.do(Press(keys=("Escape",)))

    def _read(self, *, in_dialog: bool = False) -> Sequence[Piece]:
        def is_ready() -> bool:
            return self._subject.read(in_dialog=in_dialog) not in ([], self._last) and not self._subject.is_loading()

        self._until(is_ready)
        if self._subject.asks_to_sign_in():
            raise StepError("The site is asking you to sign in. Do that, then carry on.")
        self._last = self._subject.read(in_dialog=in_dialog)
        return self._last

    def _until(self, look: Callable[[], bool]) -> bool:
        seen = self._page.stop.until(look, PATIENCE, POLL)
        self._page.settle()
        return seen
