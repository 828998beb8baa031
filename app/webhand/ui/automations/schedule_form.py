"""The form for when an automation runs by itself, where its results go, and when to be told."""

from datetime import time
from pathlib import Path

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QFormLayout, QFrame, QWidget

from webhand.automation.format import Comparison, Relation
from webhand.automation.schedules.schedule import (
    EVERY_DAY,
    LAST_DAY,
    MOST_MINUTES,
    Alert,
    At,
    Every,
    Monthly,
    Watch,
    When,
)
from webhand.automation.variables import remembered_names
from webhand.automation.wording import RELATIONS
from webhand.core.errors import SetupError, StepError
from webhand.core.i18n import tr
from webhand.core.values import Variable, spell
from webhand.runtime.autostart import set_start_at_sign_in, starts_at_sign_in
from webhand.text.dates import read_time
from webhand.text.numbers import possible_numbers
from webhand.ui.automations.condition_form import READINGS
from webhand.ui.controllers.library_model import Saved
from webhand.ui.controllers.scheduler import Schedules
from webhand.ui.dialogs import ask, choose_file
from webhand.ui.widgets import STRETCH, Label, button, column, drop_down, frame, line_edit, row, tick_box

HOW_OFTEN = {
    "minutes": tr("Every few minutes"),
    "daily": tr("Every day"),
    "weekly": tr("Every week"),
    "monthly": tr("Every month"),
}
DAYS = {day: tr("on day {day}", day=day) for day in range(1, LAST_DAY)} | {LAST_DAY: tr("on its last day")}
SHORTEST_MONTH = 28
TESTS: dict[Relation | None, str] = {None: tr("changes")}
TESTS |= {name: tr(words) for name, words in RELATIONS.items() if name != "same_month"}
WANTED = {
    "text": tr("Type the text to compare {name} with."),
    "exact": tr("Type the text to compare {name} with."),
    "number": tr("Type the number to compare {name} with."),
    "date": tr("Type the date to compare {name} with."),
}
USUAL = At(at=time(9))
USUAL_COMPARISON = Comparison(subject="", relation="below", value="", kind="number")
ABOUT = tr(
    "It runs out of sight while webhand is open, and you are told if it fails. "
    "A run that was missed is made up for once."
)


def ask_for_schedule(parent: QWidget, schedules: Schedules, saved: Saved) -> None:
    def save() -> None:
        schedules.set(saved, timing.when(), sheet.text().strip(), alerting.alert())
        if at_sign_in.isChecked() != starts_at_sign_in():
            set_start_at_sign_in(at_sign_in.isChecked())

    def choose_sheet() -> None:
        kinds = tr("Excel (*.xlsx);;CSV (*.csv)")
        choose_file(sheet, tr("Add results to"), kinds, use_sheet, "results.xlsx", replaces=False)

    def use_sheet(path: Path) -> None:
        sheet.setText(str(path))

    earlier = schedules.all.value.get(saved.path)
    timing = _Timing(earlier.when if earlier else USUAL)
    alerting = _Alerting(remembered_names(saved.automation), earlier.alert if earlier else None)
    sheet = line_edit(tr("Add results to"), earlier.sheet if earlier else "", tr("No sheet"))
    at_sign_in = tick_box(tr("Start webhand when I sign in to this computer"), ticked=starts_at_sign_in())
    form = QFormLayout()
    form.addRow(Label(tr("Run", "before how often"), wrap=False), timing)
    form.addRow(Label(tr("Add results to"), wrap=False), row(sheet, button(tr("Choose…"), choose_sheet)))
    form.addRow(Label(tr("Tell me when"), wrap=False), alerting)
    ask(parent, tr("Schedule"), [Label(ABOUT, "soft"), form, at_sign_in], tr("Save"), save).setMinimumWidth(600)


class _Timing(QFrame):
    def __init__(self, start: When) -> None:
        super().__init__()
        clock = start if isinstance(start, At) else USUAL
        monthly = start if isinstance(start, Monthly) else Monthly(at=clock.at, day=1)
        how = {"every": "minutes", "monthly": "monthly"}.get(
            start.kind, "daily" if clock.days == EVERY_DAY else "weekly"
        )
        self._how = drop_down(tr("How often"), HOW_OFTEN, how)
        self._minutes = line_edit(tr("Minutes"), str(start.minutes) if isinstance(start, Every) else "30")
        self._time = line_edit(tr("Time of day"), f"{monthly.at:%H:%M}")
        self._day = drop_down(tr("Day of the month"), DAYS, monthly.day)
        self._short_months = Label(tr("In a month without that day, it runs on the last."), "small")
        self._days = [tick_box(QLocale().dayName(day + 1, QLocale.FormatType.ShortFormat)) for day in EVERY_DAY]
        for day, box in enumerate(self._days):
            box.setAccessibleName(QLocale().dayName(day + 1))
            box.setChecked(day in clock.days if how == "weekly" else day == 0)
        self._interval = frame(row(self._minutes, Label(tr("minutes apart"), wrap=False)))
        self._clock = frame(row(Label(tr("at", "before a time of day"), wrap=False), self._time))
        self._week = frame(row(*self._days, STRETCH))
        self.setLayout(column(row(self._how, self._interval, self._day, self._clock), self._week, self._short_months))
        self._day.currentIndexChanged.connect(self._adapt)
        self._how.currentIndexChanged.connect(self._adapt)
        self._adapt()

    @property
    def _chosen(self) -> str:
        return list(HOW_OFTEN)[self._how.currentIndex()]

    @property
    def _chosen_day(self) -> int:
        return list(DAYS)[self._day.currentIndex()]

    def when(self) -> When:
        if self._chosen == "minutes":
            return Every(minutes=_minutes_in(self._minutes.text()))
        if self._chosen == "monthly":
            return Monthly(at=_time_in(self._time.text()), day=self._chosen_day)
        days = tuple(day for day, box in enumerate(self._days) if box.isChecked() or self._chosen == "daily")
        if not days:
            raise SetupError(tr("Tick at least one day of the week."))
        return At(at=_time_in(self._time.text()), days=days)

    def _adapt(self) -> None:
        self._interval.setHidden(self._chosen != "minutes")
        self._clock.setHidden(self._chosen == "minutes")
        self._week.setHidden(self._chosen != "weekly")
        self._day.setHidden(self._chosen != "monthly")
        self._short_months.setHidden(self._chosen != "monthly" or not SHORTEST_MONTH < self._chosen_day < LAST_DAY)


class _Alerting(QFrame):
    def __init__(self, names: list[str], earlier: Alert | None) -> None:
        super().__init__()
        start = earlier if isinstance(earlier, Comparison) else USUAL_COMPARISON
        self._names = {None: tr("Only when it fails"), "": tr("Anything that it reads changes")}
        self._names |= {name: name for name in names}
        watched = start.subject.variable if isinstance(start.subject, Variable) else None
        self._name = drop_down(
            tr("Value to watch"), self._names, earlier.name if isinstance(earlier, Watch) else watched
        )
        self._test = drop_down(tr("How it compares"), TESTS, None if isinstance(earlier, Watch) else start.relation)
        self._value = line_edit(tr("Compared with"), spell(start.value))
        self._reading = drop_down(tr("How to read it"), READINGS, (start.kind, start.spelling))
        self._details = frame(row(self._test, self._value, self._reading))
        advice = "" if names else tr("To watch a price or a list, first add a step that remembers or collects it.")
        self.setLayout(column(self._name, self._details, Label(advice, "small")))
        self._name.currentIndexChanged.connect(self._adapt)
        self._test.currentIndexChanged.connect(self._adapt)
        self._adapt()

    @property
    def _watched(self) -> str | None:
        return list(self._names)[self._name.currentIndex()]

    @property
    def _relation(self) -> Relation | None:
        return list(TESTS)[self._test.currentIndex()]

    def alert(self) -> Alert | None:
        name, relation = self._watched, self._relation
        if name is None:
            return None
        if not name or relation is None:
            return Watch(name=name)
        value, (kind, spelling) = self._value.text().strip(), list(READINGS)[self._reading.currentIndex()]
        if not value or (kind == "number" and not possible_numbers(value)):
            raise SetupError(WANTED[kind].replace("{name}", name))
        return Comparison(subject=Variable(variable=name), relation=relation, value=value, kind=kind, spelling=spelling)

    def _adapt(self) -> None:
        self._details.setHidden(not self._watched)
        self._value.setHidden(self._relation is None)
        self._reading.setHidden(self._relation is None)


def _minutes_in(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 10 and 1 <= int(text) <= MOST_MINUTES):
        raise SetupError(tr("Type a whole number of minutes, from 1 to {most}.", most=f"{MOST_MINUTES:,}"))
    return int(text)


def _time_in(text: str) -> time:
    try:
        return read_time(f"{text.strip()}:00" if text.strip().isdecimal() else text)
    except StepError as error:
        raise SetupError(tr("That is not a time of day. Write it like 09:30 or 5:15 pm.")) from error
