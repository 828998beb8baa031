"""Giving a page a file, through a field that is usually hidden behind a button, a label or a drop zone."""

import os
from fnmatch import fnmatch
from mimetypes import guess_type
from pathlib import Path

from selenium.webdriver.remote.webelement import WebElement

from webhand.core.addresses import written_path
from webhand.core.codegen import literal
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.resources import resource_text
from webhand.executor.gestures import Gestures, Node, Wanted


def existing_file(path: str) -> Path:
    file = written_path(path).absolute()
    if not os.path.isfile(file):  # noqa: PTH113  Path raises on a name that is too long
        raise StepError(tr("There is no file at {file}. Check its name and folder.", file=file))
    return file


def field_opened_by(gestures: Gestures, button: Node, *, may_press: bool) -> WebElement | None:
    """Of several hidden fields, only the page knows which a button is for. So press it and see."""
    opened = _press_and_see(gestures, button) if may_press else None
    return opened or gestures.ask("upload", "nearestField", button)


def _press_and_see(gestures: Gestures, button: Node) -> WebElement | None:
    gestures.driver.execute_script(resource_text("scripts/executor/file_window.js"))
    gestures.ask("upload", "expectField")
    try:
        gestures.click(button)
        gestures.forget_last()  # without our watch over it, that click would open the system's file window
        opened: WebElement | None = gestures.eventually(lambda: gestures.ask("upload", "openedField"))
    finally:
        gestures.ask("upload", "stopExpecting")
    return opened


def send(gestures: Gestures, handle: WebElement, files: list[Path], wanted: Wanted, place: str) -> str:
    field = gestures.node(handle)
    rules = gestures.ask("upload", "expectFiles", field)
    if rules["disabled"]:
        raise StepError(tr("{place} is switched off just now. Do what the page asks for first.", place=place))
    if refused := [file.name for file in files if not _is_accepted(file, rules["accept"])]:
        raise StepError(
            tr(
                "{place} takes only {rules} files, and {name} is not one. Give another file.",
                place=place,
                rules=rules["accept"],
                name=refused[0],
            )
        )
    if files[1:] and not rules["multiple"]:
        raise StepError(tr("{place} takes one file at a time. Give each a step of its own.", place=place))
    paths, names = "\n".join(map(str, files)), ", ".join(file.name for file in files)
    gestures.keys(field, wanted if wanted.text == paths else Wanted(paths, literal(paths)))

    def received() -> bool:
        taken = gestures.ask("upload", "receivedFiles")
        return taken is None or all(file.name in taken for file in files)

    if not gestures.eventually(received):
        raise StepError(tr("{place} did not take {name}. Try attaching it by hand.", place=place, name=names))
    return tr("Attached {names}.", names=names)


def _is_accepted(file: Path, accept: str) -> bool:
    patterns = [pattern.strip().lower() for pattern in accept.split(",") if pattern.strip()]
    kind = guess_type(file)[0]
    return not patterns or any(
        file.name.lower().endswith(pattern) if pattern.startswith(".") else kind is None or fnmatch(kind, pattern)
        for pattern in patterns
    )
