"""webhand's icon, in the form that each system wants in a program."""

import sys
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from webhand.core.resources import resource_path

PICTURE = resource_path("icons/webhand.svg")
_FORMS = {"win32": ("webhand.ico", 256), "darwin": ("webhand.icns", 1024)}


def program_icon(folder: Path, system: str = sys.platform) -> str | None:
    """A Linux program holds none: its desktop entry names the picture."""
    if system not in _FORMS:
        return None
    name, size = _FORMS[system]
    reader = QImageReader(str(PICTURE))
    reader.setScaledSize(QSize(size, size))
    if not reader.read().save(path := str(folder / name)):
        sys.exit(f"Could not write the icon {path}.")
    return path
