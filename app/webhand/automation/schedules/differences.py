"""How what a scheduled run read differs from what the last good run read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import TypeAlias

from pydantic import Field

from webhand.core.i18n import tr
from webhand.core.record import Record
from webhand.text.numbers import possible_numbers

Row: TypeAlias = tuple[str, ...]

LONGEST_QUOTE = 120
_FIGURES = re.compile(r"\d(?:[\d.,\s']*\d)?")


class Snapshot(Record):
    """All that one run read."""

    values: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """A value that is read inside a repeat has a text for each round."""
    columns: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()


def differences(before: Snapshot, after: Snapshot, name: str = "") -> list[str]:
    """A sentence for each difference in the named value or, with no name, in anything. Order and spacing are none."""
    names = [name] if name else dict.fromkeys([*before.values, *after.values])
    found = [
        line
        for each in names
        for line in _in_value(each, _tidy(before.values.get(each, ())), _tidy(after.values.get(each, ())))
    ]
    return found if name else [*found, *_in_list(before, after)]


def _in_value(name: str, before: Row, after: Row) -> Iterator[str]:
    if len(before) == len(after) == 1:
        if before != after:
            yield _changed(name, before[0], after[0])
        return
    for text in (Counter(after) - Counter(before)).elements():
        yield tr("Added to {name}: {text}.", name=name, text=_quoted(text))
    for text in (Counter(before) - Counter(after)).elements():
        yield tr("Removed from {name}: {text}.", name=name, text=_quoted(text))


def _in_list(before: Snapshot, after: Snapshot) -> Iterator[str]:
    old_columns, new_columns = before.columns, after.columns
    if not (before.rows and after.rows):
        yield from _came_and_went([*map(_tidy, after.rows)], [*map(_tidy, before.rows)])
        return
    # A collection leaves out a column for as long as it says the same in every row.
    yield from (tr("The list now shows {column}.", column=each) for each in new_columns if each not in old_columns)
    yield from (
        tr("The list no longer shows {column}.", column=each) for each in old_columns if each not in new_columns
    )
    columns = [each for each in new_columns if each in old_columns]
    old, new = _cells_under(columns, before), _cells_under(columns, after)
    added, removed = [*(Counter(new) - Counter(old)).elements()], [*(Counter(old) - Counter(new)).elements()]
    if (key := _key_column(old, new)) is not None:
        earlier = {row[key]: row for row in removed}
        pairs = {row[key]: (earlier[row[key]], row) for row in added if row[key] in earlier}
        for item, (old_row, new_row) in pairs.items():
            for column, was, now in zip(columns, old_row, new_row, strict=True):
                if was != now:
                    yield _changed(tr("{column} of {item}", column=column, item=_quoted(item)), was, now)
        added, removed = ([row for row in rows if row[key] not in pairs] for rows in (added, removed))
    yield from _came_and_went(added, removed)


def _came_and_went(added: Sequence[Row], removed: Sequence[Row]) -> Iterator[str]:
    yield from (tr("Added: {row}.", row=_quoted(", ".join(filter(None, row)))) for row in added)
    yield from (tr("Removed: {row}.", row=_quoted(", ".join(filter(None, row)))) for row in removed)


def _cells_under(columns: Sequence[str], snapshot: Snapshot) -> list[Row]:
    places = [snapshot.columns.index(column) for column in columns]
    return [_tidy([row[place] for place in places]) for row in snapshot.rows]


def _key_column(old: Sequence[Row], new: Sequence[Row]) -> int | None:
    """The first that tells the rows of both lists apart. A bare number may be only a row's place, so words go first."""

    def is_unique(place: int) -> bool:
        return all(len({row[place] for row in rows} - {""}) == len(rows) for rows in (old, new))

    def lacks_words(place: int) -> bool:
        return not any(letter.isalpha() for row in new for letter in row[place])

    return min(filter(is_unique, range(len(new[0]))), key=lacks_words, default=None)


def _changed(subject: str, before: str, after: str) -> str:
    shown = _around_the_difference(before, after)
    words = {"subject": subject, "before": _quoted(shown[0]), "after": _quoted(shown[1])}
    if amount := _amount(before, after):
        return tr("{subject} changed from {before} to {after} ({amount}).", amount=amount, **words)
    return tr("{subject} changed from {before} to {after}.", **words)


def _amount(before: str, after: str) -> str:
    """Such as `-15.50`, if the texts differ in their one number alone and it has one reading in each."""
    around = _FIGURES.split(before)
    if len(around) != 2 or around != _FIGURES.split(after):
        return ""
    match possible_numbers(before), possible_numbers(after):
        case [old], [new] if old != new:
            return f"{new - old:+f}"
    return ""


def _around_the_difference(before: str, after: str) -> tuple[str, str]:
    """Long texts lose the start that they share, or their quotes would look the same."""
    start = len(list(takewhile(bool, map(eq, before, after))))
    if start < LONGEST_QUOTE // 2:
        return before, after
    start -= LONGEST_QUOTE // 4
    return f"…{before[start:]}", f"…{after[start:]}"


def _quoted(text: str) -> str:
    return f"“{text[:LONGEST_QUOTE]}{'…' if len(text) > LONGEST_QUOTE else ''}”"


def _tidy(texts: Sequence[str]) -> Row:
    return tuple(" ".join(text.split()) for text in texts)
