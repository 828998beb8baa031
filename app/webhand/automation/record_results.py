"""What became of each record of a for-each, as a sentence and as a table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from webhand.automation.listed_records import ListedRecord
from webhand.core.i18n import tr, translatable
from webhand.core.tables import Table

RecordStatus: TypeAlias = Literal["done", "earlier", "rehearsed", "missing", "failed", "unsure", "waiting"]
_WORDS: dict[RecordStatus, str] = {
    "done": translatable("done"),
    "earlier": translatable("done before"),
    "rehearsed": translatable("rehearsed"),
    "missing": translatable("not found"),
    "failed": translatable("failed"),
    "unsure": translatable("to check"),
    "waiting": translatable("not run"),
}


@dataclass(frozen=True, slots=True)
class RecordResult:
    record: ListedRecord
    status: RecordStatus = "waiting"
    note: str = ""
    remembered: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_left(self) -> bool:
        return self.status in ("failed", "unsure", "waiting")


def tally(results: Sequence[RecordResult]) -> str:
    counts = Counter(each.status for each in results)
    return ", ".join(f"{counts[status]:,} {tr(words)}" for status, words in _WORDS.items() if counts[status])


def results_table(results: Sequence[RecordResult], names: Sequence[str]) -> Table:
    """`names` are those of the values that the steps remember."""

    def cells(each: RecordResult) -> tuple[str, ...]:
        read = (each.remembered.get(name, "") for name in names)
        return each.record.text, tr(_WORDS[each.status]), each.note, *read, each.record.link

    return Table((tr("Item"), tr("Status"), tr("Note"), *names, tr("Address")), tuple(map(cells, results)))
