"""When a schedule is next due. It is worked out from the clock each time, so sleep and a changed clock need no care."""

from datetime import UTC, datetime, timedelta
from itertools import count

from webhand.automation.schedules.format import At, Every, Schedule

LONGEST_SETBACK = timedelta(days=1)


def next_run(schedule: Schedule) -> datetime:
    """It is in the past if a run is due."""
    when, since = schedule.when, schedule.since.astimezone(UTC)
    if isinstance(when, Every):
        return since + timedelta(minutes=when.minutes)
    days = (since.astimezone().date() + timedelta(ahead) for ahead in count())
    # `timestamp` takes the first of a time that occurs twice, and moves one that is skipped past the gap.
    stamps = (datetime.combine(day, when.at).timestamp() for day in days if day.weekday() in when.days)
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
    allowed = LONGEST_SETBACK if isinstance(schedule.when, At) else timedelta()
    return schedule.model_copy(update={"since": now}) if schedule.since - now > allowed else schedule
