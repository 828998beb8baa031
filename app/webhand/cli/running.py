"""Carrying out a run from the command line, and keeping its history and collected rows."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from webhand.automation.files import replace_automation
from webhand.automation.format import Automation
from webhand.cli.output import note, show_changes, show_progress
from webhand.cli.terminal import person_at_terminal
from webhand.core.errors import SetupError
from webhand.core.interaction import Person, StopSignal
from webhand.core.steps import RunResult
from webhand.core.strings import counted
from webhand.runtime.models import Models
from webhand.runtime.requests import Request
from webhand.sheets.writer import check_destination, write_table
from webhand.storage.history import History

if TYPE_CHECKING:
    from webhand.runtime.session import Session


@dataclass(frozen=True, slots=True)
class SessionOptions:
    """The options that choose a command's browser and models."""

    browser: str
    headless: bool
    yes: bool
    model: str | None
    embedder: str | None
    vision: str | None = None
    """The vision model: empty for the default one, None for text mode."""

    def person(self) -> Person:
        return person_at_terminal(yes=self.yes, headless=self.headless)

    @contextmanager
    def open(self, person: Person, *, signed_in: bool = True, preload: bool = False) -> "Iterator[Session]":
        from webhand.runtime.session import NewBrowser, open_session

        with closing(Models(StopSignal(), self.model, self.embedder)) as models:
            if preload:
                models.start_loading()
            if self.vision is not None:
                models.use_vision(self.vision).load()  # A bad choice is refused before anything is touched.
            with open_session(NewBrowser(self.browser, self.headless, signed_in), models, person) as session:
                try:
                    yield session
                finally:
                    for notice in models.notices:
                        note(notice)


@dataclass(frozen=True, slots=True)
class ReplayOptions:
    """The options of `webhand replay` that apply with or without a sheet."""

    start: str | None
    given: Mapping[str, str]
    strict: bool
    as_json: bool
    session: SessionOptions
    rehearse: bool = False
    start_over: bool = False

    def started(self, automation: Automation) -> Automation:
        """The automation with `--url` as its start address, if that was given."""
        return automation.model_copy(update={"start": self.start or automation.start})


def carry_out(request: Request, options: SessionOptions) -> RunResult:
    """Open a browser, run the request with progress on standard error, and close it."""
    result = RunResult("stopped")
    try:
        from webhand.runtime.routing import likely_needs_models

        with options.open(options.person(), preload=likely_needs_models(request)) as session:
            result = session.run(request, show_progress)
            show_changes(result)
    except KeyboardInterrupt:
        note("Interrupted.")
    return result


def check_out(out: Path | None, *inputs: Path | None) -> None:
    """Refuse, before the run, an `--out` that is one of the inputs or cannot be written."""
    if out is None:
        return
    if out.resolve() in [path.resolve() for path in inputs if path]:
        raise SetupError(f"The rows would overwrite {out.name} itself. Give --out another name.")
    check_destination(out)


def write_rows(result: RunResult, out: Path | None) -> None:
    """The rows of a run that was not done go beside the file, so that they never pass for the whole list."""
    table, is_done = result.table, result.status == "done"
    if out and table and (is_done or table.rows):
        path = out if is_done else out.with_stem(f"{out.stem}-unfinished")
        from webhand.sheets.cell_types import typed_rows  # Babel is slow to import

        path = write_table(path, table.columns, typed_rows(table))
        note(f"Wrote {counted(len(table.rows), 'row')} to {path}.")
    elif out and is_done:
        note(f'Nothing was collected, so {out} was not written. Add a step such as "Collect all the items".')
    elif table and is_done:
        note("To save the rows, add --out with the name of a .csv, .xlsx or .json file.")


def keep_in_history(
    title: str,
    result: RunResult,
    started: datetime,
    file: Path | None = None,
    remembered: Mapping[str, list[str]] | None = None,
) -> None:
    try:
        History().add(title, result, started, file and file.absolute(), remembered)
    except SetupError as error:
        note(str(error))


def keep_repairs(file: Path, saved: Automation, repaired: Automation) -> None:
    """Save the repairs, keeping the file's own start address and not `--url`."""
    try:
        replace_automation(file, saved, repaired.model_copy(update={"start": saved.start}))
    except SetupError as error:
        note(str(error))
    else:
        note(f"Saved the repairs in {file}.")
