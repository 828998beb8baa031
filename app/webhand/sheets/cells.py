"""A sheet's cells as text, before anything is known about its headings."""

from collections.abc import Iterable
from typing import NamedTuple

from webhand.core.errors import SetupError

MOST_MEGABYTES = 10
MOST_ROWS = 20_000
MOST_COLUMNS = 200
LONGEST_CELL = 32_767
"""As in Excel."""
MOST_CHARACTERS = 20_000_000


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
    characters = 0
    for number, cells in rows:
        if any(cells[MOST_COLUMNS:]):
            raise SetupError(f"{source} has more than {MOST_COLUMNS} columns. Delete those that are not needed.")
        if not any(cells):
            continue
        if max(map(len, cells)) > LONGEST_CELL:
            raise SetupError(f"Row {number} of {source} has a cell of over {LONGEST_CELL:,} characters. Shorten it.")
        kept.append(Row(number, cells[:MOST_COLUMNS]))
        characters += sum(map(len, cells))
        if characters > MOST_CHARACTERS:
            raise SetupError(f"{source} holds more than {MOST_CHARACTERS:,} characters. Split it into several files.")
        if len(kept) > MOST_ROWS:
            raise SetupError(f"{source} has more than {MOST_ROWS:,} rows. Split it into several files.")
    return kept
