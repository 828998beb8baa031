"""Which rows meet a plan's condition. The model may say which words are meant, and code does the comparing."""

import operator
from collections.abc import Sequence
from decimal import Decimal

from webhand.agent.actor import Actor
from webhand.agent.plan import Term
from webhand.core.errors import AmbiguousStepError, StepError
from webhand.core.i18n import tr
from webhand.extraction.answering.columns import Column
from webhand.extraction.conditions import with_plain_dates
from webhand.text.dates import read_date
from webhand.text.matching import same_text
from webhand.text.numbers import read_number
from webhand.text.words import terms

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
        column = with_plain_dates(column)
        bound, compare = _bound(condition.value, column), COMPARISONS[condition.relation]
        return [amount is not None and compare(amount, bound) for amount in column.amounts]
    meant = cells_meant(condition.value, column.cells)
    if len(meant) > 1 and not any(", " in cell or same_text(cell, condition.value) for cell in meant):
        question = tr("Which {field} do you mean by “{value}”?", field=column.name, value=condition.value)
        raise AmbiguousStepError(f"{question} {'; '.join(sorted(meant))}")
    if not meant and condition.value in ("", "no"):
        meant = {""}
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


def _bound(value: str, column: Column) -> Decimal:
    if column.measure == "date":
        return Decimal(read_date(value, order=column.date_order).toordinal())
    if column.measure == "text" or (number := read_number(value)) is None:
        raise StepError(tr("I cannot compare {field} with “{value}”.", field=column.name, value=value))
    return number
