"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
import stat
import sys
import time
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path

from webhand.core.errors import SetupError
from webhand.core.i18n import tr

OWNER_ONLY = 0o600
_DRAFTS = f".{'[0-9a-f]' * 32}.draft"
_ABANDONED_SECONDS = 3600


def write_atomically(path: Path, content: bytes) -> None:
    """A new file is readable by its owner alone."""
    destination = path.resolve()
    draft = destination.parent / f".{uuid.uuid4().hex}.draft"
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=partial(os.open, mode=OWNER_ONLY)) as file:
            with suppress(FileNotFoundError, PermissionError):  # some disks have no permissions to set
                draft.chmod(_kept_mode(destination))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)
    except OSError as error:
        may_be_open = sys.platform == "win32" and isinstance(error, PermissionError)  # as a sheet is in Excel
        cure = (
            tr("Close it in other programs, or choose another place")
            if may_be_open
            else tr("Choose another place, or make room")
        )
        raise SetupError(
            tr("Cannot write {path}: {strerror}. {cure}.", path=path, strerror=error.strerror, cure=cure)
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
    _settle(destination.parent)


def append_whole(path: Path, content: bytes) -> None:
    """On the disk when this returns. After an OSError no part is left that would spoil what is appended next."""
    with open(path, "ab", buffering=0, opener=partial(os.open, mode=OWNER_ONLY)) as file:
        end = file.tell()
        try:
            while content:
                content = content[file.write(content) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(end)
            raise


def read_limited(path: Path, megabytes: int) -> bytes:
    """The file's bytes, provided that it is no larger than the limit."""
    limit = megabytes * 1_000_000
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise SetupError(
            tr("Cannot read {path}: {strerror}. Check the file's name and place.", path=path, strerror=error.strerror)
        ) from error
    if len(content) > limit:
        raise SetupError(
            tr(
                "{name} is larger than {megabytes} MB. Check that it is the right file, or split it.",
                name=path.name,
                megabytes=megabytes,
            )
        )
    return content


def _kept_mode(path: Path) -> int:
    """A file that was shared with a group stays so. One that all could read only had the system's default."""
    mode = stat.S_IMODE(path.stat().st_mode)
    is_shared = mode & stat.S_IWGRP or not mode & stat.S_IROTH
    return mode & (stat.S_IRWXU | stat.S_IRWXG if is_shared else stat.S_IRWXU)


def _settle(folder: Path) -> None:
    """Clear away the drafts of a webhand that was killed, and make the new name outlast a power cut."""
    with suppress(OSError):  # Windows cannot open a folder.
        for draft in folder.glob(_DRAFTS):
            if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                draft.unlink()
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
