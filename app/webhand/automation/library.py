"""The person's automations: a folder with one file for each."""

import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from webhand.automation.files import load_automation, replace_automation, save_automation
from webhand.automation.format import Automation, ForEach
from webhand.automation.secrets import with_secrets_in_vault
from webhand.automation.step_tree import change_step, walk
from webhand.automation.wording import step_words
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.strings import numbered
from webhand.storage.folders import home_folder
from webhand.storage.item_journal import new_job


@dataclass(frozen=True, slots=True)
class Entry:
    path: Path
    """Stays the same when the automation is renamed."""
    automation: Automation | None
    problem: str = ""
    """Why the file cannot be opened, if there is no automation."""

    @property
    def name(self) -> str:
        return self.automation.name if self.automation else self.path.stem


class Library:
    """Methods raise `SetupError` with a message to show."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home_folder("automations")
        self._read: dict[Path, tuple[tuple[int, int, int], Entry]] = {}

    def entries(self, search: str = "") -> list[Entry]:
        """Those whose name, address or steps hold every word searched for, by name. Damaged files are listed too."""
        found = []
        for path in self.folder.glob("*.json"):
            with suppress(FileNotFoundError):  # deleted meanwhile by another webhand
                found.append(self._entry(path))
        words = search.casefold().split()
        matching = [entry for entry in found if not words or all(map(_searched_text(entry).__contains__, words))]
        return sorted(matching, key=lambda entry: entry.name.casefold())

    def add(self, automation: Automation) -> Entry:
        """Save it as a new one, with a number after its name if that is taken."""
        return self.add_all([automation])[0]

    def add_all(self, automations: Iterable[Automation]) -> list[Entry]:
        taken = {entry.name.casefold() for entry in self.entries()}
        return [self._add(with_secrets_in_vault(automation), taken) for automation in automations]

    def _add(self, automation: Automation, taken: set[str]) -> Entry:
        name = next(name for name in numbered(_tidy_name(automation.name)) if name.casefold() not in taken)
        taken.add(name.casefold())
        # The random part keeps two webhands that share the folder from choosing the same file.
        stem = "-".join([*re.findall(r"\w+", name.lower()[:40]), uuid.uuid4().hex[:6]])
        path, named = self.folder / f"{stem}.json", automation.model_copy(update={"name": name})
        save_automation(named, path)
        return Entry(path, named)

    def save(self, path: Path, before: Automation, after: Automation) -> Entry:
        replace_automation(path, before, after)
        return Entry(path, after)

    def rename(self, path: Path, name: str) -> Entry:
        name = _tidy_name(name)
        if any(entry.name.casefold() == name.casefold() and entry.path != path for entry in self.entries()):
            raise SetupError(tr("There is already an automation called {name}. Choose another name.", name=name))
        automation = load_automation(path)
        return self.save(path, automation, automation.model_copy(update={"name": name}))

    def duplicate(self, path: Path) -> Entry:
        """The copy's loops get journals of their own, or they would skip the records that the original has done."""
        automation = load_automation(path)
        for place, step in walk(automation.steps):
            if isinstance(step, ForEach):
                automation = change_step(automation, place, lambda loop: loop.model_copy(update={"job": new_job()}))
        return self.add(automation.model_copy(update={"name": tr("{name} copy", name=automation.name)}))

    def import_file(self, source: Path) -> Entry:
        return self.add(load_automation(source))

    def export_file(self, path: Path, destination: Path) -> None:
        save_automation(load_automation(path), destination)

    def delete(self, path: Path) -> None:
        """Move it to the library's bin, from which `restore` brings it back."""
        _move(path, self._binned(path))

    def restore(self, path: Path) -> Entry:
        if path.exists():
            raise SetupError(tr("{name} is already in the library.", name=path.name))
        _move(self._binned(path), path)
        return self._entry(path)

    def _binned(self, path: Path) -> Path:
        return self.folder / "deleted" / path.name

    def _entry(self, path: Path) -> Entry:
        status = path.stat()
        stamp = (status.st_mtime_ns, status.st_size, status.st_ino)
        if path not in self._read or self._read[path][0] != stamp:
            try:
                self._read[path] = stamp, Entry(path, load_automation(path))
            except SetupError as error:
                self._read[path] = stamp, Entry(path, None, str(error))
        return self._read[path][1]


def _searched_text(entry: Entry) -> str:
    saved = entry.automation
    details = [saved.start, *(step_words(step) for _, step in walk(saved.steps))] if saved else []
    return " ".join([entry.name, *details]).casefold()


def _tidy_name(name: str) -> str:
    if not name.strip():
        raise SetupError(tr("An automation needs a name. Type one."))
    return " ".join(name.split())


def _move(source: Path, destination: Path) -> None:
    try:
        destination.parent.mkdir(exist_ok=True)
        source.replace(destination)
    except OSError as error:
        raise SetupError(
            tr(
                "Cannot move {source}: {strerror}. Check the file, then try again.",
                source=source,
                strerror=error.strerror,
            )
        ) from error
