"""Where a browser keeps its sign-ins and its downloads."""

from pathlib import Path

from webhand.storage.folders import home_folder


def profile_folder(browser: str) -> Path | None:
    """The two local browsers cannot read each other's profile, and a Grid keeps its own."""
    return home_folder("profiles", browser) if browser in ("embedded", "chrome") else None


def downloads_folder() -> Path:
    return home_folder("downloads")
