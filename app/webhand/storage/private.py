"""The private profile: a process, with its children, that starts signed out and keeps no trace of its runs."""

import os

VARIABLE = "WEBHAND_PRIVATE"


def is_private() -> bool:
    return os.environ.get(VARIABLE, "") not in ("", "0")


def go_private() -> None:
    os.environ[VARIABLE] = "1"
