"""Starting a part of webhand as a child process, whether Python or the bundle runs it."""

import os
import sys
from pathlib import Path

IS_BUNDLE: bool = getattr(sys, "frozen", False)
AS_MODULE = ["-P", "-m"]
"""The bundle's program answers to these too. -P keeps files in the current folder from being imported."""


def module_command(module: str, *arguments: str, windowless: bool = False) -> list[str]:
    """`windowless` keeps Windows from opening a console beside the program."""
    program = Path(sys.executable)
    if windowless and sys.platform == "win32":
        program = program.with_name("webhand-window.exe" if IS_BUNDLE else "pythonw.exe")
    return [str(program), *AS_MODULE, module, *arguments]


def take_pipes() -> tuple[int, int]:
    """A child's pipes from and to its parent, moved to descriptors that no library knows.

    What a library prints must not pass for a reply. And on Windows, one that so much as looks at standard input
    while it loads would wait for the thread that reads there.
    """
    requests, replies = os.dup(0), os.dup(1)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return requests, replies
