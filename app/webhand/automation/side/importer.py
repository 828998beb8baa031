"""A project's tests as saved automations, and the report on what did not carry over."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from webhand.automation.files import save_automation
from webhand.automation.format import Automation, secret_names
from webhand.automation.secrets import with_secrets_in_vault
from webhand.automation.side.project import read_project, too_large
from webhand.automation.side.translator import Note, Translation, translate
from webhand.automation.side.variables import Passwords
from webhand.automation.variables import needed_secrets
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.strings import numbered
from webhand.core.values import secret_variable
from webhand.storage.vault import Vault

MOST_COMMANDS = 50_000
LONGEST_STEM = 50
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def import_project(path: Path) -> list[Translation]:
    """One for each test. Their passwords go to the keyring, or with none are held until this process ends."""
    project, vault = read_project(path), Vault()
    saved = {name: set(vault.texts(name).values()) for name in {each.name for each in vault.saved()}}
    passwords, commands = Passwords(saved), 0
    translations = []
    for test in project.tests:
        translations.append(translation := translate(project, test, passwords))
        if (commands := commands + translation.commands) > MOST_COMMANDS:
            raise too_large(path.name)
    return [_with_secrets_kept(each, passwords, vault) for each in translations]


def _with_secrets_kept(translation: Translation, passwords: Passwords, vault: Vault) -> Translation:
    for name, site in needed_secrets(translation.automation):
        if name in passwords.texts and site:
            vault.keep(name, site, passwords.texts[name])
    automation = with_secrets_in_vault(translation.automation)
    kept = {each.name for each in vault.saved()}
    notes = [
        tr("The secret {name} is in this computer's keyring, and not in the automation.", name=f"{{{name}}}")
        if name in kept
        else tr(
            "The secret {name} is not saved in the automation. Type it when you are asked, or put it in {variable}.",
            name=f"{{{name}}}",
            variable=secret_variable(name),
        )
        for name in secret_names(automation)
    ]
    return replace(
        translation, automation=automation, notes=(*translation.notes, *(Note("changed", each) for each in notes))
    )


def save_as_new(automation: Automation, folder: Path) -> Path:
    """Under a name that is safe on every system, with a number after it if that is taken."""
    encoding = sys.getfilesystemencoding()
    words = re.findall(r"[^\W_]+", automation.name.lower().encode(encoding, "ignore").decode(encoding))
    stem = "-".join(words)[:LONGEST_STEM].strip("-") or "test"
    stem += "-test" * bool(_WINDOWS_DEVICES.fullmatch(stem))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path = next(filter(_reserve, (folder / f"{name}.json" for name in numbered(stem, "-"))))
    except OSError as error:
        raise SetupError(
            tr("Cannot write in {folder}: {strerror}. Choose another folder.", folder=folder, strerror=error.strerror)
        ) from error
    try:
        save_automation(automation, path)
    except SetupError:
        path.unlink()
        raise
    return path


def _reserve(path: Path) -> bool:
    try:
        path.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        return False
    return True


def summary(translations: Sequence[Translation]) -> str:
    stopped = sum(any(note.kind == "not_imported" for note in each.notes) for each in translations)
    imported = tr("Imported %n test(s).", "", len(translations))
    if not stopped:
        return imported
    cure = tr("%n of them will not run until you replace or untick the steps marked “Not imported”.", "", stopped)
    return f"{imported} {cure}"


def note_lines(translation: Translation) -> Iterator[str]:
    headings = {"not_imported": tr("Not imported"), "left_out": tr("Left out"), "changed": tr("Note")}
    for note in translation.notes:
        words = {"heading": headings[note.kind], "number": note.number, "command": note.command, "reason": note.reason}
        if not note.command:
            yield tr("{heading}: {reason}", **words)
        elif note.test == translation.automation.name:
            yield tr("{heading}: command {number}, “{command}”. {reason}", **words)
        else:
            yield tr("{heading}: command {number} of {test}, “{command}”. {reason}", test=note.test, **words)
