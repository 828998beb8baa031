"""An automation as one readable, versioned JSON file."""

import json
import logging
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import ValidationError

from webhand.automation.approval import carry_approval
from webhand.automation.format import Automation, secret_names
from webhand.automation.secrets import with_secrets_in_vault
from webhand.automation.step_tree import walk
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.record import Record
from webhand.storage.atomic_files import read_limited, write_atomically
from webhand.storage.folders import home_folder
from webhand.storage.json_decoding import count_values, decode_json
from webhand.storage.vault import Vault

FORMAT = "webhand-automation"
VERSION = 2
MOST_MEGABYTES = 10
MOST_STEPS = 5000
MOST_LEVELS = 10
MOST_VALUES = 300_000
_MOST_PROBLEMS = 1000
_LOCK_SECONDS = 10
_TAGS = ("step", "do", "test")

_log = logging.getLogger(__name__)


class ChangedElsewhereError(SetupError):
    def __init__(self, name: str) -> None:
        super().__init__(
            tr("“{name}” was changed elsewhere in the meantime, so this change to it was not saved.", name=name)
        )


def load_automation(path: Path) -> Automation:
    """Raises `SetupError`, and never touches the file, if it is damaged or from a newer webhand.

    A password or card number in it becomes a secret. It leaves the file only once the keyring has it.
    """
    stored = from_json(read_limited(path, MOST_MEGABYTES), path.name)
    automation = with_secrets_in_vault(stored)
    if automation != stored:
        if Vault().holds_only_in_memory(secret_names(automation)):
            _log.warning("%s holds a password or a card number, and there is no keyring to move it to.", path.name)
        else:
            with suppress(SetupError):  # It may be read-only.
                save_automation(automation, path)
    return automation


def save_automation(automation: Automation, path: Path) -> None:
    content = to_json(automation)
    check_limits(automation)
    if len(content) > MOST_MEGABYTES * 1_000_000:
        raise SetupError(
            tr(
                "{name} would be larger than {most_megabytes} MB. Split it into several.",
                name=automation.name,
                most_megabytes=MOST_MEGABYTES,
            )
        )
    _check_values(content, automation.name)
    write_atomically(path, content)


def replace_automation(path: Path, before: Automation, after: Automation) -> None:
    """Save a change, unless the file can no longer be read or another webhand has changed it since `before`."""
    try:
        with FileLock(home_folder() / "automations.lock", timeout=_LOCK_SECONDS):
            if path.exists() and load_automation(path) != before:
                raise ChangedElsewhereError(before.name)
            save_automation(after, path)
            carry_approval(before, after)
    except Timeout as error:
        raise SetupError(
            tr("Another webhand is still saving, so “{name}” was not saved. Try again.", name=before.name)
        ) from error


def to_json(automation: Automation) -> bytes:
    document = {"format": FORMAT, "version": VERSION, **_plain(automation)}
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def from_json(content: bytes, source: str) -> Automation:
    _check_values(content, source)
    document = decode_json(content, source, _damaged)
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise SetupError(tr("{source} is not a webhand automation. Choose a file that webhand saved.", source=source))
    version = document.pop("version", None)
    if type(version) is not int or version < 1:
        raise _damaged(source, "its version is missing or is not a whole number")
    if version > VERSION:
        raise SetupError(
            tr(
                "{source} was saved by a newer webhand (file version {version}). Update webhand to open it.",
                source=source,
                version=version,
            )
        )
    document.pop("approved", None)  # Version 1 kept approval in the file, where anyone could write it.
    try:
        automation = Automation.model_validate(document)
    except ValidationError as error:
        raise _damaged(source, _first_problem(error)) from error
    check_limits(automation)
    return automation


def check_limits(automation: Automation) -> None:
    levels = [len(path) for path, _ in walk(automation.steps)]
    if len(levels) > MOST_STEPS:
        raise SetupError(
            tr(
                "{name} has more than {most_steps} steps. Split it into several.",
                name=automation.name,
                most_steps=f"{MOST_STEPS:,}",
            )
        )
    if max(levels, default=0) > MOST_LEVELS:
        raise SetupError(
            tr(
                "{name} has groups more than {most_levels} deep. Move some steps out of them.",
                name=automation.name,
                most_levels=MOST_LEVELS,
            )
        )


def _check_values(content: bytes, source: str) -> None:
    if count_values(content) > MOST_VALUES:
        raise SetupError(
            tr(
                "{source} holds more than {most_values} values. Split it into several automations.",
                source=source,
                most_values=f"{MOST_VALUES:,}",
            )
        )


def _plain(saved: Any) -> Any:
    """JSON data without the fields that hold their defaults, so that the file is short enough to read."""
    if isinstance(saved, Record):
        fields = type(saved).model_fields
        return {
            name: _plain(value)
            for name, value in saved
            if name in _TAGS or value != fields[name].get_default(call_default_factory=True)
        }
    if isinstance(saved, dict):
        return {name: _plain(value) for name, value in saved.items()}
    return [_plain(part) for part in saved] if isinstance(saved, tuple) else saved


def _first_problem(error: ValidationError) -> str:
    if error.error_count() > _MOST_PROBLEMS:
        return f"it has more than {_MOST_PROBLEMS:,} mistakes"
    problem = max(error.errors(), key=lambda found: (found["type"] == "value_error", len(found["loc"])))
    place = problem["loc"]
    if problem["type"] == "recursion_loop":
        return "it is nested too deeply"
    numbers = [str(part + 1) for before, part in pairwise(place) if before == "steps" and isinstance(part, int)]
    field = next((part for part in reversed(place) if isinstance(part, str) and part.islower() and part != "str"), "")
    where = f"in step {'.'.join(numbers)}, " if numbers else ""
    return f'{where}"{field}" is wrong ({problem["msg"].removeprefix("Value error, ")[:160]})'


def _damaged(source: str, why: str) -> SetupError:
    return SetupError(
        tr(
            "{source} is damaged: {why}. It was left as it is. Correct it, or use an earlier copy.",
            source=source,
            why=why,
        )
    )
