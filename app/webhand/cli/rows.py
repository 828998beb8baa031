"""`webhand replay --data`: an automation run once for every row of a sheet."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

import typer

from webhand.automation.files import load_automation
from webhand.automation.rows.batch import Batch
from webhand.automation.rows.plan import Plan
from webhand.automation.rows.preview import notices
from webhand.automation.rows.progress import Ledger, open_ledger
from webhand.automation.rows.receipts import ADDRESS, NUMBER, created_records
from webhand.automation.rows.status import LEFT, STATUS_WORDS, RowResult, tally
from webhand.automation.wording import step_words
from webhand.cli.output import note, print_json, result_json, show_changes
from webhand.cli.row_options import RowOptions, Similar
from webhand.cli.running import ReplayOptions, keep_in_history, keep_repairs
from webhand.core.errors import SetupError
from webhand.core.outcomes import Outcome
from webhand.core.steps import RunResult, Step
from webhand.runtime.requests import Request
from webhand.runtime.results import BEFORE_ANY_STEP, Totals
from webhand.runtime.row_worker import RowWorker, spread
from webhand.runtime.session import Session

MOST_LISTED = 10

ADVICE = {
    "hidden": "--hidden-rows enters them too.",
    "left_out": "If they are records, add --include-rows {rows}.",
    "doubtful": "Add --include-rows {rows} or --exclude-rows {rows}. Until then they fail.",
    "unused": "To use one, add --column NAME=HEADING.",
    "blanks": "--blanks chooses: keep or clear.",
}


class _Progress:
    """A line for each row. Steps are kept only for the JSON, so that a long run does not grow."""

    def __init__(self, ledger: Ledger, *, keep_steps: bool) -> None:
        self._ledger, self._keep_steps = ledger, keep_steps
        self._runs: dict[int, dict[str, Any]] = {}
        self.totals = Totals()

    def perform(self, session: Session, row: int | None, request: Request) -> RunResult:
        return self.totals.add(session.run(request))

    def ended(self, row: int, result: RunResult) -> None:
        row_results = self._ledger.row_results
        if self._keep_steps:
            self._runs[row] = result_json(result)
        through = len(row_results) - len(self._ledger.numbers("waiting"))
        note(f"[{through}/{len(row_results)}] {_line(row_results[row])}")

    def rows_json(self) -> list[dict[str, Any]]:
        row_results = self._ledger.row_results.values()
        records = created_records(row_results)
        return [self._row_json(each, records.get(each.row, {})) for each in row_results]

    def _row_json(self, row_result: RowResult, record: dict[str, str]) -> dict[str, Any]:
        run = self._runs.get(row_result.row) or result_json(_without_running(row_result))
        answer = "\n".join(f"{name}: {text}" for name, text in row_result.remembered.items())
        own = {"row": row_result.row, "outcome": STATUS_WORDS[row_result.status], "note": row_result.note}
        status = "unconfirmed" if row_result.status == "unsure" else run["status"]
        created = {"record_number": record.get(NUMBER), "record_address": record.get(ADDRESS)}
        return {**run, "status": status, "answer": answer or None, **own, **created}


def replay_rows(file: Path, data: Path, for_rows: RowOptions, options: ReplayOptions) -> NoReturn:
    saved, started = load_automation(file), datetime.now()
    plan = for_rows.plan(options.started(saved), data, options.given)
    resume = bool(for_rows.retry_failed or for_rows.entered or for_rows.not_entered)
    with open_ledger(plan, file, for_rows.out, start_over=for_rows.start_over, resume=resume) as ledger:
        batch = _batch(ledger, for_rows, options)
        _announce(plan, ledger)
        progress = _Progress(ledger, keep_steps=options.as_json)
        try:
            if batch.remaining:
                _run(batch, progress, for_rows.workers or 1, options, file.parent)
        except Exception:
            if (so_far := progress.totals.summary("failed", f"{tally(ledger.row_results.values())}.")).changes:
                keep_in_history(plan.title, so_far, started, file)
                show_changes(so_far)
            raise
    result = progress.totals.summary(batch.status, f"{tally(ledger.row_results.values())}.")
    keep_in_history(plan.title, result, started, file)
    show_changes(result)
    if batch.repaired:
        keep_repairs(file, saved, batch.repaired)
    if ledger.results and ledger.results.path != for_rows.out:
        note(f"{for_rows.out} was changed meanwhile, so the results are in {ledger.results.path}.")
    _advise(batch)
    if options.as_json:
        summary = {key: value for key, value in result_json(result).items() if key != "steps"}
        print_json({**summary, "rows": progress.rows_json()})
    else:
        print(result.answer)
    raise typer.Exit(0 if result.status == "done" else 1)


def _batch(ledger: Ledger, for_rows: RowOptions, options: ReplayOptions) -> Batch:
    ledger.settle(for_rows.entered or (), entered=True)
    ledger.settle(for_rows.not_entered or (), entered=False)
    if for_rows.similar:
        ledger.settle(ledger.similar, entered=for_rows.similar is Similar.SKIP)
    if for_rows.retry_failed and not ledger.numbers("failed"):
        raise SetupError(f"No row of {ledger.plan.sheet.path.name} has failed. Leave out --retry-failed.")
    return Batch(ledger, options.session.person(), ("failed",) if for_rows.retry_failed else LEFT)


def _announce(plan: Plan, ledger: Ledger) -> None:
    layout = plan.layout
    for notice in plan.sheet.notices:
        note(notice)
    for topic, text, rows in notices(plan):
        note(f"{text} {ADVICE.get(topic, '').format(rows=','.join(map(str, rows)))}".strip())
    if plan.sheet.worksheets[1:]:
        note(f"Reading the worksheet {plan.sheet.worksheet}.")
    if layout.once:
        note(f"The first {layout.once} of the steps run once, before the rows.")
    if plan.choices.rehearse and layout.submits is not None:
        note(f"Rehearsing. Each row stops before: {step_words(plan.automation.steps[layout.submits])}")
    if ledger.numbers("earlier") or ledger.numbers("unsure"):
        note(f"From earlier runs: {tally(ledger.row_results.values())}.")
    elif plan.recorded and not plan.choices.skip_recorded:
        note(f"Row {plan.recorded} is the one that was recorded. --skip-recorded would leave it out.")


def _run(batch: Batch, progress: _Progress, workers: int, options: ReplayOptions, folder: Path) -> None:
    def row_worker(session: Session) -> RowWorker:
        # Only the JSON says where screenshots are.
        return RowWorker(session, batch, progress, screenshots=options.as_json, strict=options.strict, folder=folder)

    @contextmanager
    def open_assistant() -> Iterator[RowWorker]:
        with options.session.open(batch, signed_in=False) as session:
            yield row_worker(session)

    try:
        with options.session.open(batch) as session:
            spread(batch, row_worker(session), workers, open_assistant, note)
    except KeyboardInterrupt:
        batch.halt("stopped", "")


def _advise(batch: Batch) -> None:
    ledger = batch.ledger
    for row in ledger.plan.rows:
        if row.problem and ledger.row_results[row.number].status == "failed":
            note(_line(ledger.row_results[row.number]))
    if batch.halted:
        note(f"Stopped. {batch.halted[1]}")
    if earlier := ledger.numbers("earlier"):
        _list_rows(ledger, earlier)
        note(f"--not-entered {earlier[0]} enters that row again, and --start-over every row.")
    if similar := ledger.similar:
        _list_rows(ledger, similar)
        note("If these are new records, add --similar enter. If the site has them, add --similar skip.")
    if unsure := [row for row in ledger.numbers("unsure") if not ledger.row_results[row].similar]:
        rows = ", ".join(map(str, unsure))
        note(f"Look on the site for row {rows}. Then add --entered {unsure[0]} or --not-entered {unsure[0]}.")
    if any(map(ledger.numbers, LEFT)) and not ledger.plan.choices.rehearse:
        note("Without --start-over and --not-entered, the command runs only the rows that are left.")


def _list_rows(ledger: Ledger, rows: Sequence[int]) -> None:
    for row in rows[:MOST_LISTED]:
        note(_line(ledger.row_results[row]))
    if rows[MOST_LISTED:]:
        note(f"And {len(rows) - MOST_LISTED:,} more.")


def _without_running(row_result: RowResult) -> RunResult:
    """The result of a row that did not run this time."""
    if row_result.status in ("failed", "unsure"):
        return RunResult("failed", (Step(BEFORE_ANY_STEP, Outcome.FAILED, message=row_result.note),))
    return RunResult("stopped" if row_result.status in ("waiting", "earlier") else "done")


def _line(row_result: RowResult) -> str:
    return f"Row {row_result.row}: {STATUS_WORDS[row_result.status]}. {row_result.note}"
