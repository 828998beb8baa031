"""Work that would stall Qt's thread, such as packing and unpacking pictures."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer

T = TypeVar("T")
_POLL_MS = 10
_pool = ThreadPoolExecutor(2, "aside")


def begin(work: Callable[[], T]) -> Future[T]:
    return _pool.submit(work)


def aside(work: Callable[[], T], owner: QObject, done: Callable[[T], object]) -> None:
    """`done` is called on Qt's thread, unless the owner has gone by then. The other thread never touches the owner."""

    def look() -> None:
        if future.done():
            timer.stop()
            timer.deleteLater()
            done(future.result())

    future, timer = begin(work), QTimer(owner)
    timer.timeout.connect(look)
    timer.start(_POLL_MS)
