"""Screenshots that are encoded and written while the run goes on."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

_writer = ThreadPoolExecutor(1, thread_name_prefix="pictures")
_unwritten: dict[Path, Future[int]] = {}


def write_later(path: Path, encode: Callable[[], bytes]) -> None:
    _unwritten[path] = writing = _writer.submit(lambda: path.write_bytes(encode()))
    writing.add_done_callback(lambda _: _forget(path, writing))


def when_written(path: Path | None) -> Path | None:
    """The path, once its picture is there. None if it could not be written."""
    if path and (writing := _unwritten.get(path)):
        wait([writing])
        if writing.exception():
            return None
    return path if path and path.is_file() else None


def _forget(path: Path, writing: Future[int]) -> None:
    if writing.exception():
        path.unlink(missing_ok=True)
    del _unwritten[path]
