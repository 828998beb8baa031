"""Durations, moments and schedules, in words."""

from datetime import datetime

from PySide6.QtCore import QDateTime, QLocale

from webhand.automation.schedules.schedule import EVERY_DAY, LAST_DAY, Every, Monthly, When
from webhand.core.i18n import tr


def seconds_words(seconds: float) -> str:
    return tr("{seconds} s", seconds=f"{seconds:.1f}")


def moment_words(moment: datetime) -> str:
    return QLocale().toString(QDateTime.fromSecsSinceEpoch(round(moment.timestamp())), "ddd d MMM, HH:mm")


def runs_when(when: When) -> str:
    if isinstance(when, Every):
        hours, minutes = divmod(when.minutes, 60)
        if minutes:
            return tr("Runs every minute") if when.minutes == 1 else tr("Runs every %n minute(s)", "", when.minutes)
        return tr("Runs every hour") if hours == 1 else tr("Runs every %n hour(s)", "", hours)
    if isinstance(when, Monthly):
        if when.day == LAST_DAY:
            return tr("Runs on the last day of every month at {time}", time=f"{when.at:%H:%M}")
        return tr("Runs on day {day} of every month at {time}", day=when.day, time=f"{when.at:%H:%M}")
    if set(when.days) == set(EVERY_DAY):
        return tr("Runs every day at {time}", time=f"{when.at:%H:%M}")
    days = ", ".join(QLocale().dayName(day + 1) for day in when.days)
    return tr("Runs every {days} at {time}", days=days, time=f"{when.at:%H:%M}")
