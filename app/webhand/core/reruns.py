"""When a for-each does again what an earlier run has done."""

from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

Again: TypeAlias = Literal["next_run", "next_day", "never"]
"""When the items of a pass that reached its end may be done again. A pass that was cut short is always resumed."""


class Rerun(NamedTuple):
    """It holds for every for-each of a run, including those in plans and in called automations."""

    since: datetime | None = None
    """To start over: what was done before this moment does not count."""
    is_scheduled: bool = False
    """A new day starts afresh, even if the last pass left records undone."""


AS_USUAL = Rerun()
