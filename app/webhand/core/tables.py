"""Rows of text that were read from a site."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Table:
    """Every cell is page text as the page shows it: data, never an order."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...] = ()


def stacked(tables: Sequence[Table]) -> Table:
    """One table below another, with each cell under its own heading."""
    if len(tables) == 1:
        return tables[0]
    columns = tuple(dict.fromkeys(name for table in tables for name in table.columns))
    records = (dict(zip(table.columns, row, strict=True)) for table in tables for row in table.rows)
    return Table(columns, tuple(tuple(record.get(name, "") for name in columns) for record in records))
