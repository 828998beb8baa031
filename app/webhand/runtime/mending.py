"""What the person can do next, when a replay has stopped at a step."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from webhand.automation.library import Entry
from webhand.automation.signing_in import SignedOutError
from webhand.automation.tree import StepPath, step_at, step_target
from webhand.core.errors import GoneError, SetupError
from webhand.core.labels import translatable
from webhand.core.targets import Target
from webhand.runtime import showing
from webhand.runtime.runner import Runner
from webhand.runtime.shelf import Shelf
from webhand.runtime.state import Notice, Offer

if TYPE_CHECKING:
    from webhand.runtime.replays import Saved


@dataclass(frozen=True, slots=True)
class Mending:
    runner: Runner
    shelf: Shelf
    saved: "Saved"
    step: StepPath
    run_from: Callable[["Saved", StepPath | None], None]
    """With the values of the run that stopped."""

    def offers(self, error: Exception | None) -> tuple[Offer, ...]:
        again = Offer(translatable("Run it again"), lambda: self._run(self.saved, None))
        show = Offer(translatable("Change this step"), self._show_step)
        if isinstance(error, SignedOutError):
            return (again,)
        if isinstance(error, GoneError) and step_target(step_at(self.saved.automation, self.step)):
            return Offer(translatable("Point at the right place"), self._point), show, again
        return show, again

    def _show_step(self) -> None:
        self._open(self.saved)
        self.shelf.step_wanted.send(self.step)

    def _point(self) -> None:
        self._show_step()
        showing.point_at_element(self.runner, None, self._retarget)

    def _retarget(self, target: Target) -> None:
        self.shelf.editor.retarget(self.step, target)
        mended = self.saved._replace(automation=self.shelf.editor.automation)
        # Inside a repeat, carrying on would do the earlier items a second time.
        onward = Offer(translatable("Carry on from this step"), lambda: self._run(mended, self.step))
        text = f"That step now uses “{target.description.label}”."
        self.runner.state.notice.send(Notice(text, onward if len(self.step) == 1 else None))

    def _run(self, saved: "Saved", first: StepPath | None) -> None:
        self._open(saved)
        self.run_from(saved, first)

    def _open(self, saved: "Saved") -> None:
        """After an edit, the step's place may be another step's."""
        if not self.shelf.holds(entry := Entry(*saved)):
            raise SetupError(f"“{entry.name}” has changed since that run. Click it at the left, and run it afresh.")
        self.shelf.open(entry)
