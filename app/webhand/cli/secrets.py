"""Asking at the terminal for the secrets that neither the environment nor the keyring has."""

import sys
from collections.abc import Container, Iterable, Iterator
from getpass import getpass
from pathlib import Path

from webhand.runtime.inputs import find_secret, lacks_secret, lend_secret


def ask_for_secrets(needed: Iterable[tuple[str, str]], given: Container[str]) -> None:
    """Each name comes with its site, if known. With nobody at the terminal, the run is left to say what it lacks."""
    for name, site in dict.fromkeys(needed) if sys.stdin and sys.stdin.isatty() else ():
        is_missing = lacks_secret(name, site) if site else find_secret(name) is None
        called = f"{name} for {site}" if site else name
        if name not in given and is_missing and (text := getpass(f"{called} (for this run only): ")):
            lend_secret(name, text, site)


def secrets_of(files: Iterable[Path], start: str | None) -> Iterator[tuple[str, str]]:
    from webhand.automation.files import load_automation
    from webhand.automation.variables import needed_secrets

    for automation in map(load_automation, files):
        yield from needed_secrets(automation.model_copy(update={"start": start or automation.start}))
