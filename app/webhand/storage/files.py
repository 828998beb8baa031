"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from webhand.core.errors import SetupError


def write_atomically(path: Path, content: bytes) -> None:
    destination = path.resolve()
    draft = destination.parent / f".{uuid.uuid4().hex}.draft"
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                draft.chmod(destination.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}. Choose another place, or make room.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def read_limited(path: Path, megabytes: int) -> bytes:
    """The file's bytes, provided that it is no larger than the limit."""
    limit = megabytes * 1_000_000
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror}. Check the file's name and place.") from error
    if len(content) > limit:
        raise SetupError(f"{path.name} is larger than {megabytes} MB. Check that it is the right file, or split it.")
    return content
