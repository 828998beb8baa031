"""The columns of a table as things to compare and add up."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Literal, TypeAlias

from webhand.core.tables import Table
from webhand.text import dates
from webhand.text.numbers import possible_numbers, read_numbers
from webhand.text.words import terms

Measure: TypeAlias = Literal["money", "number", "duration", "date", "text"]

CURRENCY = re.compile(r"[$€£¥₹]|\b(USD|EUR|GBP|CHF|kr)\b")
QUANTITY = re.compile(r"(?:[^\W\d]+:? ){0,2}[^\w\s]{0,2} ?\d[\d.,' \u00a0\u202f]*(?: ?[^\d\s]+){0,3}(?: \d+)?")
DURATION = re.compile(r"(\d+) ?(d|h|m|s)(?:ays?|ours?|rs?|in(?:ute)?s?|ec(?:ond)?s?)?\b")
CLOCK = re.compile(r"^(\d+):(\d\d)$")
SECONDS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
UNNAMED = re.compile(r"(Text|Number|Note|Tag)( \d+)?")
USUAL_SHARE = 0.7
TESTS: dict[Measure, Callable[[str], object]] = {
    "date": dates.looks_like_date,
    "duration": lambda cell: any(unit in "hd" or "min" in cell for _, unit in _spans(cell)),
    "money": lambda cell: CURRENCY.search(cell) and possible_numbers(cell) and len(cell) < 40,
    "number": QUANTITY.fullmatch,
}


@dataclass(frozen=True)
class Column:
    name: str
    cells: tuple[str, ...]
    language: str = ""
    """Of the page. It settles figures that the column alone leaves with two readings."""

    @cached_property
    def measure(self) -> Measure:
        filled = [cell for cell in self.cells if cell]
        fitting = (
            name for name, test in TESTS.items() if sum(bool(test(cell)) for cell in filled) > USUAL_SHARE * len(filled)
        )
        return next(fitting, "text")

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The terms that it goes by: its name's, or those that its figures repeat, as in "12 in stock"."""
        counts = Counter(term for cell in self.cells for term in set(terms(cell)) if not term.isdigit())
        repeated = [term for term, count in counts.items() if count > USUAL_SHARE * len(self.cells)]
        return (*terms(self.name), *(repeated if self.measure != "text" else ()))

    def share_said(self, text: str) -> float:
        """A short term counts if a longer one starts with it, as "minutes" does with "min"."""
        said = [term for term in terms(text) if term != "minimum"]
        own = set(self.words)
        found = sum(any(one == term or (len(term) == 3 and one.startswith(term)) for one in said) for term in own)
        return found / len(own) if own else 0.0

    @cached_property
    def amounts(self) -> tuple[Decimal | None, ...]:
        """Each cell as a number that sorts as people would sort it. None where it holds none."""
        if self.measure == "date":
            days = dates.read_dates(self.name, self.cells, language=self.language)
            return tuple(Decimal(date.fromisoformat(day[:10]).toordinal()) if day else None for day in days)
        if self.measure == "duration":
            parts = map(_spans, self.cells)
            return tuple(Decimal(sum(int(n) * SECONDS[unit] for n, unit in one)) if one else None for one in parts)
        return tuple(read_numbers(self.name, self.cells, language=self.language))

    @property
    def names_rows(self) -> bool:
        """Whether its cells tell the rows apart."""
        return len({*self.cells} - {""}) > USUAL_SHARE * len(self.cells)

    @property
    def holds_addresses(self) -> bool:
        return any(cell.startswith(("http:", "https:", "webhand:", "data:")) for cell in self.cells)

    @property
    def date_order(self) -> dates.DateOrder | None:
        """The order that its cells prove, or else that of the page's language."""
        proven = {next(iter(each)) for each in map(dates.date_readings, self.cells) if len(each) == 1}
        return proven.pop() if len(proven) == 1 else dates.date_order(self.language)


def _spans(cell: str) -> list[tuple[str, str]]:
    return DURATION.findall(CLOCK.sub(r"\1h \2m", cell))


def columns_of(table: Table, language: str = "") -> list[Column]:
    return [Column(name, tuple(row[at] for row in table.rows), language) for at, name in enumerate(table.columns)]
