"""A list of records, as rows with names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise

from webhand.agent.view import View, label_of
from webhand.browser.records import cells_of
from webhand.core.observations import Element
from webhand.core.tables import Listing, Table
from webhand.extraction import read_rows
from webhand.extraction.answering.columns import Column, columns_of

MOST_LISTS = 3
MOST_UNLISTED = 2
SAMPLE = 12
"""The letters of a cell that are looked for in the page's text."""
LEADING = 3
"""The columns that may name a record."""


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    cells: dict[str, str]
    link: str = ""
    """Of the record's own page, if the list gives every row one."""
    aliases: tuple[str, ...] = ()
    """What else it may go by: its other first cells, and two neighbours together, as a surname and a first name."""


def rows_of(table: Table, view: View) -> list[Row]:
    """Without the first columns if they only hold a control, such as the box that selects a row."""
    columns, text = columns_of(table, table.language), " ".join(one.text for one in view.passages)
    shown = [column for column in columns if not column.holds_addresses]
    shown = [*dropwhile(lambda column: len(set(column.cells)) == 1 and column.cells[0][:SAMPLE] not in text, shown)]
    freed = {f"{column.name} 2": column.name for column in columns if column not in shown}
    shown = [replace(column, name=freed.get(column.name, column.name)) for column in shown]
    if not shown:
        return []
    links = next((column.cells for column in columns if column.name == "Link" and _are_own(column.cells)), None)
    names = max(shown, key=_naming_power).cells
    leading = [column.cells for column in shown[:LEADING]]
    halves = [[*map(" ".join, zip(*pair, strict=True))] for pair in pairwise(leading)]
    others = [*(cells for cells in leading if len(set(cells)) == len(cells)), *halves]
    return [
        Row(
            names[at],
            {column.name: column.cells[at] for column in shown},
            links[at] if links else "",
            tuple(cells[at] for cells in others),
        )
        for at in range(len(table.rows))
    ]


def lists_of_records(view: View) -> list[tuple[Listing, list[Row]]]:
    """The page's tables, and its other lists whose items have several fields. The main one is first."""
    read = ((listing, rows_of(read_rows(view.page, listing), view)) for listing in view.lists[:MOST_LISTS])
    return [(listing, rows) for listing, rows in read if rows and (listing.headings or _are_alike(rows))]


def beside_rows(view: View) -> list[Element]:
    """The buttons and links that belong to no record of the main list. A menu's items may be rows of their own."""
    names = {row.name for _, rows in lists_of_records(view)[:1] for row in rows}
    own = (one for one in view.buttons if names or not one.description.row)
    return [one for one in own if names.isdisjoint([label_of(one), *cells_of(one.description.row)])]


def linked_records(view: View) -> list[Row]:
    """A list of one or two does not stand out on its page, but its links lead to numbers below the page's address."""
    below = re.compile(rf"{re.escape(view.address.partition('?')[0])}/\d+")
    links = [one.element for one in reversed(view.shown) if below.fullmatch(one.element.href)]
    rows = {
        one.href: Row(label_of(one), {"Name": label_of(one), "Text": one.description.row}, one.href) for one in links
    }
    return [*reversed(rows.values())] if len(rows) <= MOST_UNLISTED else []


def _are_alike(rows: Sequence[Row]) -> bool:
    filled = sum(all(row.cells[name] for row in rows) for name in rows[0].cells)
    return filled >= max(2, len(rows[0].cells) / 3) and all(row.name for row in rows)


def _are_own(links: Sequence[str]) -> bool:
    return all(links) and len(set(links)) == len(links)


def _naming_power(column: Column) -> tuple[bool, int]:
    """Words that tell the rows apart. Of equal columns, the first wins."""
    worded = [any(map(str.isalpha, cell)) and not cell[0].isdigit() for cell in column.cells]
    has_words = column.measure not in ("date", "money") and all(column.cells) and sum(worded) > len(worded) / 2
    return has_words, round(3 * len(set(column.cells)) / len(column.cells))
