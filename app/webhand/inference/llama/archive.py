"""Evaluated prefixes on disk, so that a new process need not read its prompts again."""

import hashlib
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_CHECKSUM_BYTES = 4


class Archive:
    """Only ever a shortcut: whatever goes wrong with a file, the prefix is simply evaluated."""

    def __init__(self, folder: Path, model_identity: str, limit: int = 2_000_000_000) -> None:
        self._folder = folder
        self._identity = model_identity
        self._limit = limit

    def load(self, tokens: Sequence[int]) -> bytearray | None:
        path = self._path(tokens)
        try:
            with path.open("rb") as file:
                checksum = file.read(_CHECKSUM_BYTES)
                state = bytearray(path.stat().st_size - len(checksum))
                file.readinto(state)
            path.touch()
        except OSError:
            return None
        return state if state and checksum == _checksum(state) else None

    def save(self, tokens: Sequence[int], state: bytearray) -> None:
        path = self._path(tokens)
        unfinished = path.with_suffix(f".{os.getpid()}.prefix")
        with suppress(OSError):
            try:
                with unfinished.open("wb") as file:
                    file.write(_checksum(state))
                    file.write(state)
                unfinished.replace(path)
            finally:
                unfinished.unlink(missing_ok=True)
            self._drop_least_recent()

    def _drop_least_recent(self) -> None:
        total = 0
        for file in sorted(self._folder.glob("*.prefix"), key=lambda file: file.stat().st_mtime_ns, reverse=True):
            total += file.stat().st_size
            if total > self._limit:
                file.unlink()

    def _path(self, tokens: Sequence[int]) -> Path:
        key = hashlib.sha256(ascii((self._identity, *tokens)).encode()).hexdigest()
        return self._folder / f"{key[:32]}.prefix"


def _checksum(state: bytearray) -> bytes:
    return zlib.crc32(state).to_bytes(_CHECKSUM_BYTES)
