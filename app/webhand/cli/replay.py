"""`webhand replay`: automations run as they are, or one of them for every row of a sheet."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from webhand.cli import automations, collected, options, row_options
from webhand.cli.secrets import ask_for_secrets, secrets_of
from webhand.cli.sessions import carry_out
from webhand.core.addresses import normalise_address
from webhand.core.errors import SetupError
from webhand.core.steps import RunResult


def replay(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="An automation, or several as a group.")],
    url: options.Url = None,
    assignments: options.Assignments = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail if any step would have to be repaired.")] = False,
    report: Annotated[
        Path | None, typer.Option("--report", metavar="FILE", help="Write a pass or fail report: text, or JUnit .xml.")
    ] = None,
    data: row_options.Data = None,
    out: row_options.Out = None,
    worksheet: row_options.Worksheet = None,
    columns: row_options.Columns = None,
    maps: row_options.Maps = None,
    dates: row_options.Dates = None,
    decimals: row_options.Decimals = None,
    once: row_options.Once = None,
    submits: row_options.Submits = None,
    skip_recorded: row_options.SkipRecorded = False,
    rehearse: row_options.Rehearse = False,
    retry_failed: row_options.RetryFailed = False,
    entered: row_options.Entered = None,
    not_entered: row_options.NotEntered = None,
    start_over: row_options.StartOver = False,
    workers: row_options.Workers = None,
    headless: options.Headless = False,
    as_json: options.AsJson = False,
    yes: options.Yes = False,
    model: options.Model = None,
    embedder: options.Embedder = None,
    browser: options.Browser = "embedded",
    private: options.Private = False,
) -> None:
    """Run a saved automation again, or once for every row. Repairs are saved in its file once they have worked."""
    for_rows = row_options.RowOptions(
        out=out,
        worksheet=worksheet,
        column=columns,
        map=maps,
        dates=dates,
        decimals=decimals,
        once=once,
        submits=submits,
        skip_recorded=skip_recorded,
        rehearse=rehearse,
        retry_failed=retry_failed,
        entered=entered,
        not_entered=not_entered,
        start_over=start_over,
        workers=workers,
    )
    ask_for_secrets(secrets_of(files, url), options.variables_from(assignments))
    if data is None:
        for_rows.refuse_any()
        run = partial(carry_out, browser=browser, headless=headless, yes=yes, model=model, embedder=embedder)
        automations.replay_files(
            files,
            _writing_rows(run, files, out),
            url=url,
            assignments=assignments,
            strict=strict,
            report=report,
            as_json=as_json,
        )
        return
    if files[1:] or report:
        raise SetupError("--data runs one automation, and reports with --out. Name one file, and no --report.")
    from webhand.cli.rows import Setting, replay_rows

    start, fixed = url and normalise_address(url), options.variables_from(assignments)
    setting = Setting(start, fixed, strict, as_json, yes, headless, browser, model, embedder)
    replay_rows(files[0], data, for_rows, setting)


def _writing_rows(run: Callable[..., RunResult], files: Sequence[Path], out: Path | None) -> Callable[..., RunResult]:
    from webhand.automation.files import load_automation
    from webhand.automation.format import Collect
    from webhand.automation.tree import walk

    def run_and_write(job: object) -> RunResult:
        collected.write_rows(result := run(job), out)
        return result

    if out and files[1:]:
        raise SetupError("--out takes the rows of one automation. Name one file.")
    if out and not any(isinstance(step, Collect) for _, step in walk(load_automation(files[0]).steps)):
        raise SetupError("--out has nothing to write: this collects no list. Add --data SHEET for each row's status.")
    collected.check_out(out, *files)
    return run_and_write
