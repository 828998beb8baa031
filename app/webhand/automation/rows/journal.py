"""Every row that an automation has run, on the disk before the next thing is done, so that none is entered twice.

The file is a line that names its format and version, then an `Entry` as JSON on each line. A key's last line counts.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import Field

from webhand.automation.format import Act, Automation, PlanStep
from webhand.automation.rows.status import RowResult
from webhand.automation.step_tree import walk
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.record import Record
from webhand.sheets.reader import Sheet
from webhand.storage.atomic_files import append_whole, write_atomically
from webhand.storage.folders import home_folder

FORMAT = "webhand-rows"
VERSION = 2


class DamagedJournalError(SetupError):
    pass


class Fingerprint(Record):
    """Digests by which a row is known in any sheet."""

    cells: str = ""
    """Of the cells that are used, in order."""
    values: dict[str, str] = Field(default_factory=dict)
    """Of each variable's value. Empty for a blank one."""
    context: dict[str, str] = Field(default_factory=dict)
    """Of each filled cell by its heading, and of what was the same for every row."""


class Entry(RowResult):
    fingerprint: Fingerprint = Fingerprint()
    sheet: str = ""
    """The name of the file that it was run from."""
    run: str = ""
    """Shared by the rows that were last seen in one sheet. Empty once a later copy of that sheet has lacked it."""
    revision: int = 0


class Journal:
    """One for each automation's file. A file that is a copy of another, or was moved, also reads the other's."""

    def __init__(self, path: Path, automation: Automation, sheet: Sheet) -> None:
        folder, file = home_folder("rows"), str(path.resolve())
        self.path = folder / f"{digest(file)}.jsonl"
        self._version_1 = folder / f"{digest([file, str(sheet.path.resolve()), sheet.worksheet])}.jsonl"
        self._steps = digest(automation.model_dump(mode="json", include={"start", "steps"}, exclude_defaults=True))
        # Repairs alter the targets, so an automation that has been moved is known without them.
        actions = [
            step.action.model_dump(mode="json", include={"do", "value"})
            for _, step in walk(automation.steps)
            if isinstance(step, Act)
        ]
        plans = [step.plan for _, step in walk(automation.steps) if isinstance(step, PlanStep)]
        self._outline, self._file = digest([automation.name, automation.start, actions, *plans]), file
        self._name, self._sheet = automation.name, sheet.path.name

    @contextmanager
    def claimed(self) -> Iterator[None]:
        with ExitStack() as locks:
            for name in (self.path.stem, self._steps, self._version_1.stem):
                lock = FileLock(self.path.with_name(f"{name}.lock"), thread_local=False)
                try:
                    locks.enter_context(lock.acquire(blocking=False))
                except Timeout as error:
                    raise SetupError(
                        tr("Another webhand is running rows with {name}. Let it finish.", name=self._name)
                    ) from error
            yield

    def read(self) -> list[Entry]:
        entries = {each.key: self._from_version_1(each) for each in self._entries_in(self._version_1)}
        for path in (*self._of_copies(), self.path):
            for entry in self._entries_in(path):
                if entry.revision >= entries.get(entry.key, entry).revision:
                    entries[entry.key] = entry
        return list(entries.values())

    def rewrite(self, entries: Iterable[Entry]) -> None:
        write_atomically(self.path, b"".join([self._heading(), *map(_line, entries)]))
        self._version_1.unlink(missing_ok=True)

    def add(self, entries: Iterable[Entry]) -> None:
        try:
            append_whole(self.path, b"".join(map(_line, entries)))
        except OSError as error:
            raise SetupError(
                tr(
                    "Cannot note the rows' progress in {path}: {strerror}. Make room on the disk, then run the "
                    "rows again: only those that are left will run.",
                    path=self.path,
                    strerror=error.strerror,
                )
            ) from error

    def _heading(self) -> bytes:
        identity = {"steps": self._steps, "outline": self._outline, "file": self._file}
        return json.dumps({"format": FORMAT, "version": VERSION, **identity}).encode() + b"\n"

    def _of_copies(self) -> Iterator[Path]:
        for path in sorted(set(self.path.parent.glob("*.jsonl")) - {self.path}):
            with suppress(OSError, ValueError, LookupError, TypeError), path.open("rb") as file:
                heading = json.loads(file.readline())
                was_moved = heading["outline"] == self._outline and not Path(heading["file"]).exists()
                if was_moved or heading["steps"] == self._steps:
                    yield path

    def _from_version_1(self, entry: Entry) -> Entry:
        """It had a file for each sheet. A key was the digest of the cells, and a count among equal rows."""
        run, fingerprint = self._version_1.stem, Fingerprint(cells=entry.key.partition("-")[0])
        return entry.model_copy(
            update={"key": f"{run}-{entry.key}", "fingerprint": fingerprint, "sheet": self._sheet, "run": run}
        )

    def _entries_in(self, path: Path) -> list[Entry]:
        try:
            # What follows the last line break was cut short by a crash, before anything was done on its strength.
            first, *lines = path.read_bytes().split(b"\n")[:-1]
            heading = json.loads(first)
            if heading["format"] == FORMAT and heading["version"] > VERSION:
                raise SetupError(
                    tr("Rows were run with {name} by a newer webhand. Update webhand to go on.", name=self._name)
                )
            return list(map(Entry.model_validate_json, lines))
        except FileNotFoundError:
            return []
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise DamagedJournalError(
                tr(
                    "The record of which rows {name} has entered cannot be read ({path}). Look on the site, "
                    "take those rows out of the sheet, and start over.",
                    name=self._name,
                    path=path,
                )
            ) from error


def digest(content: object, length: int = 20) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:length]


def _line(entry: Entry) -> bytes:
    return json.dumps(entry.model_dump(mode="json", exclude_defaults=True)).encode() + b"\n"
