"""Downloads and printed pages, put in their folder under their name."""

import base64
import hashlib
import json
import re
import tempfile
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path

from selenium.webdriver.common.print_page_options import PrintOptions

from webhand.browser.launcher import note_kept
from webhand.core.downloads import dated, keep_file
from webhand.core.errors import SetupError, StepError
from webhand.core.file_patterns import ORIGINAL_NAME, Fact, Filing, NamePart
from webhand.core.i18n import tr
from webhand.core.record import Record
from webhand.core.targets import Target
from webhand.core.values import Value, Values, Variable, holds_secret, parts_of
from webhand.executor import dialogs
from webhand.executor.effect import Effect
from webhand.executor.files import Files
from webhand.executor.gestures import Gestures
from webhand.storage.folders import home_folder
from webhand.storage.private_profile import is_private
from webhand.storage.versioned_json import read_document, save_document

VERSION = 1
_PATH = re.compile(r"(?P<folder>(?:~|[A-Za-z]:)?[/\\](?:.*[/\\])?)(?P<name>.*)")
_NUMBERED = re.compile(r" \(\d+\)$")


class _Fetched(Record):
    file: str


class Receipt:
    """A small file that says where one download went. To lose it costs only a second download."""

    def __init__(self, *identity: str) -> None:
        self._path = home_folder("fetched") / f"{hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:32]}.json"

    def kept_file(self) -> Path | None:
        """None if it was never fetched, or has since been moved or deleted."""
        with suppress(SetupError, OSError):
            if (file := Path(read_document(self._path, _Fetched, VERSION).file)).is_file():
                return file
        return None

    def write(self, file: Path) -> None:
        if is_private():
            return
        with suppress(SetupError):
            save_document(self._path, _Fetched(file=str(file)), VERSION)


class Saving:
    def __init__(self, gestures: Gestures, values: Values, files: Files) -> None:
        self._gestures, self._values, self._files = gestures, values, files
        self._driver = gestures.driver

    def download(self, target: Target, filing: Filing | None, click: Iterator[Effect]) -> Generator[Effect, None, str]:
        receipt = self._receipt(filing, target.description.model_dump_json())
        if receipt and (earlier := receipt.kept_file()):
            self._files.note(earlier)
            return _skipped(earlier)
        self._files.note(None)  # If none arrives, the one before must not pass for it.
        yield from click
        if not (files := self._files.await_download(self._gestures)):
            raise StepError(
                tr(
                    'I clicked "{label}", but no whole file arrived. Check that it is a download.',
                    label=target.description.label,
                )
            )
        if filing is None:
            self._files.note(files[-1])
            return tr("Saved {file}.", file=", ".join(map(str, files)))
        return " ".join(self._keep(file, _original_name(file), filing, receipt) for file in files)

    def rename(self, value: Value, *, may_move: bool) -> str:
        """With `may_move`, the name may be a whole path. A variable's text never chooses the folder."""
        if holds_secret(value):
            raise StepError(tr("A secret cannot be part of a file's name. Give another name."))
        first, *rest = parts_of(value)
        folder = ""
        if may_move and isinstance(first, str) and (path := _PATH.fullmatch(first)):
            folder, first = path["folder"], path["name"]
        name = "".join(map(self._values.resolve, (first, *rest))).strip()
        if not (name or folder):
            raise StepError(tr("The name is empty. Say, for example: Save it as March invoice."))
        dialogs.refuse_if_open(self._gestures.page)
        file = self._files.latest(self._gestures, to_name=True)
        filing = Filing(folder=folder or str(file.parent), name=(name or ORIGINAL_NAME,))
        return self._keep(file, _original_name(file), filing, None, is_named=True)

    def print_page(self, filing: Filing) -> str:
        dialogs.refuse_if_open(self._gestures.page)
        if self._files.just_left:  # "The page" is the file that was on show.
            file = self._files.latest(self._gestures)
            return self._keep(file, _original_name(file), filing, None)
        self._driver.switch_to.default_content()
        self._gestures.page.settle()
        options = PrintOptions()
        options.background = True
        content = base64.b64decode(self._driver.print_page(options))
        try:
            with tempfile.TemporaryDirectory(prefix="webhand-") as folder:
                (file := Path(folder) / "page.pdf").write_bytes(content)
                return self._keep(file, self._driver.title or "page", filing, None)
        except OSError as error:
            raise StepError(
                tr("The page could not be saved: {strerror}. Make room, then try again.", strerror=error.strerror)
            ) from error

    def _receipt(self, filing: Filing | None, control: str) -> Receipt | None:
        """Only a variable in the name says which file is meant: the same link may give another tomorrow.

        Dates in the name count too, or `{last month} {account}` would be fetched once and skipped ever after.
        """
        if not (filing and filing.skip_fetched and any(isinstance(part, Variable) for part in filing.name)):
            return None
        dialogs.refuse_if_open(self._gestures.page)
        name = (self._text(part, "") for part in filing.name)
        return Receipt(filing.model_dump_json(), self._driver.current_url, control, *name)

    def _keep(
        self, file: Path, original: str, filing: Filing, receipt: Receipt | None, *, is_named: bool = False
    ) -> str:
        folder = _folder(filing)
        name = self._values.mask("".join(self._text(part, original) for part in filing.name))
        try:
            kept, is_new = keep_file(file, folder, name, filing.skip_fetched)
        except OSError as error:
            raise StepError(
                tr(
                    "Cannot save it in {folder}: {strerror}. Choose another folder.",
                    folder=folder,
                    strerror=error.strerror,
                )
            ) from error
        self._files.note(kept, is_named=is_named)
        if receipt:
            receipt.write(kept)
        if not is_new:
            return _skipped(kept)
        note_kept(self._driver, kept)
        return tr("Saved {file}.", file=kept)

    def _text(self, part: NamePart, original: str) -> str:
        if part == ORIGINAL_NAME:
            return original
        return dated(part.fact) if isinstance(part, Fact) else self._values.resolve(part)


def _folder(filing: Filing) -> Path:
    try:
        return Path(filing.folder).expanduser().absolute() if filing.folder else home_folder("downloads")
    except RuntimeError as error:
        raise StepError(tr("There is no folder {folder}. Choose another.", folder=filing.folder)) from error


def _original_name(file: Path) -> str:
    """Without the number that the browser added because it had a file of that name."""
    plain = _NUMBERED.sub("", file.stem)
    return plain if (file.parent / f"{plain}{file.suffix}").exists() else file.stem


def _skipped(file: Path) -> str:
    return tr("Skipped: it was fetched before, as {file}.", file=file)
