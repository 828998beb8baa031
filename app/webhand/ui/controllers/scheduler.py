"""The window's schedules: which are due, and their runs, one at a time and behind the person's own."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from webhand.automation.approval import approved_risks, risks_of
from webhand.automation.files import load_automation
from webhand.automation.format import Automation, NotImported, Pause, WriteText
from webhand.automation.one_time_codes import KEY
from webhand.automation.schedules.differences import Snapshot
from webhand.automation.schedules.schedule import (
    Alert,
    LastChange,
    Schedule,
    Watch,
    When,
    allowing_for_setback,
    is_due,
    next_run,
    started,
)
from webhand.automation.schedules.store import Store
from webhand.automation.step_tree import walk
from webhand.automation.variables import not_imported_words
from webhand.core.errors import SetupError, StoppedError
from webhand.core.i18n import tr
from webhand.core.risks import HARMS
from webhand.runtime.background_runner import BackgroundRunner
from webhand.runtime.failures import explain, without_commands
from webhand.runtime.secrets import find_secret
from webhand.sheets.appender import check_appendable
from webhand.ui.controllers.library_model import Saved
from webhand.ui.controllers.observable import Notifier, Observed
from webhand.ui.controllers.replays import Replays, missing_secrets
from webhand.ui.controllers.run_state import RunSummary
from webhand.ui.controllers.runner import Runner

if TYPE_CHECKING:
    from webhand.runtime.session import Session


class _Report(NamedTuple):
    message: str
    repairs: tuple[Automation, Automation] | None = None
    """The automation before and after them."""
    difference: str = ""
    snapshot: Snapshot | None = None


class News(NamedTuple):
    title: str
    text: str


class Schedules:
    """Schedules are keyed by their automation's path. The owner must call `tick` every few seconds."""

    def __init__(self, runner: Runner, replays: Replays, background: BackgroundRunner) -> None:
        self.all: Observed[dict[Path, Schedule]] = Observed({})
        self.running: Observed[Path | None] = Observed(None)
        self.news: Notifier[News] = Notifier()
        self.clock: Callable[[], datetime] = _now
        self._runner, self._replays, self._background = runner, replays, background
        self._store = Store()
        self._asked: list[Path] = []
        self._unreadable: set[Path] = set()
        self._closing = False
        self.on_duty = background.signed_in
        runner.state.phase.listen(lambda phase: self.tick() if phase == "idle" and self.all.value else None)
        runner.models.chosen.listen(lambda choice: setattr(background, "model", choice))

    @property
    def closed(self) -> bool:
        return not self._background.worker.alive

    def set(self, saved: Saved, when: When, sheet: str, alert: Alert | None) -> None:
        check_unattended(saved.automation)
        if sheet:
            check_appendable(Path(sheet))
        earlier = self.all.value.get(saved.path)
        since = earlier.since if earlier and earlier.when == when else self.clock()
        last_change = earlier.last_change if earlier and earlier.alert == alert else None
        self._store.save(
            saved.path, Schedule(when=when, since=since, sheet=sheet, alert=alert, last_change=last_change)
        )
        if not isinstance(alert, Watch):
            self._store.keep_snapshot(saved.path, None)
        self.tick()

    def remove(self, automation: Path) -> None:
        self._store.remove(automation)
        self.tick()

    def run_now(self, automation: Path) -> None:
        self._asked = [*dict.fromkeys([*self._asked, automation])]
        self.tick()

    def stop(self) -> None:
        if self.running.value:
            self._background.stop()

    def tick(self) -> None:
        if self._closing:
            return
        with self._runner.state.reporting():
            self._read()
            if self.on_duty and not self.running.value:
                for logbook in self._store.logbooks():  # Errors are ignored: the run that left the rows reported them.
                    self._background.worker.submit(logbook.deliver, _ignore, _ignore)
                if self._runner.idle:
                    self._start_next(self.clock())

    def close(self) -> None:
        """Begin to shut down. Keep the event loop running until `closed`."""
        self._closing = True
        self.stop()
        self._background.worker.close()

    def _read(self) -> None:
        """Reload the schedules, which another instance may have changed."""
        found, now = {}, self.clock()
        for path in self._store.automations():
            try:
                found[path] = self._store.change(path, lambda each: allowing_for_setback(each, now))
                self._unreadable.discard(path)
            except SetupError as error:
                if path not in self._unreadable:
                    self._unreadable.add(path)
                    self.news.send(News(tr("A schedule cannot run"), str(error)))
        if found != self.all.value:
            self.all.send(found)

    def _start_next(self, now: datetime) -> None:
        schedules = self.all.value
        due = sorted((path for path in schedules if is_due(schedules[path], now)), key=lambda p: next_run(schedules[p]))
        path = next((path for path in [*self._asked, *due] if path in schedules), None)
        if path is None:
            return
        self._asked = [each for each in self._asked if each != path]
        if path in due:  # Noted first, so that a crash never repeats a run.
            self._store.change(path, lambda each: started(each, now))
        job = partial(self._run, path, schedules[path])
        self._background.start(job, partial(self._finish, path), partial(self._fail, path))
        self.running.send(path)
        self._read()

    def _run(self, path: Path, schedule: Schedule, session: "Session") -> _Report:
        """On the background worker."""
        from webhand.runtime.scheduled_run import run_scheduled  # kept out of the window's start-up

        automation, result, seconds, message, difference, snapshot = run_scheduled(session, path, schedule, self._store)
        self._runner.keep(
            tr("{name}, on schedule", name=automation.name), RunSummary(result, seconds, result.remembered), path
        )
        repairs = (automation, result.repaired) if result.repaired else None
        return _Report(without_commands(message), repairs, difference, snapshot)

    def _fail(self, path: Path, error: Exception) -> None:
        message = "" if isinstance(error, StoppedError) else tr("It was not done. {error}", error=explain(error))
        self._finish(path, _Report(message))

    def _finish(self, path: Path, report: _Report) -> None:
        name, automation, repairs = path.stem, None, report.repairs
        with suppress(SetupError):
            automation = load_automation(path)
            name = automation.name
        if repairs and automation == repairs[0] and self._runner.idle:  # or it would undo the person's edits
            self._replays.repaired.send((Saved(path, repairs[0]), repairs[1]))
        if schedule := self.all.value.get(path):
            self._tell(name, path, schedule, report)
        self.running.send(None)
        self.tick()

    def _tell(self, name: str, path: Path, schedule: Schedule, report: _Report) -> None:
        """A difference is always news. The snapshot is kept last, so that a crash repeats one but never loses it."""
        fresh = report.message if report.message != schedule.told else ""
        if text := f"{report.difference} {fresh}".strip():
            self.news.send(News(name, text))
        change = LastChange(at=self.clock(), difference=report.difference) if report.difference else None
        noted = {"told": report.message, "last_change": change or schedule.last_change}
        with suppress(SetupError):
            self._store.change(path, lambda each: each.model_copy(update=noted))
            if report.snapshot and isinstance(schedule.alert, Watch):
                self._store.keep_snapshot(path, report.snapshot)


def check_unattended(automation: Automation) -> None:
    """Refuse to schedule what cannot run with nobody there."""
    if not automation.start:
        raise SetupError(tr("A scheduled run opens a tab of its own. Give the automation a start page first."))
    for _, step in walk(automation.steps, enabled_only=True):
        if isinstance(step, Pause) and not (step.code_field and find_secret(KEY.secret)):
            raise SetupError(
                tr("Nobody is there during a scheduled run. Untick or delete the step that pauses for you.")
            )
        if isinstance(step, NotImported):
            raise SetupError(not_imported_words(step))
        if isinstance(step, WriteText) and step.approval:
            raise SetupError(tr("Nobody is there during a scheduled run to approve a written text. Change that step."))
    if missing := missing_secrets(automation):
        name, site = missing[0]
        raise SetupError(
            tr(
                "Nobody is there to type the {name}. Save it for {site} under Privacy, or sign in by hand and "
                "untick the steps that do so.",
                name=name,
                site=site or tr("its site"),
            )
        )
    if unapproved := [risk for risk in risks_of(automation) if risk not in approved_risks(automation)]:
        raise SetupError(
            tr(
                "A step may {harms}, and nobody is there to allow it. Allow it in the automation’s ⋯ menu.",
                harms=HARMS[unapproved[0]],
            )
        )


def _now() -> datetime:
    if hasattr(time, "tzset"):
        time.tzset()  # The computer may have moved to another time zone.
    return datetime.now(UTC)


def _ignore(_: object) -> None:
    pass
