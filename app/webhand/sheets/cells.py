"""A sheet's cells as text, before anything is known about its headings."""

from collections.abc import Iterable
from typing import NamedTuple

from webhand.core.errors import SetupError

MOST_MEGABYTES = 10
MOST_UNPACKED_MEGABYTES = 50
MOST_ROWS = 20_000
MOST_COLUMNS = 200


class Figure(str):
    """A cell that a workbook holds as a number. Its point is a decimal point, whatever the person's language."""


class Broken(str):
    """A cell whose formula has no result."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet program shows it."""
    cells: tuple[str, ...]


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\N{NO-BREAK SPACE}", " ").strip()


def filled_rows(rows: Iterable[Row], source: str) -> list[Row]:
    """The rows that hold something. A sheet past a limit is refused without being read to its end."""
    kept: list[Row] = []
    for number, cells in rows:
        if any(cells[MOST_COLUMNS:]):
            raise SetupError(f"{source} has more than {MOST_COLUMNS} columns. Delete those that are not needed.")
        if any(cells):
            kept.append(Row(number, cells[:MOST_COLUMNS]))
        if len(kept) > MOST_ROWS:
            raise SetupError(f"{source} has more than {MOST_ROWS:,} rows. Split it into several files.")
    return kept
