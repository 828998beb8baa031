"""Asking at the terminal for the secrets that neither the environment nor the keyring has."""

import sys
from collections.abc import Container, Iterable, Iterator
from getpass import getpass
from pathlib import Path

from webhand.runtime.inputs import find_secret, lend_secret


def ask_for_secrets(names: Iterable[str], given: Container[str]) -> None:
    """With nobody at the terminal, the run is left to say what it lacks."""
    for name in dict.fromkeys(names) if sys.stdin and sys.stdin.isatty() else ():
        if name not in given and find_secret(name) is None and (text := getpass(f"{name} (for this run only): ")):
            lend_secret(name, text)


def secrets_of(files: Iterable[Path]) -> Iterator[str]:
    from webhand.automation.files import load_automation
    from webhand.automation.variables import needed_secrets

    for file in files:
        yield from needed_secrets(load_automation(file))
