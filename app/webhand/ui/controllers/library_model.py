"""The library as the window sees it: what is listed, and the one automation that is open for editing."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from webhand.automation.editor import Editor
from webhand.automation.files import ChangedElsewhereError, load_automation
from webhand.automation.format import Automation, secret_names
from webhand.automation.library import Entry, Library
from webhand.automation.step_tree import StepPath
from webhand.automation.variables import names_in_use
from webhand.core.errors import SetupError
from webhand.core.i18n import tr, translatable
from webhand.core.values import PLACEHOLDER, Value, Values
from webhand.ui.controllers.observable import Notifier, Observed
from webhand.ui.controllers.run_state import Notice, Offer, State

if TYPE_CHECKING:
    pass


class LibraryModel:
    """Every edit is saved as it is made."""

    def __init__(self, state: State) -> None:
        self.entries: Observed[list[Entry]] = Observed([])
        self.opened: Observed[Entry | None] = Observed(None)
        self.added: Notifier[Entry] = Notifier()
        self.edited: Notifier[Automation] = Notifier()
        self.step_wanted: Notifier[StepPath] = Notifier()
        """Asks the editor to select this step."""
        self._editor: Editor | None = None
        self._stored: Automation | None = None
        """The open automation as it was last read or written."""
        self._state = state
        self._library = Library()
        self._search = ""

    @property
    def editor(self) -> Editor:
        assert self._editor, "no automation has been opened"
        return self._editor

    def search(self, words: str) -> None:
        self._search = words
        self.refresh()

    def refresh(self) -> None:
        self.entries.send(self._library.entries(self._search))

    def catch_up(self) -> None:
        """List what another webhand has added, changed or deleted."""
        if self._library.entries(self._search) != self.entries.value:
            self.refresh()

    def open(self, entry: Entry | None) -> None:
        if entry and entry.automation and entry != self.opened.value:
            self._editor, self._stored = Editor(entry.automation, self._save), entry.automation
        self.opened.send(entry)

    def add(self, automation: Automation) -> None:
        self._show(entry := self._library.add(automation))
        self.added.send(entry)

    def rename(self, entry: Entry, name: str) -> None:
        self._show(self._library.rename(entry.path, name))

    def duplicate(self, entry: Entry) -> None:
        self._show(self._library.duplicate(entry.path))

    def import_file(self, source: Path) -> None:
        self._show(self._library.import_file(source))

    def import_all(self, automations: Sequence[Automation]) -> None:
        self._show(self._library.add_all(automations)[0])

    def export_file(self, entry: Entry, destination: Path) -> None:
        self._library.export_file(entry.path, destination)

    def export_code(self, kind: Literal["selenium", "pytest"], destination: Path) -> str:
        """Returns a warning to show, if there is one."""
        from webhand.export.scripts import export_automation, sign_in_warning

        export_automation(self.editor.automation, kind, destination)
        return sign_in_warning(self.editor.automation)

    def delete(self, entry: Entry) -> None:
        self._library.delete(entry.path)
        if self._is_open(entry.path):
            self.open(None)
        self.refresh()
        undo = Offer(translatable("Undo"), lambda: self._show(self._library.restore(entry.path)))
        self._state.notice.send(Notice(tr("Deleted “{name}”.", name=entry.name), undo))

    def holds(self, entry: Entry) -> bool:
        """Whether its file is still there, and unchanged."""
        return entry.path.exists() and load_automation(entry.path) == entry.automation

    def keep_change(self, edit: str, path: Path, before: Automation, after: Automation) -> None:
        """Save a change that was made outside the editor. If that automation is open, Undo takes it back."""
        if self._is_open(path) and self.editor.automation == before:
            self.editor.apply(edit, after)
        else:
            self._library.save(path, before, after)
            self.refresh()

    def parse(self, text: str, new_names: Sequence[str] = ()) -> Value:
        """A value for the open automation, in which `{name}` is one of its variables."""
        automation = self.editor.automation
        names = [name for name in (*names_in_use(automation), *new_names) if name not in secret_names(automation)]
        if unknown := [name for name in PLACEHOLDER.findall(text) if name not in names]:
            raise SetupError(
                tr(
                    "There is no variable called {unknown}. Use fixed text now, then make it a variable.",
                    unknown=unknown[0],
                )
            )
        return Values(dict.fromkeys(names, "")).parse(text)

    def parse_freely(self, text: str) -> Value:
        """Like `parse`, but allows new variables: an only-if can test a sheet's column that no step types."""
        return self.parse(text, PLACEHOLDER.findall(text))

    def _is_open(self, path: Path) -> bool:
        return self.opened.value is not None and self.opened.value.path == path

    def _show(self, entry: Entry) -> None:
        self.open(entry)
        self.refresh()

    def _save(self, automation: Automation) -> None:
        if (entry := self.opened.value) and self._stored:
            self.opened.value = Entry(entry.path, automation)
            self.edited.send(automation)
            try:
                self._stored = self._library.save(entry.path, self._stored, automation).automation
            except ChangedElsewhereError as error:
                self.open(Entry(entry.path, load_automation(entry.path)))
                keep = Offer(translatable("Keep mine as a copy"), lambda: self.add(automation))
                self._state.notice.send(
                    Notice(tr("{error} The other version is now open.", error=error), keep, bad=True)
                )
            self.refresh()


class Saved(NamedTuple):
    path: Path
    automation: Automation
