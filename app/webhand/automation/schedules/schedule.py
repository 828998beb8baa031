"""What a schedule is, and when it is next due. Its file is these types written as JSON."""

from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from typing import Annotated, Literal, TypeAlias

from pydantic import AwareDatetime, Field

from webhand.automation.format import Comparison
from webhand.core.record import Record

MOST_MINUTES = 7 * 24 * 60
EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)
LAST_DAY = 31
LONGEST_SETBACK = timedelta(days=1)


class Every(Record):
    kind: Literal["every"] = "every"
    minutes: int = Field(ge=1, le=MOST_MINUTES)


class At(Record):
    """A time on this computer's clock."""

    kind: Literal["at"] = "at"
    at: time
    days: tuple[Annotated[int, Field(ge=0, le=6)], ...] = Field(default=EVERY_DAY, min_length=1)
    """Monday is 0."""

    def falls_on(self, day: date) -> bool:
        return day.weekday() in self.days


class Monthly(Record):
    kind: Literal["monthly"] = "monthly"
    at: time
    day: int = Field(ge=1, le=LAST_DAY)
    """A month that is too short for it has its run on its last day."""

    def falls_on(self, day: date) -> bool:
        return day.day == min(self.day, monthrange(day.year, day.month)[1])


When: TypeAlias = Annotated[Every | At | Monthly, Field(discriminator="kind")]


class Watch(Record):
    """Holds when a run reads something else than the last run that was done."""

    test: Literal["change"] = "change"
    name: str = ""
    """A remembered value. With none, all that the run reads is watched: its values, its list and its answer."""


Alert: TypeAlias = Comparison | Watch


class LastChange(Record):
    at: AwareDatetime
    difference: str


class Schedule(Record):
    when: When
    since: AwareDatetime
    """Every run that was due up to this moment has been started."""
    sheet: str = ""
    """The file that the results are added to, if any."""
    alert: Alert | None = None
    """Tell the person when this holds. A comparison's subject is a remembered value."""
    told: str = ""
    """What the last run had to tell, so that the same is not told at every run."""
    last_change: LastChange | None = None
    """Kept in view, for a person who was away when it was told."""


def next_run(schedule: Schedule) -> datetime:
    """It is in the past if a run is due."""
    when, since = schedule.when, schedule.since.astimezone(UTC)
    if isinstance(when, Every):
        return since + timedelta(minutes=when.minutes)
    days = (since.astimezone().date() + timedelta(ahead) for ahead in count())
    # `timestamp` takes the first of a time that occurs twice, and moves one that is skipped past the gap.
    stamps = (datetime.combine(day, when.at).timestamp() for day in days if when.falls_on(day))
    return datetime.fromtimestamp(next(stamp for stamp in stamps if stamp > since.timestamp()), UTC)


def is_due(schedule: Schedule, now: datetime) -> bool:
    return next_run(schedule) <= now


def started(schedule: Schedule, now: datetime) -> Schedule:
    """After a run has been started. It stands for all that were missed, and a steady beat stays on the beat."""
    due = next_run(schedule)
    on_time = isinstance(when := schedule.when, Every) and now - due < timedelta(minutes=when.minutes) / 2
    return schedule.model_copy(update={"since": due if on_time else now})


def allowing_for_setback(schedule: Schedule, now: datetime) -> Schedule:
    """A clock that was put back must neither repeat today's run, nor hold up the next until it has caught up."""
    allowed = timedelta() if isinstance(schedule.when, Every) else LONGEST_SETBACK
    return schedule.model_copy(update={"since": now}) if schedule.since - now > allowed else schedule
