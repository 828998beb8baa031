"""`webhand replay`: automations run as they are, or one of them for every row of a sheet."""

from pathlib import Path
from typing import Annotated

import typer

from webhand.cli import options, row_options
from webhand.cli.secrets import ask_for_secrets, secrets_of
from webhand.core.addresses import normalise_address
from webhand.core.errors import SetupError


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
    from webhand.cli.replaying import ReplayOptions, replay_files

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
    if data is None:
        for_rows.refuse_any()
    elif files[1:] or report:
        raise SetupError("--data runs one automation, and reports with --out. Name one file, and no --report.")
    start, given = url and normalise_address(url), options.variables_from(assignments)
    ask_for_secrets(secrets_of(files, start), given)
    chosen = ReplayOptions(start, given, strict, as_json, yes, headless, browser, model, embedder)
    if data is None:
        replay_files(files, out, report, chosen)
    from webhand.cli.rows import replay_rows

    replay_rows(files[0], data, for_rows, chosen)
