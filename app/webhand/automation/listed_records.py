"""The records of a list with all its pages: each has a key that outlasts changes to it, and can be found again."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import TypeAlias
from urllib.parse import parse_qsl, urlencode, urlsplit

from selenium.webdriver.remote.webelement import WebElement

from webhand.automation.browser_reset import BrowserReset
from webhand.automation.format import ForEach, PageList
from webhand.automation.page_lists import Item, list_remains
from webhand.automation.sign_in import SignedOutError
from webhand.browser.frames import FRAME_LOST
from webhand.browser.page import Page
from webhand.core.errors import SetupError, StepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.steps import StepEvent
from webhand.core.values import Values
from webhand.executor.start_page import open_start_page
from webhand.executor.stepper import Stepper
from webhand.extraction.completeness import Totals, check_complete
from webhand.extraction.lists import LiveList, list_around
from webhand.extraction.pagination import MOST_PAGES, PATIENCE, POLL, Paginator

WHOLE_ITEM = "./."
Parameters: TypeAlias = tuple[str, ...] | None


@dataclass(frozen=True, slots=True)
class ListedRecord:
    key: str
    name: str
    text: str
    link: str
    address: str
    """Of the list's page that showed it."""
    node: WebElement


def records_shown(page: Page, items: PageList, named_by: str, parameters: Parameters) -> list[ListedRecord]:
    """Twins are counted from the end, so that their keys hold when earlier ones leave the list."""
    found: list[tuple[str, str, str, WebElement]] = []
    with suppress(*FRAME_LOST):
        if page.enter(items.frames):
            found = page.call("lists", "named", items.shadows, items.selector, named_by)
    keys, address = [_key(name, link, parameters) for name, _, link, _ in found], page.address()
    return [
        ListedRecord(f"{key} {keys[index + 1 :].count(key)}", name, text, link, address, node)
        for index, (key, (name, text, link, node)) in enumerate(zip(keys, found, strict=True))
    ]


def naming(page: Page, items: PageList, item: WebElement) -> tuple[str, Parameters]:
    """The first link, or else text, that tells the items apart, with the parts of a link's query that do."""
    count = len(records_shown(page, items, WHOLE_ITEM, ()))
    for path in page.call("lists", "parts", item):
        records = records_shown(page, items, path, ())
        if 2 * len(records) <= count or _counts_rows(["" if each.link else each.name for each in records]):
            continue
        for parameters in _parameter_choices([each.link for each in records]):
            if len({_key(each.name, each.link, parameters) for each in records}) == len(records):
                return path, parameters
    return WHOLE_ITEM, ()


def _parameter_choices(links: Sequence[str]) -> Iterator[Parameters]:
    """As few as may do, and those with short values first: a token differs from link to link too, but is long."""
    queries = [dict(parse_qsl(urlsplit(link).query)) for link in links]
    values = {name: {query.get(name, "") for query in queries} for query in queries for name in query}
    differing = sorted((name for name in values if len(values[name]) > 1), key=lambda name: max(map(len, values[name])))
    yield ()
    for name in differing:
        if differing[1:] and _counts_rows([query.get(name, "") for query in queries]):
            yield None  # It may be the row's place, which passes to another record as the list moves.
        yield (name,)
    yield tuple(differing)


def _key(name: str, link: str, parameters: Parameters) -> str:
    """The rest of a query may hold a session's token, or the way back."""
    if parameters is None:
        return name
    parts = urlsplit(link)
    query = urlencode([pair for pair in parse_qsl(parts.query) if pair[0] in parameters])
    return parts._replace(query=query).geturl() or name


def _counts_rows(texts: Sequence[str]) -> bool:
    numbers = [int(digits) for text in texts if (digits := text.strip("#.")).isdecimal()]
    return len(numbers) == len(texts) > 0 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


class KeyedItem(Item):
    def __init__(self, page: Page, step: ForEach, record: ListedRecord) -> None:
        super().__init__(page, step.items, [record.text], 0)
        self._step, self._key = step, record.key

    def node_among(self, listed: Sequence[tuple[str, WebElement]]) -> WebElement | None:
        shown = records_shown(self._page, self._items, self._step.named_by, self._step.parameters)
        return next((each.node for each in shown if each.key == self._key), None)


class RecordList:
    """Make it with the list open."""

    def __init__(self, stepper: Stepper, step: ForEach, values: Values) -> None:
        self._stepper, self._page, self._step, self._values = stepper, stepper.page, step, values
        self._reset = BrowserReset(self._page)
        self._addresses: list[str] = []
        self.namesakes = 0
        """Items that were left out, since nothing tells them from one on an earlier page."""

    def gather(self) -> Generator[StepEvent, None, list[ListedRecord]]:
        """Raises `StepError` unless it has reached the end of the list."""
        if not self._arrive() and not list_remains(self._page, self._step.items):
            raise TargetMissingError(
                tr(
                    "{label} is not on this page, or is empty. Nothing was done.",
                    label=self._step.items.label or tr("The list"),
                )
            )
        records: dict[str, ListedRecord] = {}
        for event in self._views(records):
            if event:
                yield event
                continue
            for record in self._shown():
                first = records.setdefault(record.key, record)
                is_known_by_words = not record.link or self._step.parameters is None
                self.namesakes += first.text != record.text if is_known_by_words else first.name != record.name
        self._addresses = list(dict.fromkeys(each.address for each in records.values()))
        return list(records.values())

    def is_at_hand(self, record: ListedRecord) -> bool:
        return self._page.address() in self._addresses and self._shows(record)

    def return_to(self, record: ListedRecord) -> Generator[StepEvent, None, bool]:
        """Load the page that showed it. Records move as others are done, so failing that, look through them all."""
        self.load(record.address)
        if self._arrive() and self._shows(record):
            return True
        if record.address != self._addresses[0]:
            self.load(self._addresses[0])
        return (yield from self.seek(record))

    def seek(self, record: ListedRecord) -> Generator[StepEvent, None, bool]:
        """From the page of the list that is open."""
        self._arrive()
        with closing(self._views()) as views:
            for event in views:
                if event:
                    yield event
                elif self._shows(record):
                    return True
        return False

    def load(self, address: str) -> None:
        self._reset.tidy()
        try:
            open_start_page(self._stepper.executor, address, self._values)
        except SetupError as error:
            raise StepError(str(error)) from error

    def _arrive(self) -> bool:
        self._page.settle()
        if not self._shown() and self._reset.asks_to_sign_in():
            raise SignedOutError
        return bool(self._page.stop.until(self._shown, PATIENCE, POLL))

    def _shown(self) -> list[ListedRecord]:
        return records_shown(self._page, self._step.items, self._step.named_by, self._step.parameters)

    def _shows(self, record: ListedRecord) -> bool:
        return any(each.key == record.key for each in self._shown())

    def _views(self, gathered: dict[str, ListedRecord] | None = None) -> Generator[StepEvent | None, None, None]:
        """The events of turning pages, and None wherever other items are shown. What is `gathered` must be all."""
        shown = self._shown()
        listing = list_around(self._page, self._page.inspect(shown[0].node)) if shown else None
        if listing is None or not self._step.every_page:
            yield None
            return
        live, totals = LiveList(self._page, listing), Totals(listing.label)
        paginator = Paginator(self._stepper, live, self._values)
        paginator.arrive()
        yield from paginator.rewind()
        while (yield from self._turned(paginator, live, totals, gathered)):
            if paginator.pages > MOST_PAGES:
                raise StepError(tr("The list has more than {count} pages. Narrow it first.", count=MOST_PAGES))
        if gathered is not None:
            check_complete(paginator.stall(), totals, len(gathered) + self.namesakes)

    def _turned(
        self, paginator: Paginator, live: LiveList, totals: Totals, gathered: dict[str, ListedRecord] | None
    ) -> Generator[StepEvent | None, None, bool]:
        views: Iterator[None] = paginator.views()
        yield from views
        if gathered is not None:
            totals.read(live.statements(), len(self._shown()), len(gathered))
        turn = paginator.onward()
        return (yield from paginator.turn(turn)) if turn else paginator.grows_late()
