"""Ubuntu's Chromium is a snap, which can reach neither hidden folders nor the system's temporary one."""

import shutil
import tempfile
from pathlib import Path


def new_folder() -> Path:
    """One that both the snap and webhand can use."""
    shared = Path.home() / "snap" / "chromium" / "common"
    shared.mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix="webhand-", dir=shared))


def within_reach(profile: Path) -> Path:
    """Move the profile to such a folder, once, and leave a link by which it is still listed and erased."""
    if not profile.is_symlink():
        moved = new_folder()
        for part in profile.iterdir():
            shutil.move(part, moved)
        profile.rmdir()
        profile.symlink_to(moved, target_is_directory=True)
    return profile.resolve()
