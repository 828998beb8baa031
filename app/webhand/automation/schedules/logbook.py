"""Dated results, added to one sheet. They wait in a file of ours for as long as the sheet cannot take them."""

from collections.abc import Sequence
from pathlib import Path

from webhand.core.errors import SetupError
from webhand.core.record import Record
from webhand.sheets.appending import Entry, append_rows
from webhand.storage.documents import read_document, save_document

VERSION = 1
MOST_MEGABYTES = 200


class _Waiting(Record):
    sheet: str
    rows: tuple[Entry, ...]


class Logbook:
    def __init__(self, waiting: Path) -> None:
        self._waiting = waiting

    def add(self, sheet: Path, rows: Sequence[Entry]) -> None:
        """Rows that are still waiting go to this sheet too."""
        earlier = self._read().rows if self._waiting.exists() else ()
        save_document(self._waiting, _Waiting(sheet=str(sheet), rows=(*earlier, *rows)), VERSION)

    def deliver(self) -> None:
        """Raises `SetupError` if the rows have to wait on."""
        if self._waiting.exists():
            waiting = self._read()
            try:
                append_rows(Path(waiting.sheet), waiting.rows)
            except SetupError as error:
                raise SetupError(f"{error} The new results are kept, and will be added then.") from error
            self._waiting.unlink()

    def _read(self) -> _Waiting:
        cure = "It holds results that wait for their sheet. Move that file away."
        return read_document(self._waiting, _Waiting, VERSION, cure=cure, megabytes=MOST_MEGABYTES)
