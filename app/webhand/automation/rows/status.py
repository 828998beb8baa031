"""How each row stands."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, TypeAlias

from pydantic import Field

from webhand.core.i18n import tr, translatable
from webhand.core.record import Record

RowStatus: TypeAlias = Literal["done", "earlier", "rehearsed", "skipped", "missing", "failed", "unsure", "waiting"]
COLLECTED = "Collected "
"""How the name starts of a remembered value that is a column of a collected list."""
STATUS_WORDS: dict[RowStatus, str] = {
    "done": translatable("done"),
    "earlier": translatable("entered before"),
    "rehearsed": translatable("rehearsed"),
    "skipped": translatable("skipped"),
    "missing": translatable("not found"),
    "failed": translatable("failed"),
    "unsure": translatable("to check"),
    "waiting": translatable("not run"),
}
LEFT: tuple[RowStatus, ...] = ("waiting", "failed")
FINISHED: tuple[RowStatus, ...] = ("done", "earlier", "rehearsed", "skipped", "missing")


class Receipt(Record):
    """What the site's answer showed of the record that a row created. The other rows' receipts narrow it down."""

    addresses: tuple[str, ...] = ()
    numbers: tuple[tuple[str, ...], ...] = ()
    """Groups of candidates, the likeliest group first."""


class RowResult(Record):
    """A `failed` row was certainly not taken by the site. An `unsure` one may have been, and is never run unasked."""

    key: str
    row: int
    status: RowStatus = "waiting"
    note: str = ""
    remembered: dict[str, str] = Field(default_factory=dict)
    receipt: Receipt = Receipt()
    at: datetime | None = None
    """When it was last run."""
    only_looked: bool = False
    """It changed nothing on the site, so it may run any number of times."""
    similar: bool = False
    """It is `unsure` only because it resembles a row that was entered before."""


def tally(row_results: Iterable[RowResult]) -> str:
    """Such as `197 done, 2 failed, 1 to check`."""
    counts = Counter(row_result.status for row_result in row_results)
    return ", ".join(f"{counts[status]:,} {tr(words)}" for status, words in STATUS_WORDS.items() if counts[status])
