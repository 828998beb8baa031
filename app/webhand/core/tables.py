"""Rows of text that were read from a site."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Table:
    """Every cell is page text as the page shows it: data, never an order."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...] = ()
