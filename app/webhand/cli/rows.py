"""`webhand replay --data`: an automation run once for every row of a sheet."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

import typer

from webhand.automation.files import load_automation
from webhand.automation.rows.batch import Batch
from webhand.automation.rows.ledger import Ledger, open_ledger
from webhand.automation.rows.plan import Plan
from webhand.automation.rows.standings import LEFT, STATUS_WORDS, Standing, tally
from webhand.automation.wording import step_words
from webhand.browser.drivers import open_driver
from webhand.cli.keeping import keep_in_history, keep_repairs
from webhand.cli.output import note, print_json, result_json
from webhand.cli.replaying import ReplayOptions
from webhand.cli.row_options import RowOptions
from webhand.cli.terminal import person_at_terminal
from webhand.core.control import StopSignal
from webhand.core.errors import SetupError
from webhand.core.steps import RunResult, Step, StepEvent
from webhand.runtime.models import Models
from webhand.runtime.places import downloads_folder, new_screenshots_folder
from webhand.runtime.results import BEFORE_ANY_STEP
from webhand.runtime.rows.clerk import Clerk, spread
from webhand.runtime.session import Session, open_session


class _Progress:
    """A line for each row. Steps are kept only for the JSON, so that a long run does not grow."""

    def __init__(self, ledger: Ledger, *, keep_steps: bool) -> None:
        self._ledger, self._keep_steps = ledger, keep_steps
        self._runs: dict[int, dict[str, Any]] = {}
        self.model: str | None = None

    def perform(self, session: Session, row: int | None, events: Iterator[StepEvent]) -> RunResult:
        result = session.run(events)
        self.model = self.model or result.model
        return result

    def ended(self, row: int, result: RunResult) -> None:
        standings = self._ledger.standings
        if self._keep_steps:
            self._runs[row] = result_json(result)
        through = len(standings) - len(self._ledger.numbers("waiting"))
        note(f"[{through}/{len(standings)}] {_line(standings[row])}")

    def row_json(self, standing: Standing) -> dict[str, Any]:
        run = self._runs.get(standing.row) or result_json(_without_running(standing))
        answer = "\n".join(f"{name}: {text}" for name, text in standing.remembered.items())
        own = {"row": standing.row, "outcome": STATUS_WORDS[standing.status], "note": standing.note}
        return {**run, "answer": answer or None, **own}


def replay_rows(file: Path, data: Path, for_rows: RowOptions, options: ReplayOptions) -> NoReturn:
    saved, started = load_automation(file), datetime.now()
    plan = for_rows.plan(options.started(saved), data, options.given)
    with open_ledger(plan, file, for_rows.out, start_over=for_rows.start_over) as ledger:
        batch = _batch(ledger, for_rows, options)
        _announce(plan, ledger)
        progress = _Progress(ledger, keep_steps=options.as_json)
        if batch.remaining:
            _run(batch, progress, for_rows.workers or 1, options)
    result = RunResult(batch.status, answer=f"{tally(ledger.standings.values())}.", model=progress.model)
    keep_in_history(f"{saved.name}, for {data.name}", result, started, file)
    if batch.repaired:
        keep_repairs(file, saved, batch.repaired)
    _advise(batch)
    if options.as_json:
        summary = {key: value for key, value in result_json(result).items() if key != "steps"}
        print_json({**summary, "rows": [progress.row_json(standing) for standing in ledger.standings.values()]})
    else:
        print(result.answer)
    raise typer.Exit(0 if result.status == "done" else 1)


def _batch(ledger: Ledger, for_rows: RowOptions, options: ReplayOptions) -> Batch:
    for row in for_rows.entered or ():
        ledger.settle(row, entered=True)
    for row in for_rows.not_entered or ():
        ledger.settle(row, entered=False)
    if for_rows.retry_failed and not ledger.numbers("failed"):
        raise SetupError(f"No row of {ledger.plan.sheet.path.name} has failed. Leave out --retry-failed.")
    person = person_at_terminal(yes=options.yes, headless=options.headless)
    return Batch(ledger, person, ("failed",) if for_rows.retry_failed else LEFT)


def _announce(plan: Plan, ledger: Ledger) -> None:
    layout = plan.layout
    for notice in plan.sheet.notices:
        note(notice)
    if plan.sheet.worksheets[1:]:
        note(f"Reading the worksheet {plan.sheet.worksheet}.")
    if layout.once:
        note(f"The first {layout.once} of the steps run once, before the rows.")
    if plan.choices.rehearse and layout.submits is not None:
        note(f"Rehearsing. Each row stops before: {step_words(plan.automation.steps[layout.submits])}")
    if ledger.numbers("done") or ledger.numbers("unsure"):
        note(f"Taking up an unfinished run: {tally(ledger.standings.values())}.")
    elif plan.recorded and not plan.choices.skip_recorded:
        note(f"Row {plan.recorded} is the one that was recorded. --skip-recorded would leave it out.")


def _run(batch: Batch, progress: _Progress, workers: int, options: ReplayOptions) -> None:
    def clerk(session: Session) -> Clerk:
        return Clerk(session, batch, progress, screenshots, strict=options.strict)

    @contextmanager
    def open_assistant() -> Iterator[Clerk]:
        driver = open_driver(options.browser, headless=options.headless, profile=None, downloads=downloads_folder())
        with driver, closing(Models(StopSignal(), options.model, options.embedder)) as models:
            yield clerk(Session(driver, models, batch))

    screenshots = new_screenshots_folder() if options.as_json else None  # Only the JSON says where they are.
    try:
        with open_session(
            batch, browser=options.browser, headless=options.headless, model=options.model, embedder=options.embedder
        ) as session:
            spread(batch, clerk(session), workers, open_assistant, note)
    except KeyboardInterrupt:
        batch.halt("stopped", "")


def _advise(batch: Batch) -> None:
    ledger = batch.ledger
    for row in ledger.plan.rows:
        if row.problem and ledger.standings[row.number].status == "failed":
            note(_line(ledger.standings[row.number]))
    if batch.halted:
        note(f"Stopped. {batch.halted[1]}")
    if unsure := ledger.numbers("unsure"):
        rows = ", ".join(map(str, unsure))
        note(f"Look on the site for row {rows}. Then add --entered {unsure[0]} or --not-entered {unsure[0]}.")
    if not ledger.finished and not ledger.plan.choices.rehearse:
        note("The same command again runs only the rows that are left. --start-over runs them all.")


def _without_running(standing: Standing) -> RunResult:
    """The result of a row that did not run this time."""
    if standing.status in ("failed", "unsure"):
        return RunResult("failed", (Step(BEFORE_ANY_STEP, success=False, message=standing.note),))
    return RunResult("stopped" if standing.status == "waiting" else "done")


def _line(standing: Standing) -> str:
    return f"Row {standing.row}: {STATUS_WORDS[standing.status]}. {standing.note}"
