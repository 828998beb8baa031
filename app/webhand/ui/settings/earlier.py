"""An earlier release kept the choice of models with the window's size, where the command line could not see it."""

from contextlib import suppress

from PySide6.QtCore import QSettings

from webhand.core.errors import SetupError
from webhand.storage.settings import change_settings

MOVED = {"model": "model", "vision": "vision_model"}


def adopt_earlier_choices(stored: QSettings) -> None:
    with suppress(SetupError):  # They stay where they are until the settings are mended.
        for key in filter(stored.contains, MOVED):
            change_settings(**{MOVED[key]: str(stored.value(key))})
            stored.remove(key)
