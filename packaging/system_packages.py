"""The Debian packages that webhand and its tests need."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence

from jobs import Job
from workspace import SetupError, Workspace

QT = [
    *("libegl1", "libgl1", "libgbm1", "libglib2.0-0", "libdbus-1-3", "libudev1", "libexpat1", "libasound2"),
    *("libnss3", "libnspr4", "libfontconfig1", "fonts-dejavu-core"),
    *("libx11-xcb1", "libxkbcommon-x11-0", "libxkbfile1", "libxcomposite1", "libxdamage1", "libxext6"),
    *("libxfixes3", "libxrandr2", "libxtst6"),
    *("libxcb-cursor0", "libxcb-dri3-0", "libxcb-icccm4", "libxcb-image0", "libxcb-keysyms1", "libxcb-randr0"),
    *("libxcb-render-util0", "libxcb-shape0", "libxcb-shm0", "libxcb-sync1", "libxcb-util1", "libxcb-xfixes0"),
    "libxcb-xkb1",
]
TESTS = ["xvfb", "xauth", "xdotool", "chromium", "chromium-driver", "fonts-liberation", "strace"]
COMPILER = ["build-essential"]
BUNDLING = ["binutils"]


def has_apt() -> bool:
    return bool(shutil.which("apt-get") and shutil.which("dpkg-query"))


def install(workspace: Workspace, wanted: Sequence[str]) -> None:
    """Install what is missing when root. Otherwise give the line to paste. Other systems are left as they are."""
    if not has_apt() or not (missing := _missing(wanted)):
        return
    if sys.platform == "linux" and os.geteuid() != 0:
        raise SetupError(
            "Some system packages are missing. Paste this line, then run the same command again:\n"
            f"sudo apt-get update && sudo apt-get install -y {' '.join(_current_names(missing))}"
        )
    log = workspace.record("system.log")
    # One unreachable source fails the update, though the others may serve. The installation tells.
    Job("Updating the list of system packages", ["apt-get", "update"], log).succeeds()
    command = ["apt-get", "install", "-y", "--no-install-recommends", *_current_names(missing)]
    Job("Installing system packages", command, log, {"DEBIAN_FRONTEND": "noninteractive"}).finish()


def _missing(wanted: Sequence[str]) -> list[str]:
    listing = _output("dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n")
    present = {name for line in listing.splitlines() if line.startswith("installed") for name in re.split("[ ,]", line)}
    return [name for name in wanted if name not in present]


def _current_names(packages: Sequence[str]) -> list[str]:
    """Newer releases renamed some libraries with the suffix `t64`."""
    known = _output("apt-cache", "pkgnames", "lib").split()
    return [f"{name}t64" if f"{name}t64" in known else name for name in packages]


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout
