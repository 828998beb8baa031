"""The rule for missed runs and changes of the clock, with a clock that the test moves."""

import time as system_time
from datetime import datetime, time, timedelta

import pytest

from webhand.automation.schedules.schedule import (
    At,
    Every,
    Monthly,
    Schedule,
    allowing_for_setback,
    is_due,
    next_run,
    started,
)

pytestmark = pytest.mark.skipif(not hasattr(system_time, "tzset"), reason="the time zone cannot be set here")


@pytest.fixture(autouse=True)
def central_europe():
    """In 2030 its clocks go forward on 31 March at 02:00, and back on 27 October at 03:00."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        system_time.tzset()
        yield
    system_time.tzset()


def runs(when, *stretches):
    """The local times at which it runs, if it is set at the start and the computer is awake for these stretches."""
    edges = [[datetime.fromisoformat(f"2030-{edge}").astimezone() for edge in stretch] for stretch in stretches]
    schedule, ran = Schedule(when=when, since=edges[0][0]), []
    for now, end in edges:
        while now <= end:
            if is_due(schedule := allowing_for_setback(schedule, now), now):
                schedule = started(schedule, now)
                ran.append(f"{now.astimezone():%d %H:%M}")
            now += timedelta(minutes=5)
    return ran


def test_daily_and_weekly_runs_keep_to_the_clock():
    assert runs(At(at=time(9)), ("03-29 10:00", "04-01 10:00")) == ["30 09:00", "31 09:00", "01 09:00"]
    assert runs(At(at=time(18, 30), days=(0, 4)), ("06-03 19:00", "06-11 00:00")) == ["07 18:30", "10 18:30"]


def test_a_time_that_is_skipped_runs_an_hour_later_and_one_that_occurs_twice_runs_once():
    assert runs(At(at=time(2, 30)), ("03-30 12:00", "04-01 12:00")) == ["31 03:30", "01 02:30"]
    assert runs(At(at=time(2, 30)), ("10-26 12:00", "10-28 12:00")) == ["27 02:30", "28 02:30"]


@pytest.mark.parametrize(
    ("day", "since", "expected"),
    [
        (31, "2030-01-31 09:00", ["2030-02-28", "2030-03-31", "2030-04-30", "2030-05-31"]),
        (30, "2032-01-31 00:00", ["2032-02-29", "2032-03-30"]),
        (1, "2030-12-01 08:59", ["2030-12-01", "2031-01-01"]),
    ],
)
def test_a_monthly_run_keeps_its_day_and_takes_the_last_in_a_short_month(day, since, expected):
    schedule = Schedule(when=Monthly(at=time(9), day=day), since=datetime.fromisoformat(since).astimezone())
    for each in expected:
        due = next_run(schedule)
        assert f"{due.astimezone():%Y-%m-%d %H:%M}" == f"{each} 09:00"
        schedule = started(schedule, due)


def test_a_monthly_run_happens_once_whatever_the_clock_does():
    assert runs(Monthly(at=time(2, 30), day=31), ("03-30 12:00", "04-01 12:00")) == ["31 03:30"]
    assert runs(Monthly(at=time(2, 30), day=27), ("10-26 12:00", "10-28 12:00")) == ["27 02:30"]
    an_hour_back = ("06-03 08:50", "06-03 09:30"), ("06-03 08:30", "06-04 09:00")
    assert runs(Monthly(at=time(9), day=3), *an_hour_back) == ["03 09:00"]
    off_for_months = ("06-01 08:00", "06-01 08:30"), ("09-02 14:00", "09-03 10:00")
    assert runs(Monthly(at=time(9), day=3), *off_for_months) == ["02 14:00", "03 09:00"]


def test_minutes_are_real_minutes_whatever_the_clock_shows():
    assert runs(Every(minutes=60), ("10-27 01:00", "10-27 03:00")) == ["27 02:00", "27 02:00", "27 03:00"]


def test_a_late_look_at_the_clock_does_not_shift_the_beat():
    assert runs(Every(minutes=12), ("06-03 00:00", "06-03 01:00"))[-2:] == ["03 00:50", "03 01:00"]


def test_any_number_of_missed_runs_is_made_up_for_once():
    asleep_for_days = ("06-03 08:00", "06-03 08:30"), ("06-07 14:00", "06-08 09:00")
    assert runs(At(at=time(9)), *asleep_for_days) == ["07 14:00", "08 09:00"]
    assert runs(Every(minutes=600), *asleep_for_days) == ["07 14:00", "08 00:00"]


def test_a_clock_put_back_neither_repeats_a_daily_run_nor_stalls():
    an_hour_back = ("06-03 08:50", "06-03 09:30"), ("06-03 08:30", "06-04 09:00")
    assert runs(At(at=time(9)), *an_hour_back) == ["03 09:00", "04 09:00"]
    assert runs(Every(minutes=30), *an_hour_back)[:3] == ["03 09:20", "03 09:00", "03 09:30"]
    months_back = ("12-01 08:50", "12-01 09:30"), ("06-03 12:00", "06-04 09:00")
    assert runs(At(at=time(9)), *months_back) == ["01 09:00", "04 09:00"]
