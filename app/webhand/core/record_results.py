"""What became of each record of a for-each, as a verdict, a sentence and a table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, TypeAlias

from webhand.core.i18n import tr, translatable
from webhand.core.interaction import Person
from webhand.core.tables import Table

MOST_FAILURES_IN_A_ROW = 3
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
    text: str
    link: str
    status: RecordStatus = "waiting"
    note: str = ""
    remembered: Mapping[str, str] = field(default_factory=dict)


class RecordResults(dict[str, RecordResult]):
    """By the records' keys, in the order of the list."""

    def note(
        self, key: str, status: RecordStatus, note: str = "", remembered: Mapping[str, str] | None = None
    ) -> RecordStatus:
        self[key] = replace(self[key], status=status, note=note, remembered=remembered or {})
        return status

    def note_earlier(self, key: str, at: datetime, remembered: Mapping[str, str]) -> RecordStatus:
        return self.note(key, "earlier", tr("Done on {time}.", time=f"{at.astimezone():%Y-%m-%d %H:%M}"), remembered)

    @property
    def left(self) -> list[RecordResult]:
        """A few records may leave a list during a run. If most of them seem to, it is the list that was lost."""
        counts = self._counts()
        is_list_lost = counts["missing"] > counts["done"] + counts["rehearsed"]
        undone = ("failed", "unsure", "waiting", *["missing"] * is_list_lost)
        return [each for each in self.values() if each.status in undone]

    def summary(self) -> str:
        counts = self._counts()
        tally = ", ".join(f"{counts[status]:,} {tr(words)}" for status, words in _WORDS.items() if counts[status])
        first_trouble = next((each.note for each in self.left if each.note), "")
        return f"{tally}. {first_trouble}".strip() if self else tr("The list is empty.")

    def table(self, names: Sequence[str]) -> Table:
        """`names` are those of the remembered values."""

        def cells(each: RecordResult) -> tuple[str, ...]:
            read = (each.remembered.get(name, "") for name in names)
            return each.text, tr(_WORDS[each.status]), each.note, *read, each.link

        return Table((tr("Item"), tr("Status"), tr("Note"), *names, tr("Address")), tuple(map(cells, self.values())))

    def _counts(self) -> Counter[RecordStatus]:
        return Counter(each.status for each in self.values())


def ask_if_saved(person: Person, record: str) -> bool | None:
    """Of a record that an earlier run was cut off in. None if nobody answers."""
    question = tr("“{record}” was cut off while it was being saved. Does the site have it?", record=record)
    answer = person.pick(question, [tr("The site has it"), tr("It is not there")])
    return None if answer is None else answer == 0
