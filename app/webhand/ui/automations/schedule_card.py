"""The open automation's schedule, above its steps."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame, QPushButton

from webhand.automation.schedules.schedule import Schedule, Watch, next_run
from webhand.core.i18n import tr
from webhand.ui.controllers.workspace import Workspace
from webhand.ui.dialogs import reveal
from webhand.ui.time_formats import moment_words, runs_when
from webhand.ui.widgets import Flow, Item, Label, button, column, empty, frame, set_shown

OFF_DUTY = tr("It does not run in this window, which is private, or opened while another webhand had your sign-ins.")


class ScheduleCard(QFrame):
    """Takes no room while there is no schedule."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._schedules = workspace, workspace.schedules
        self._content = column()
        self.setLayout(self._content)
        for changes in (workspace.library_model.opened, self._schedules.all, self._schedules.running):
            changes.listen(lambda _: self._show())

    def _show(self) -> None:
        empty(self._content)
        entry = self._workspace.library_model.opened.value
        schedule = self._schedules.all.value.get(entry.path) if entry else None
        if entry and schedule:
            self._content.addWidget(frame(column(*self._lines(entry.path, schedule), margins=8, spacing=4), "card"))
        set_shown(self, schedule is not None)

    def _lines(self, path: Path, schedule: Schedule) -> list[Item]:
        schedules, is_running = self._schedules, self._schedules.running.value == path
        if not schedules.on_duty:
            return [Label(f"{runs_when(schedule.when)}. {OFF_DUTY}", "small")]
        state = tr("Running now.") if is_running else tr("Next: {moment}.", moment=moment_words(next_run(schedule)))
        links = [
            self._link(tr("Stop this run"), schedules.stop, "stop-circle-outline")
            if is_running
            else self._link(tr("Run now"), partial(schedules.run_now, path), "play-outline"),
            self._link(tr("Turn off"), partial(schedules.remove, path), "clock-remove-outline"),
        ]
        if schedule.sheet and Path(schedule.sheet).exists():
            links.append(self._link(tr("Results"), partial(reveal, Path(schedule.sheet)), "table"))
        about = Label(f"{runs_when(schedule.when)}. {state}", "small")
        return [
            about,
            Label(schedule.told[:200], "small"),
            Label(_last_change(schedule), "small"),
            Flow(*links, spacing=2),
        ]

    def _link(self, words: str, action: Callable[[], object], glyph: str) -> QPushButton:
        return button(words, self._workspace.state.guarded(action), glyph, "link")


def _last_change(schedule: Schedule) -> str:
    if change := schedule.last_change:
        return tr("Last change, {moment}: {difference}", moment=moment_words(change.at), difference=change.difference)
    return tr("No change has been seen yet.") if isinstance(schedule.alert, Watch) else ""
