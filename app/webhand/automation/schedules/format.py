"""What a schedule is. Its file is these types written as JSON: see docs/schedules.md."""

from datetime import time
from typing import Annotated, Literal, TypeAlias

from pydantic import AwareDatetime, Field

from webhand.automation.format import Comparison
from webhand.core.record import Record

MOST_MINUTES = 7 * 24 * 60
EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)


class Every(Record):
    kind: Literal["every"] = "every"
    minutes: int = Field(ge=1, le=MOST_MINUTES)


class At(Record):
    """A time on this computer's clock."""

    kind: Literal["at"] = "at"
    at: time
    days: tuple[Annotated[int, Field(ge=0, le=6)], ...] = Field(default=EVERY_DAY, min_length=1)
    """Monday is 0."""


When: TypeAlias = Annotated[Every | At, Field(discriminator="kind")]


class Schedule(Record):
    when: When
    since: AwareDatetime
    """Every run that was due up to this moment has been started."""
    sheet: str = ""
    """The file that the results are added to, if any."""
    alert: Comparison | None = None
    """Tell the person when this holds. Its subject is a remembered value."""
    told: str = ""
    """What the last run had to tell, so that the same is not told at every run."""
