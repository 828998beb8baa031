"""The schedules on the disk: one versioned file for each automation that has one."""

import json
from collections.abc import Callable
from pathlib import Path

from webhand.automation.schedules.format import Schedule
from webhand.automation.schedules.logbook import Logbook
from webhand.core.errors import SetupError
from webhand.storage.files import read_limited, write_atomically
from webhand.storage.folders import home_folder

FORMAT = "webhand-schedule"
VERSION = 1


class Store:
    """An automation is named by its file in the library."""

    def __init__(self) -> None:
        self._folder, self._library = home_folder("schedules"), home_folder("automations")

    def automations(self) -> list[Path]:
        """Those with a schedule. A deleted one's lies idle, in case the deletion is undone."""
        return [path for file in sorted(self._folder.glob("*.json")) if (path := self._library / file.name).exists()]

    def load(self, automation: Path) -> Schedule:
        """Raises `SetupError`, and never touches the file, if it is damaged or from a newer webhand."""
        path = self._folder / automation.name
        try:
            document = json.loads(read_limited(path, 1))
            if document["format"] == FORMAT and document["version"] > VERSION:
                raise SetupError(f"The schedule {path} was saved by a newer webhand. Update webhand to run it.")
            return Schedule.model_validate(document["schedule"])
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise SetupError(f"The schedule {path} is damaged, so it does not run. Set it again.") from error

    def save(self, automation: Path, schedule: Schedule) -> None:
        document = {"format": FORMAT, "version": VERSION, "schedule": schedule.model_dump(mode="json")}
        write_atomically(self._folder / automation.name, json.dumps(document, indent=2).encode())

    def change(self, automation: Path, change: Callable[[Schedule], Schedule]) -> Schedule:
        before = self.load(automation)
        if (after := change(before)) != before:
            self.save(automation, after)
        return after

    def remove(self, automation: Path) -> None:
        (self._folder / automation.name).unlink(missing_ok=True)

    def logbook(self, automation: Path) -> Logbook:
        return Logbook(self._folder / f"{automation.stem}.waiting")

    def logbooks(self) -> list[Logbook]:
        """Those with rows waiting, even if their schedule has gone."""
        return [Logbook(path) for path in self._folder.glob("*.waiting")]
