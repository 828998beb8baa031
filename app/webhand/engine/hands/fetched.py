"""Which files have been fetched already, so that a later run need not ask the site for them again."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from webhand.core.errors import SetupError
from webhand.core.record import Record
from webhand.storage.documents import read_document, save_document
from webhand.storage.folders import home_folder
from webhand.storage.private import is_private

VERSION = 1


class _Fetched(Record):
    file: str


class Receipt:
    """A small file that says where one download went. To lose it costs only a second download."""

    def __init__(self, *identity: str) -> None:
        self._path = home_folder("fetched") / f"{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]}.json"

    def kept_file(self) -> Path | None:
        """None if it was never fetched, or has since been moved or deleted."""
        with suppress(SetupError, OSError):
            if (file := Path(read_document(self._path, _Fetched, VERSION).file)).is_file():
                return file
        return None

    def write(self, file: Path) -> None:
        if is_private():
            return
        with suppress(SetupError):
            save_document(self._path, _Fetched(file=str(file)), VERSION)
