"""The person's privacy settings, as one readable, versioned JSON file."""

from pathlib import Path

from filelock import FileLock
from pydantic import Field

from webhand.core.record import Record
from webhand.core.sites import SiteRules
from webhand.storage.documents import load_document, save_document
from webhand.storage.folders import home_folder

VERSION = 1
MOST_DAYS = 36_500


class Settings(Record):
    sites: SiteRules = Field(default_factory=SiteRules)
    screenshot_days: int = Field(default=30, ge=0, le=MOST_DAYS)
    """How long screenshots are kept. With 0, none is taken."""


def settings_file() -> Path:
    return home_folder() / "settings.json"


def load_settings(path: Path | None = None) -> Settings:
    """A damaged file raises `SetupError`: to fall back on the defaults would open the sites that it blocks."""
    return load_document(path or settings_file(), Settings, VERSION)


def change_settings(**changes: object) -> None:
    """Another webhand may be changing another setting."""
    with FileLock(settings_file().with_suffix(".lock")):
        save_settings(load_settings().model_copy(update=changes))


def save_settings(settings: Settings) -> None:
    save_document(settings_file(), settings, VERSION)
