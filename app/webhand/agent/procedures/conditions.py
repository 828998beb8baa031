"""Which rows meet a plan's condition. The model may say which words are meant, and code does the comparing."""

import operator
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from webhand.agent.actor import Actor
from webhand.agent.plan import VAGUE, Term
from webhand.core.errors import AmbiguousStepError, StepError
from webhand.core.i18n import tr
from webhand.extraction.answering.columns import SECONDS, Column
from webhand.extraction.conditions import with_plain_dates
from webhand.text.dates import looks_like_date, read_date, relative_day
from webhand.text.matching import same_text
from webhand.text.numbers import read_number
from webhand.text.words import terms

BLANK = ("", "-", "–", "—")
COMPARISONS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


def cells_meant(value: str, cells: Sequence[str]) -> set[str]:
    """The cells that are the value or, failing those, that start with it or list it. "Not paid" is not "paid"."""
    wanted = terms(value)
    equal = {cell for cell in cells if same_text(cell, value)} or {
        cell for cell in cells if cell and terms(cell) == wanted
    }
    equal = equal or {cell for cell in cells if "/" in cell and same_text(cell.rpartition("/")[2], value)}
    listing = {cell for cell in cells if value and ", " in cell and wanted in map(terms, cell.split(", "))}
    return equal | listing or {cell for cell in cells if value and cell and terms(cell)[: len(wanted)] == wanted}


def meets(actor: Actor, condition: Term, column: Column, *, may_lack: bool = False) -> list[bool]:
    """For each cell. Unless the column `may_lack` the value, a value that no cell means is taken for a wrong word."""
    if condition.relation in COMPARISONS:
        column = with_plain_dates(with_days(column))
        bound, compare = _bound(condition.value, column), COMPARISONS[condition.relation]
        return [amount is not None and compare(amount, bound) for amount in column.amounts]
    if (equal := _equal_amounts(condition.value, with_plain_dates(with_days(column)))) is not None:
        return [is_equal == (condition.relation == "=") for is_equal in equal]
    meant = cells_meant(condition.value, column.cells)
    if not meant and condition.field not in VAGUE:  # It may be a surname.
        ending = {cell for cell in column.cells if terms(cell)[-1:] == terms(condition.value)}
        meant = {cell for cell in ending if actor.matcher.is_same(condition.value, cell, "short")}
    if len(meant) > 1 and not any(", " in cell or same_text(cell, condition.value) for cell in meant):
        question = tr("Which {field} do you mean by “{value}”?", field=column.name, value=condition.value)
        raise AmbiguousStepError(f"{question} {'; '.join(sorted(meant))}")
    blank = {cell for cell in column.cells if cell in BLANK}
    if not meant and (condition.value == "" or (condition.value == "no" and blank)):
        meant = blank
    elif not meant:
        cells = list(dict.fromkeys(column.cells))
        index = actor.matcher.ask("option", f"{column.name}: {condition.value}", cells, wordings=[condition.value])
        index = index if index is not None and actor.matcher.is_same(condition.value, cells[index]) else None
        if index is None and not may_lack and condition.relation == "=":
            raise StepError(
                tr("No {field} here is “{value}”. Try the site's own word.", field=column.name, value=condition.value)
            )
        meant = set() if index is None else {cells[index]}
    return [(cell in meant) == (condition.relation == "=") for cell in column.cells]


def with_days(column: Column) -> Column:
    """With a date for each age such as "2 days ago", which would pass for a span of time or a figure."""
    is_worded = [len(cell.split()) > 2 and len(re.findall(r"\d+", cell)) < 2 for cell in column.cells]
    if column.measure == "date" or sum(is_worded) <= len(is_worded) / 2 or not any(map(relative_day, column.cells[:2])):
        return column
    days = [relative_day(cell) for cell in column.cells]
    are_ages = sum(map(bool, days)) > len(days) / 2
    return replace(column, cells=tuple(day.isoformat() if day else "" for day in days)) if are_ages else column


def _equal_amounts(value: str, column: Column) -> list[bool] | None:
    """For a figure or a day, however the two are written. None for any other value."""
    is_day = column.measure == "date" and (value == "today" or looks_like_date(value))
    is_figure = column.measure in ("money", "number") and re.fullmatch(r"[\d.,]+", value)
    return [amount == _bound(value, column) for amount in column.amounts] if is_day or is_figure else None


def _bound(value: str, column: Column) -> Decimal:
    if column.measure == "date":
        return Decimal(read_date(value, order=column.date_order).toordinal())
    if column.measure == "text" or looks_like_date(value) or (number := read_number(value)) is None:
        raise StepError(tr("I cannot compare {field} with “{value}”.", field=column.name, value=value))
    if column.measure == "duration":  # Its amounts are seconds. A bare figure is taken for hours.
        span = Column("", (value,))
        return (span.amounts[0] if span.measure == "duration" else None) or number * SECONDS["h"]
    return number
