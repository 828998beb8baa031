"""What became of each row, on the disk before the next thing is done, so that a crash submits nothing twice.

The file is a line that names its format and version, then a `Standing` as JSON on each line. A row's last line counts.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from webhand.automation.rows.standings import Standing
from webhand.core.errors import SetupError
from webhand.sheets.reading import Sheet
from webhand.storage.files import append_whole, write_atomically
from webhand.storage.folders import home_folder

FORMAT = "webhand-rows"
VERSION = 1


class Journal:
    """One for each automation and worksheet, kept until every row is finished."""

    def __init__(self, automation: Path, sheet: Sheet) -> None:
        subject = json.dumps([str(automation.resolve()), str(sheet.path.resolve()), sheet.worksheet])
        self.path = home_folder("rows") / f"{hashlib.sha256(subject.encode()).hexdigest()[:20]}.jsonl"
        self._sheet = sheet.path.name

    @contextmanager
    def claimed(self) -> Iterator[None]:
        lock = FileLock(self.path.with_suffix(".lock"), thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout as error:
            raise SetupError(f"Another webhand is running the rows of {self._sheet}. Let it finish.") from error
        try:
            yield
        finally:
            lock.release()

    def read(self) -> dict[str, Standing]:
        try:
            # What follows the last line break was cut short by a crash, before anything was done on its strength.
            first, *lines = self.path.read_bytes().split(b"\n")[:-1]
            heading = json.loads(first)
            if heading["format"] == FORMAT and heading["version"] > VERSION:
                raise SetupError(f"The rows of {self._sheet} were begun by a newer webhand. Update webhand to go on.")
            return {standing.key: standing for standing in map(Standing.model_validate_json, lines)}
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise SetupError(
                f"The record of which rows of {self._sheet} were entered cannot be read ({self.path}). "
                "Look on the site, take those rows out of the sheet, and start over."
            ) from error

    def begin(self, standings: Iterable[Standing]) -> None:
        heading = json.dumps({"format": FORMAT, "version": VERSION}) + "\n"
        write_atomically(self.path, b"".join([heading.encode(), *map(_line, standings)]))

    def add(self, standing: Standing) -> None:
        try:
            append_whole(self.path, _line(standing))
        except OSError as error:
            raise SetupError(
                f"Cannot note the rows' progress in {self.path}: {error.strerror}. "
                "Make room on the disk, then run the rows again: only those that are left will run."
            ) from error

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)


def _line(standing: Standing) -> bytes:
    return json.dumps(standing.model_dump(exclude_defaults=True)).encode() + b"\n"
