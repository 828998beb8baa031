"""What this system offers: a display, and a sandbox for the browser."""

import os
import shutil
import subprocess
import sys

from webhand.core.i18n import tr


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def sandbox_obstacle() -> str:
    """What keeps the built-in browser's sandbox from being whole, or nothing. Only Linux has such obstacles."""
    if sys.platform == "linux":
        if os.geteuid() == 0:
            return tr("The browser's sandbox is off, because webhand runs as root. Run it as an ordinary user.")
        if _forbids_user_namespaces():
            return tr(
                "The browser has only one of its sandbox's two layers, because this system forbids user "
                "namespaces. Whoever looks after this computer can allow them for webhand."
            )
    return ""


def _forbids_user_namespaces() -> bool:
    """Tries to create one, since several different settings can forbid it."""
    if not (unshare := shutil.which("unshare")):
        return False
    return subprocess.run([unshare, "--map-root-user", "true"], capture_output=True, check=False).returncode != 0
