"""One scheduled run: replay the automation, add its results to the sheet, and work out what to tell the person."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from webhand.automation.files import load_automation
from webhand.automation.format import Automation
from webhand.automation.schedules.differences import Snapshot, differences
from webhand.automation.schedules.results import dated_rows, findings, in_brief, news
from webhand.automation.schedules.schedule import Schedule, Watch
from webhand.automation.schedules.store import Store
from webhand.automation.variables import remembered_names, values_for
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.tables import Table
from webhand.runtime.requests import ReplayRequest
from webhand.runtime.results import ReplayResult
from webhand.runtime.secrets import find_secret
from webhand.runtime.session import Session


class ScheduledRun(NamedTuple):
    automation: Automation
    result: ReplayResult
    seconds: float
    message: str
    """Empty if there is nothing to tell."""
    difference: str
    """Empty if nothing that is watched has changed."""
    snapshot: Snapshot | None
    """To be kept for the next run, once the difference has been told."""


def run_scheduled(session: Session, path: Path, schedule: Schedule, store: Store) -> ScheduledRun:
    automation, began = load_automation(path), datetime.now(UTC)
    values = values_for(automation, {}, find_secret)
    result = session.run(ReplayRequest(automation, values, is_scheduled=True))
    latest = {name: values.variables.get(name) for name in remembered_names(automation)}
    remembered = {name: [values.mask(text)] for name, text in latest.items() if text is not None} | result.remembered
    if result.status == "done" and result.answer:
        remembered.setdefault("Answer", [result.answer])
    found = findings(remembered, result.table)
    messages = [news(result, schedule.alert, found), *result.notices]
    snapshot, changed = None, []
    if isinstance(watch := schedule.alert, Watch) and result.status == "done":
        table = result.table or Table(())
        snapshot = Snapshot.model_validate({"values": remembered, "columns": table.columns, "rows": table.rows})
        try:
            changed = _differences(store.snapshot(path), snapshot, watch)
        except SetupError as error:
            messages.append(str(error))
    if schedule.sheet:
        try:
            logbook = store.logbook(path)
            logbook.add(Path(schedule.sheet), dated_rows(began, result, found, changed))
            logbook.deliver()
        except SetupError as error:
            messages.append(str(error))
    seconds = (datetime.now(UTC) - began).total_seconds()
    message = " ".join(filter(None, messages))
    return ScheduledRun(automation, _with_few_pictures(result), seconds, message, in_brief(changed), snapshot)


def _differences(before: Snapshot | None, after: Snapshot, watch: Watch) -> list[str]:
    """The first run has nothing to compare with. One that never reads what is watched must not pass for a quiet one."""
    changed = differences(before, after, watch.name) if before else []
    if not changed and not (watch.name in after.values if watch.name else after.values or after.columns):
        raise SetupError(tr("It read nothing that it could watch for changes. Check its steps and its schedule."))
    return changed


def _with_few_pictures(result: ReplayResult) -> ReplayResult:
    """Only a failure keeps its screenshot, or a run every few minutes would fill the disk."""
    for step in result.steps:
        if step.success and step.screenshot:
            step.screenshot.unlink(missing_ok=True)
    return replace(
        result, steps=tuple(replace(step, screenshot=None) if step.success else step for step in result.steps)
    )
