"""The kept browser profiles: claiming one, listing its cookies, and erasing it."""

import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.storage.folders import home_folder

BROWSERS = ("embedded", "chrome")
COOKIES = "Cookies"
_COOKIE_PLACES = ("", "Network", "Default", "Default/Network")

_log = logging.getLogger(__name__)


def _profile_lock(folder: Path) -> FileLock:
    """Chromium cannot share a profile between processes."""
    return FileLock(folder.with_suffix(".lock"), thread_local=False)


@contextmanager
def claim_profile(profiles: Path | None, browser: str) -> Iterator[Path | None]:
    """The browser's own folder among the profiles, or None if it has to use a temporary one."""
    if profiles is None:
        yield None
        return
    folder = profiles.absolute() / browser
    lock = _profile_lock(folder)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        _log.warning("Another webhand is using your saved sign-ins, so this one starts signed out and keeps none.")
    except OSError as error:
        raise SetupError(
            tr(
                "Cannot keep sign-ins in {folder}: {strerror}. Set WEBHAND_HOME to another folder.",
                folder=folder,
                strerror=error.strerror,
            )
        ) from error
    try:
        yield folder if lock.is_locked else None
    finally:
        lock.release()


def cookie_hosts(browser: str) -> set[str]:
    """As last written: a running browser writes its cookies out about twice a minute."""
    hosts: set[str] = set()
    for file in (home_folder("profiles") / browser / place / COOKIES for place in _COOKIE_PLACES):
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"{file.as_uri()}?mode=ro&immutable=1", uri=True)) as jar:
            hosts |= {host.lstrip(".") for (host,) in jar.execute("SELECT DISTINCT host_key FROM cookies")}
    return hosts


def erase_profile(browser: str) -> None:
    """Its cookies, its cache, and whatever else sites have stored."""
    folder = home_folder("profiles") / browser
    try:
        with _profile_lock(folder).acquire(blocking=False), suppress(FileNotFoundError):
            place = folder.resolve()
            if folder.is_symlink():  # as for Ubuntu's snap
                folder.unlink()
            shutil.rmtree(place)
    except Timeout:
        raise SetupError(tr("A browser of webhand's is using those sign-ins. Close it, then erase them.")) from None
    except OSError as error:
        raise SetupError(
            tr(
                "Cannot erase {folder}: {strerror}. Delete that folder yourself.",
                folder=folder,
                strerror=error.strerror,
            )
        ) from error


def erase_all_but_cookies(folder: Path) -> None:
    """For the owner of a profile, whose browser has erased the cookies itself and may have been given new ones."""
    for part in folder.iterdir():
        if part.is_dir():
            shutil.rmtree(part, ignore_errors=True)
        elif not part.name.startswith(COOKIES):
            part.unlink(missing_ok=True)
