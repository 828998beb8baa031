"""Where each system keeps Chrome and its driver. Nothing is downloaded."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.storage.folders import home_folder

_PROGRAMS = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "~/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
)
# A program that is started from a menu has none of the package managers' folders on its PATH.
_DRIVER_FOLDERS = (
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/usr/lib/chromium",
    "/usr/lib/chromium-browser",
    "/usr/lib64/chromium-browser",
    r"%LocalAppData%\Microsoft\WinGet\Links",
    r"%ProgramData%\chocolatey\bin",
    "~/scoop/shims",
)
_SELENIUM_CACHE = "~/.cache/selenium/chromedriver"
_SNAP_DRIVER = "/snap/bin/chromium.chromedriver"
_VERSION = re.compile(r"(\d+)\.\d+\.\d+\.\d+")
_VERSION_SECONDS = 20


class Installation(NamedTuple):
    chrome: str
    """Empty for Ubuntu's snap, whose driver starts the browser from inside it."""
    driver: str


def find_chrome() -> Installation:
    """The first Chrome that has a driver of its own version."""
    programs = [path for program in _PROGRAMS if (path := shutil.which(_expanded(program)))]
    chromes = [path for path in dict.fromkeys(programs) if not _is_snap(path)]
    drivers = [path for path in dict.fromkeys(_drivers(chromes)) if not _is_snap(path)]
    snap = shutil.which(_SNAP_DRIVER)
    if len(chromes) == len(drivers) == 1 and not snap:
        return Installation(chromes[0], drivers[0])  # A mismatch shows when it starts.
    versions = {path: _major_version(path) for path in (*chromes, *drivers)}
    for chrome in chromes:
        for driver in drivers:
            if versions[chrome] == versions[driver] or not versions[chrome]:
                return Installation(chrome, driver)
    if snap:
        return Installation("", snap)
    if not chromes:
        raise SetupError(tr("Chrome is not installed. Install Chrome or Chromium, or use the built-in browser."))
    raise SetupError(
        tr(
            "Chrome {version} needs the chromedriver of its version, and none was found. {cure} Or download it from "
            "Chrome for Testing, and put it in {folder}.",
            version=versions[chromes[0]],
            cure=_how_to_install(),
            folder=home_folder("drivers"),
        )
    )


def _how_to_install() -> str:
    commands = {"darwin": "brew install chromedriver", "win32": "winget install Chromium.ChromeDriver"}
    if command := commands.get(sys.platform):
        return tr("Install it with “{command}”.", command=command)
    return tr("Install your system's packages of Chromium and its driver.")


def _drivers(chromes: list[str]) -> Iterator[str]:
    folders: list[str | Path] = [
        home_folder("drivers"),
        *os.get_exec_path(),
        *(Path(chrome).resolve().parent for chrome in chromes),
        *map(_expanded, _DRIVER_FOLDERS),
        *Path(_expanded(_SELENIUM_CACHE)).glob("*/*"),
    ]
    name = "chromedriver.exe" if sys.platform == "win32" else "chromedriver"
    for candidate in (Path(folder, name) for folder in folders):
        if candidate.is_absolute() and (path := shutil.which(candidate)):
            yield os.path.realpath(path)


def _is_snap(program: str) -> bool:
    """It is a link to `snap`, or one of the small scripts that Ubuntu's packages leave in the program's place."""
    path = Path(program).resolve()
    with suppress(OSError), path.open("rb") as file:
        start = file.read(4096)
        return path.name == "snap" or (start.startswith(b"#!") and b"/snap/bin/chromium" in start)
    return False


def _major_version(program: str) -> str:
    """Empty if it does not say. On Windows, Chrome would open a window, but it has a folder named for its version."""
    said = ""
    with suppress(OSError, subprocess.SubprocessError):
        if Path(program).name.lower() == "chrome.exe":
            said = " ".join(part.name for part in Path(program).parent.iterdir())
        else:
            command = [program, "--version"]
            said = subprocess.run(command, capture_output=True, text=True, timeout=_VERSION_SECONDS, check=False).stdout
    return max(_VERSION.findall(said), key=int, default="")


def _expanded(path: str) -> str:
    return os.path.expanduser(os.path.expandvars(path))  # noqa: PTH111  Path raises if there is no home
