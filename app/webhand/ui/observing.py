"""Listening, for a widget that goes before the window does."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from webhand.runtime.observing import Notifier

T = TypeVar("T")


def observe(widget: QWidget, notifier: Notifier[T], listener: Callable[[T], object], *, at_once: bool = True) -> None:
    """Without `at_once`, the present value of an `Observed` is not heard."""
    (notifier.listen if at_once else notifier.listen_from_now)(listener)
    widget.destroyed.connect(lambda: notifier.forget(listener))
