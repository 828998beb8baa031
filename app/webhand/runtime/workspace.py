"""Everything that the window can ask for, wired together."""

from webhand.runtime.background import Background
from webhand.runtime.collecting.desk import Desk
from webhand.runtime.replays import Replays
from webhand.runtime.rows.runs import RowRuns
from webhand.runtime.runner import Runner
from webhand.runtime.schedules.scheduler import Schedules
from webhand.runtime.shelf import Shelf
from webhand.runtime.typed_runs import TypedRuns


class Workspace:
    def __init__(self, runner: Runner, background: Background) -> None:
        self.runner = runner
        self.state = runner.state
        self.shelf = Shelf(runner.state)
        self.typed_runs = TypedRuns(runner, self.shelf.add)
        self.replays = Replays(runner, self.shelf)
        self.collecting = Desk(runner, self.shelf.add)
        self.schedules = Schedules(runner, self.replays, background)
        self.rows = RowRuns(runner, self.replays, self.shelf)
