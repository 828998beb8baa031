"""Which items of a "for each" are done, on the disk before the next thing is sent, so that none is done twice.

The file has one JSON object a line: an `ItemEntry`, of which a key's last counts, or the time at which a pass ended.
"""

import hashlib
import json
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal, TypeAlias

from filelock import FileLock, Timeout
from pydantic import Field, TypeAdapter

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.record import Record
from webhand.core.reruns import AS_USUAL, Again, Rerun
from webhand.storage.atomic_files import append_whole, write_atomically
from webhand.storage.folders import home_folder

ItemState: TypeAlias = Literal["begun", "done", "failed"]
"""The site may have a `begun` item's change, so it is never repeated unasked. It has nothing of a `failed` one."""
_TURNS = {None: 0, "done": 0, "failed": 1, "begun": 2}


class ItemEntry(Record):
    key: str
    state: ItemState
    at: datetime
    remembered: dict[str, str] = Field(default_factory=dict)
    only_looked: bool = False
    """It changed nothing, so the next pass does it again in any case."""


class _PassEnd(Record):
    ended: datetime
    unfinished: bool = False


_LINE: TypeAdapter[ItemEntry | _PassEnd] = TypeAdapter(ItemEntry | _PassEnd)


class ItemJournal:
    """Get one from `open_item_journal`. With no path, it only remembers."""

    def __init__(self, path: Path | None = None, entries: dict[str, ItemEntry] | None = None) -> None:
        self._path, self._entries = path, entries or {}

    def get(self, key: str) -> ItemEntry | None:
        return self._entries.get(_digest(key))

    def state(self, key: str) -> ItemState | None:
        return entry.state if (entry := self.get(key)) else None

    def turn(self, key: str) -> int:
        """A sort key. Items that failed come late, so that they cannot hold up the rest, and questions come last."""
        return _TURNS[self.state(key)]

    def note(
        self, key: str, state: ItemState, remembered: dict[str, str] | None = None, *, only_looked: bool = False
    ) -> None:
        """Note `begun` before anything that may write is sent. Keys are stored as digests."""
        entry = ItemEntry(
            key=_digest(key), state=state, at=_now(), remembered=remembered or {}, only_looked=only_looked
        )
        self._append(entry)
        self._entries[entry.key] = entry

    def end_pass(self, *, unfinished: bool = False) -> None:
        """Every item has had its turn. If some are left undone, the person's next run is there to finish them."""
        self._append(_PassEnd(ended=_now(), unfinished=unfinished))

    def _append(self, line: Record) -> None:
        if self._path is None:
            return
        try:
            append_whole(self._path, _encoded(line))
        except OSError as error:
            raise SetupError(
                tr(
                    "Cannot note which items are done in {path}: {strerror}. Make room on the disk, then run it again.",
                    path=self._path,
                    strerror=error.strerror,
                )
            ) from error


def new_job() -> str:
    return uuid.uuid4().hex[:16]


@contextmanager
def open_item_journal(
    job: object, again: Again = "next_day", *, rerun: Rerun = AS_USUAL, read_only: bool = False
) -> Iterator[ItemJournal]:
    """`job` is anything that JSON can hold, and is equal for runs that do the same. One process has it at a time."""
    path = home_folder("items") / f"{_digest(job)}.jsonl"
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(path.with_suffix(".lock"), thread_local=False).acquire(blocking=False))
        except Timeout as error:
            raise SetupError(tr("Another webhand is going through these items. Let it finish.")) from error
        lines = _standing(_read_since(path, rerun.since) if rerun.since else _read(path), again, rerun)
        if not read_only:
            write_atomically(path, b"".join(map(_encoded, lines)))
        entries = {line.key: line for line in lines if isinstance(line, ItemEntry)}
        yield ItemJournal(None if read_only else path, entries)


def _standing(lines: list[ItemEntry | _PassEnd], again: Again, rerun: Rerun) -> list[ItemEntry | _PassEnd]:
    """The lines that still hold for a run that starts now."""
    entries = {line.key: line for line in lines if isinstance(line, ItemEntry)}.values()
    if not lines or not isinstance(end := lines[-1], _PassEnd):
        return [*entries]
    is_new_day = end.ended.astimezone().date() < _now().date()
    if again == "next_run" or (again == "next_day" and is_new_day and (rerun.is_scheduled or not end.unfinished)):
        return []
    return [*(entry for entry in entries if entry.state != "failed" and not entry.only_looked), end]


def _read(path: Path) -> list[ItemEntry | _PassEnd]:
    try:
        # What follows the last line break was cut short by a crash, before anything was done on its strength.
        return [_LINE.validate_json(line) for line in path.read_bytes().split(b"\n")[:-1]]
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:
        raise SetupError(
            tr(
                "The record of which items are done cannot be read. Look on the site, then delete {path} to do every "
                "item again.",
                path=path,
            )
        ) from error


def _read_since(path: Path, since: datetime) -> list[ItemEntry | _PassEnd]:
    with suppress(SetupError):
        return [line for line in _read(path) if (line.at if isinstance(line, ItemEntry) else line.ended) >= since]
    return []


def _encoded(line: Record) -> bytes:
    return line.model_dump_json(exclude_defaults=True).encode() + b"\n"


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:24]


def _now() -> datetime:
    return datetime.now().astimezone()
