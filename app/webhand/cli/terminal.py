"""Asking the person at the terminal."""

import sys
from collections.abc import Sequence

from webhand.cli.output import note
from webhand.core.control import Person, Unattended


def person_at_terminal(*, yes: bool, headless: bool) -> Person:
    if yes or not (sys.stdin and sys.stdin.isatty()):
        return Unattended(approves=yes)
    return TerminalPerson(sees_page=not headless)


class TerminalPerson:
    approves_in_advance = False

    def __init__(self, *, sees_page: bool) -> None:
        self._sees_page = sees_page

    def pick(self, question: str, choices: Sequence[str]) -> int | None:
        note(question)
        for number, choice in enumerate(choices, 1):
            note(f"{number}. {choice}")
        answer = _ask("Its number, or Enter for none:")
        return int(answer) - 1 if answer.isdecimal() and 1 <= int(answer) <= len(choices) else None

    def approve(self, question: str) -> bool:
        return _agrees(question)

    def ask(self, question: str) -> str | None:
        return _ask(f"{question} (Enter to skip)") or None

    def take_over(self, request: str) -> bool:
        return self._sees_page and _agrees(f"{request} Done?")


def _agrees(question: str) -> bool:
    return _ask(f"{question} [y/N]").lower() in ("y", "yes")


def _ask(prompt: str) -> str:
    note(prompt)
    return sys.stdin.readline().strip()
