"""One scheduled run, on the background worker: replay it, note its results, and work out what to tell."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from webhand.automation.files import load_automation
from webhand.automation.format import Automation
from webhand.automation.schedules.findings import dated_rows, findings, news
from webhand.automation.schedules.format import Schedule
from webhand.automation.schedules.logbook import Logbook
from webhand.automation.variables import remembered_names, values_for
from webhand.core.errors import SetupError
from webhand.core.steps import RunResult
from webhand.runtime.failures import without_commands
from webhand.runtime.inputs import find_secret
from webhand.runtime.runner import Runner
from webhand.runtime.session import Session
from webhand.runtime.state import Outcome


def run_scheduled(
    session: Session, runner: Runner, path: Path, schedule: Schedule, logbook: Logbook
) -> tuple[str, tuple[Automation, Automation] | None]:
    """The news, if any, and the automation before and after its repairs, if it had any."""
    automation, began = load_automation(path), datetime.now(UTC)
    values, replay = values_for(automation, {}, find_secret), session.replay(automation)
    result = session.run(replay.run(values))
    latest = {name: values.variables.get(name) for name in remembered_names(automation)}
    remembered = {name: [values.mask(text)] for name, text in latest.items() if text is not None} | replay.results
    found = findings(remembered, result.table)
    told = [news(result, schedule.alert, found)]
    if schedule.sheet:
        try:
            logbook.add(Path(schedule.sheet), dated_rows(began, result, found))
            logbook.deliver()
        except SetupError as error:
            told.append(str(error))
    seconds = (datetime.now(UTC) - began).total_seconds()
    runner.keep(f"{automation.name}, on schedule", Outcome(_with_few_pictures(result), seconds, replay.results), path)
    repaired = replay.repaired
    return without_commands(" ".join(filter(None, told))), (automation, repaired) if repaired else None


def _with_few_pictures(result: RunResult) -> RunResult:
    """Only a failure keeps its screenshot, or a run every few minutes would fill the disk."""
    for step in result.steps:
        if step.success and step.screenshot:
            step.screenshot.unlink(missing_ok=True)
    return replace(
        result, steps=tuple(replace(step, screenshot=None) if step.success else step for step in result.steps)
    )
