"""Where a browser keeps its sign-ins, downloads and screenshots."""

import shutil
import tempfile
from datetime import date, timedelta
from pathlib import Path

from webhand.storage.folders import home_folder

SCREENSHOTS_LAST = timedelta(days=7)


def profiles_folder() -> Path:
    return home_folder("profiles")


def downloads_folder() -> Path:
    return home_folder("downloads")


def new_screenshots_folder() -> Path:
    """A folder for one run. Old ones are cleared away: the history keeps its own copies."""
    today = date.today()
    for day in home_folder("screenshots").glob("????-??-??"):
        if day.name < str(today - SCREENSHOTS_LAST):
            shutil.rmtree(day, ignore_errors=True)
    return Path(tempfile.mkdtemp(prefix="run-", dir=home_folder("screenshots", str(today))))
