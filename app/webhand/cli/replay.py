"""`webhand replay`: automations run as they are, or one of them for every row of a sheet."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from webhand.automation.calls import has_for_each
from webhand.automation.files import load_automation
from webhand.automation.format import Automation, Collect, ForEach, PlanStep, RunAutomation
from webhand.automation.group_report import Verdict, write_report
from webhand.automation.step_tree import walk
from webhand.automation.variables import values_for_group
from webhand.cli import options, row_options, running
from webhand.cli.output import finish, finish_group
from webhand.cli.running import ReplayOptions, SessionOptions, carry_out, keep_in_history, keep_repairs
from webhand.cli.terminal import ask_for_secrets, secrets_of
from webhand.core.addresses import normalise_address
from webhand.core.errors import SetupError
from webhand.core.values import Values
from webhand.runtime.requests import ReplayRequest
from webhand.runtime.results import ReplayResult
from webhand.runtime.secrets import find_secret


def replay_files(files: Sequence[Path], out: Path | None, report: Path | None, options: ReplayOptions) -> NoReturn:
    automations = [load_automation(file) for file in files]
    _check_out(out, files, automations[0])
    values = values_for_group(automations, options.given, find_secret)
    verdicts: list[Verdict] = []
    for file, automation, own_values in zip(files, automations, values, strict=True):
        verdicts.append(verdict := _replay_file(file, automation, own_values, options))
        running.write_rows(verdict.result, out)
        if verdict.result.status == "stopped":
            break
    if report:
        write_report(verdicts, report)
    if files[1:]:
        finish_group("automations", verdicts, {}, as_json=options.as_json)
    finish(verdicts[0].result, as_json=options.as_json)


def _check_out(out: Path | None, files: Sequence[Path], first: Automation) -> None:
    if out and files[1:]:
        raise SetupError("--out takes the rows of one automation. Name one file.")
    if out and not any(isinstance(step, Collect | ForEach | PlanStep | RunAutomation) for _, step in walk(first.steps)):
        raise SetupError("--out has nothing to write: this collects no list. Add --data SHEET for each row's status.")
    running.check_out(out, *files)


def _replay_file(file: Path, saved: Automation, values: Values, options: ReplayOptions) -> Verdict:
    started = datetime.now()
    request = ReplayRequest(
        options.started(saved),
        values,
        strict=options.strict,
        rehearse=options.rehearse,
        start_over=options.start_over,
        folder=file.parent,
    )
    result = carry_out(request, options.session)
    if not isinstance(result, ReplayResult):  # It was stopped before the browser had opened.
        return Verdict(saved.name, result)
    answer = "\n".join(f"{name}: {', '.join(texts)}" for name, texts in result.remembered.items())
    result = replace(result, answer=answer or None)
    keep_in_history(saved.name, result, started, file, result.remembered)
    if result.repaired:
        keep_repairs(file, saved, result.repaired)
    return Verdict(saved.name, result, result.repairs)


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
    encoding: row_options.Encoding = None,
    columns: row_options.Columns = None,
    maps: row_options.Maps = None,
    dates: row_options.Dates = None,
    decimals: row_options.Decimals = None,
    blanks: row_options.BlankCells = None,
    hidden_rows: row_options.HiddenRows = False,
    include_rows: row_options.IncludeRows = None,
    exclude_rows: row_options.ExcludeRows = None,
    once: row_options.Once = None,
    submits: row_options.Submits = None,
    skip_recorded: row_options.SkipRecorded = False,
    rehearse: row_options.Rehearse = False,
    retry_failed: row_options.RetryFailed = False,
    entered: row_options.Entered = None,
    not_entered: row_options.NotEntered = None,
    similar: row_options.SimilarRows = None,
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
        encoding=encoding,
        column=columns,
        map=maps,
        dates=dates,
        decimals=decimals,
        blanks=blanks,
        hidden_rows=hidden_rows,
        include_rows=include_rows,
        exclude_rows=exclude_rows,
        once=once,
        submits=submits,
        skip_recorded=skip_recorded,
        rehearse=rehearse,
        retry_failed=retry_failed,
        entered=entered,
        not_entered=not_entered,
        similar=similar,
        start_over=start_over,
        workers=workers,
    )
    if data is None:
        for_rows.refuse_any(but_for_each=True)
        for_rows.refuse_any(but_for_each=all(has_for_each(load_automation(file), file.parent) for file in files))
    elif files[1:] or report:
        raise SetupError("--data runs one automation, and reports with --out. Name one file, and no --report.")
    start, given = url and normalise_address(url), options.variables_from(assignments)
    ask_for_secrets(secrets_of(files, start), given)
    chosen = ReplayOptions(start, given, strict, as_json, SessionOptions(browser, headless, yes, model, embedder))
    if data is None:
        replay_files(files, out, report, replace(chosen, rehearse=rehearse, start_over=start_over))
    from webhand.cli.rows import replay_rows

    replay_rows(files[0], data, for_rows, chosen)
