"""Dated results, added to one sheet. They wait in a file of ours for as long as the sheet cannot take them."""

import json
from collections.abc import Sequence
from pathlib import Path

from webhand.core.errors import SetupError
from webhand.sheets.appending import Entry, append_rows
from webhand.storage.files import read_limited, write_atomically

VERSION = 1
MOST_MEGABYTES = 200


class Logbook:
    def __init__(self, waiting: Path) -> None:
        self._waiting = waiting

    def add(self, sheet: Path, rows: Sequence[Entry]) -> None:
        """Rows that are still waiting go to this sheet too."""
        earlier = self._read()[1] if self._waiting.exists() else []
        document = {"version": VERSION, "sheet": str(sheet), "rows": [*earlier, *rows]}
        write_atomically(self._waiting, json.dumps(document).encode())

    def deliver(self) -> None:
        """Raises `SetupError` if the rows have to wait on."""
        if self._waiting.exists():
            sheet, rows = self._read()
            try:
                append_rows(sheet, rows)
            except SetupError as error:
                raise SetupError(f"{error} The new results are kept, and will be added then.") from error
            self._waiting.unlink()

    def _read(self) -> tuple[Path, list[Entry]]:
        try:
            document = json.loads(read_limited(self._waiting, MOST_MEGABYTES))
            if document["version"] > VERSION:
                raise SetupError(f"The results in {self._waiting} were left by a newer webhand. Update webhand.")
            return Path(document["sheet"]), [dict(row) for row in document["rows"]]
        except (ValueError, LookupError, TypeError) as error:
            raise SetupError(f"The results waiting in {self._waiting} cannot be read. Move that file away.") from error
