"""The open automation's schedule, above its steps."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFrame

from webhand.automation.schedules.format import Schedule
from webhand.automation.schedules.timing import next_run, when_words
from webhand.runtime.workspace import Workspace
from webhand.ui.outcome_card import reveal
from webhand.ui.parts import STRETCH, Item, Label, button, column, empty, frame, row

OFF_DUTY = "It is private, or another webhand had your sign-ins when it opened."


class ScheduleCard(QFrame):
    """Takes no room while there is no schedule."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._schedules = workspace, workspace.schedules
        self._content = column()
        self.setLayout(self._content)
        for changes in (workspace.shelf.opened, self._schedules.all, self._schedules.running):
            changes.listen(lambda _: self._show())

    def _show(self) -> None:
        empty(self._content)
        entry = self._workspace.shelf.opened.value
        schedule = self._schedules.all.value.get(entry.path) if entry else None
        if entry and schedule:
            self._content.addWidget(frame(column(*self._lines(entry.path, schedule), margins=8, spacing=4), "card"))
        if self.parentWidget() or not schedule:
            self.setVisible(schedule is not None)

    def _lines(self, path: Path, schedule: Schedule) -> list[Item]:
        schedules, is_running = self._schedules, self._schedules.running.value == path
        if not schedules.on_duty:
            return [Label(f"Runs {when_words(schedule.when)}, but not in this window. {OFF_DUTY}", "small")]
        coming = next_run(schedule).astimezone()
        state = "Running now." if is_running else f"Next: {coming:%a} {coming.day} {coming:%b, %H:%M}."
        links = [
            self._link("Stop this run", schedules.stop, "stop-circle-outline")
            if is_running
            else self._link("Run now", partial(schedules.run_now, path), "play-outline"),
            self._link("Turn off", partial(schedules.remove, path), "clock-remove-outline"),
        ]
        if schedule.sheet and Path(schedule.sheet).exists():
            links.append(self._link("Results", partial(reveal, Path(schedule.sheet)), "table"))
        about = Label(f"Runs {when_words(schedule.when)}. {state}", "small")
        return [about, Label(schedule.told[:200], "small"), row(*links, STRETCH, spacing=2)]

    def _link(self, words: str, action: Callable[[], object], glyph: str) -> Item:
        return button(words, self._workspace.state.guarded(action), glyph, "link")
