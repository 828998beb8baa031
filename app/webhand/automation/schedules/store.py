"""The schedules on the disk: a versioned file for each, and files for its waiting results and its last reading."""

from collections.abc import Callable, Sequence
from pathlib import Path

from webhand.automation.schedules.differences import Snapshot
from webhand.automation.schedules.schedule import Schedule
from webhand.core.errors import SetupError
from webhand.core.i18n import tr, translatable
from webhand.core.record import Record
from webhand.sheets.appender import Entry, append_rows
from webhand.storage.folders import home_folder
from webhand.storage.versioned_json import read_document, save_document

VERSION = 2
SNAPSHOT_VERSION = 1
WAITING_VERSION = 1
MOST_MEGABYTES = 200


class _Waiting(Record):
    sheet: str
    rows: tuple[Entry, ...]


class Logbook:
    """Rows of results, kept in a file until their sheet can take them."""

    def __init__(self, waiting: Path) -> None:
        self._waiting = waiting

    def add(self, sheet: Path, rows: Sequence[Entry]) -> None:
        """Rows that are still waiting go to this sheet too."""
        earlier = self._read().rows if self._waiting.exists() else ()
        save_document(self._waiting, _Waiting(sheet=str(sheet), rows=(*earlier, *rows)), WAITING_VERSION)

    def deliver(self) -> None:
        """Raises `SetupError` if the rows have to wait on."""
        if self._waiting.exists():
            waiting = self._read()
            try:
                append_rows(Path(waiting.sheet), waiting.rows)
            except SetupError as error:
                raise SetupError(
                    tr("{error} The new results are kept, and will be added then.", error=error)
                ) from error
            self._waiting.unlink()

    def _read(self) -> _Waiting:
        cure = translatable("It holds results that wait for their sheet. Move that file away.")
        return read_document(self._waiting, _Waiting, WAITING_VERSION, cure=cure, megabytes=MOST_MEGABYTES)


class Store:
    """An automation is named by its file in the library."""

    def __init__(self) -> None:
        self._folder, self._library = home_folder("schedules"), home_folder("automations")

    def automations(self) -> list[Path]:
        """Those with a schedule. A deleted one's lies idle, in case the deletion is undone."""
        return [path for file in sorted(self._folder.glob("*.json")) if (path := self._library / file.name).exists()]

    def load(self, automation: Path) -> Schedule:
        """Raises `SetupError`, and never touches the file, if it is damaged or from a newer webhand."""
        return read_document(
            self._folder / automation.name, Schedule, VERSION, cure=translatable("Set the schedule again.")
        )

    def save(self, automation: Path, schedule: Schedule) -> None:
        save_document(self._folder / automation.name, schedule, VERSION)

    def change(self, automation: Path, change: Callable[[Schedule], Schedule]) -> Schedule:
        before = self.load(automation)
        if (after := change(before)) != before:
            self.save(automation, after)
        return after

    def remove(self, automation: Path) -> None:
        (self._folder / automation.name).unlink(missing_ok=True)
        self.keep_snapshot(automation, None)

    def snapshot(self, automation: Path) -> Snapshot | None:
        """What the last run that was done read, if the schedule watches for changes."""
        path, cure = self._snapshot_file(automation), tr("This run's reading takes its place.")
        if not path.exists():
            return None
        return read_document(path, Snapshot, SNAPSHOT_VERSION, cure=cure, megabytes=MOST_MEGABYTES)

    def keep_snapshot(self, automation: Path, snapshot: Snapshot | None) -> None:
        if snapshot is None:
            self._snapshot_file(automation).unlink(missing_ok=True)
        else:
            save_document(self._snapshot_file(automation), snapshot, SNAPSHOT_VERSION)

    def logbook(self, automation: Path) -> Logbook:
        return Logbook(self._folder / f"{automation.stem}.waiting")

    def logbooks(self) -> list[Logbook]:
        """Those with rows waiting, even if their schedule has gone."""
        return [Logbook(path) for path in self._folder.glob("*.waiting")]

    def _snapshot_file(self, automation: Path) -> Path:
        return self._folder / f"{automation.stem}.seen"
