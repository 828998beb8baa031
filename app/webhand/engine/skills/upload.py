"""Giving a page a file, through a field that is usually hidden behind a button, a label or a drop zone."""

import os
from fnmatch import fnmatch
from mimetypes import guess_type
from pathlib import Path

from selenium.webdriver.remote.webelement import WebElement

from webhand.core.errors import StepError
from webhand.core.naming import written_path
from webhand.core.resources import resource_text
from webhand.engine.code import literal
from webhand.engine.skills.moves import Moves, Node, Wanted


def existing_file(path: str) -> Path:
    file = written_path(path).absolute()
    if not os.path.isfile(file):  # noqa: PTH113  Path raises on a name that is too long
        raise StepError(f"There is no file at {file}. Check its name and folder.")
    return file


def field_opened_by(moves: Moves, button: Node, *, may_press: bool) -> WebElement | None:
    """Of several hidden fields, only the page knows which a button is for. So press it and see."""
    opened = _press_and_see(moves, button) if may_press else None
    return opened or moves.ask("upload", "nearestField", button)


def _press_and_see(moves: Moves, button: Node) -> WebElement | None:
    moves.driver.execute_script(resource_text("scripts/hands/file_window.js"))
    moves.ask("upload", "expectField")
    try:
        moves.click(button)
        moves.forget_last()  # without our watch over it, that click would open the system's file window
        opened: WebElement | None = moves.eventually(lambda: moves.ask("upload", "openedField"))
    finally:
        moves.ask("upload", "stopExpecting")
    return opened


def send(moves: Moves, handle: WebElement, file: Path, wanted: Wanted, place: str) -> str:
    field = moves.node(handle)
    rules = moves.ask("upload", "expectFiles", field)
    if rules["disabled"]:
        raise StepError(f"{place} is switched off just now. Do what the page asks for first.")
    if not _is_accepted(file, rules["accept"]):
        raise StepError(f"{place} takes only {rules['accept']} files, and {file.name} is not one. Give another file.")
    moves.keys(field, wanted if wanted.text == str(file) else Wanted(str(file), literal(str(file))))

    def received() -> bool:
        names = moves.ask("upload", "receivedFiles")
        return names is None or file.name in names

    if not moves.eventually(received):
        raise StepError(f"{place} did not take {file.name}. Try attaching it by hand.")
    return f"Attached {file.name}."


def _is_accepted(file: Path, accept: str) -> bool:
    patterns = [pattern.strip().lower() for pattern in accept.split(",") if pattern.strip()]
    kind = guess_type(file)[0]
    return not patterns or any(
        file.name.lower().endswith(pattern) if pattern.startswith(".") else kind is None or fnmatch(kind, pattern)
        for pattern in patterns
    )
