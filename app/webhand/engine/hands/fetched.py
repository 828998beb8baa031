"""Which files have been fetched already, so that a later run need not ask the site for them again."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from webhand.core.errors import SetupError
from webhand.storage.files import write_atomically
from webhand.storage.folders import home_folder
from webhand.storage.private import is_private

VERSION = 1


class Receipt:
    """A small file that says where one download went. To lose it costs only a second download."""

    def __init__(self, *identity: str) -> None:
        self._path = home_folder("fetched") / f"{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]}.json"

    def kept_file(self) -> Path | None:
        """None if it was never fetched, or has since been moved or deleted."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            saved = json.loads(self._path.read_bytes())
            if saved["version"] == VERSION and (file := Path(saved["file"])).is_file():
                return file
        return None

    def write(self, file: Path) -> None:
        if is_private():
            return
        with suppress(SetupError):
            write_atomically(self._path, json.dumps({"version": VERSION, "file": str(file)}).encode())
