"""Saying why there is no window. This needs as little of Qt as it can, since the rest may be what failed."""

import os
import sys

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox


def show_failed_start(reason: str) -> None:
    """Returns when the box has been closed."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        return
    _application = QApplication.instance() or QApplication(["webhand"])
    box = QMessageBox(QMessageBox.Icon.Warning, "webhand", reason)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()
