"""What the person says and does while the agent works."""

import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

from webhand.core.errors import StoppedError, WithdrawnError
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.values import Values
from webhand.policy.passwords import lift_secrets
from webhand.ui.controllers.observable import Notifier, Observed
from webhand.ui.controllers.run_state import Phase
from webhand.ui.controllers.runner import Runner

YOUR_TURN = tr("The page is yours. When you hand it back, I will carry on from wherever you leave it.")
CORRECTED = tr("Left undone, because you said something more.")
TAKEN_OVER = tr("Left undone, because you took over.")


class Steering:
    """Called on the window's thread, except where a method says otherwise."""

    def __init__(self, runner: Runner) -> None:
        self.said: Observed[tuple[str, ...]] = Observed(())
        """The objective of the run on show, then each correction. Empty if that run is not the agent's."""
        self.listening = Observed(False)
        self.handing_over = Observed(False)
        self.unheard: Notifier[str] = Notifier()
        """Corrections that came too late for the run."""
        self._runner = runner
        self._corrections: SimpleQueue[str] = SimpleQueue()
        self._page_wanted = threading.Event()
        runner.state.phase.listen(self._follow_phase)
        runner.state.heading.listen(lambda _: self.said.send(()))

    def correct(self, words: str) -> None:
        self._corrections.put(words)
        self.said.send((*self.said.value, _shown(words)))

    def take_over(self) -> None:
        self._page_wanted.set()
        self.handing_over.send(True)
        self._runner.go_on()

    def corrections(self) -> list[str]:
        """From any thread: what was said since this was last called."""
        heard = []
        with suppress(Empty):
            while True:
                heard.append(self._corrections.get_nowait())
        return heard

    def begin(self, objective: str) -> None:
        """On the worker: the agent has started, so what is typed from now on is a correction."""
        self._runner.tell(self.said, (_shown(objective),))
        self._runner.tell(self.listening, True)

    def check(self, person: Person) -> None:
        """On the worker, before an action: withdraw it if the person has stepped in since it was decided."""
        if self._page_wanted.is_set():
            if not person.take_over(YOUR_TURN):
                raise StoppedError
            self._page_wanted.clear()
            self._runner.tell(self.handing_over, False)
            raise WithdrawnError(TAKEN_OVER)
        if not self._corrections.empty():
            raise WithdrawnError(CORRECTED)

    def _follow_phase(self, phase: Phase) -> None:
        if phase == "running" and not self.listening.value:
            self.said.send(())
        elif phase == "idle":
            self._page_wanted.clear()
            self.handing_over.send(False)
            self.listening.send(False)
            if late := self.corrections():
                self.unheard.send(" ".join(late))


def _shown(words: str) -> str:
    return lift_secrets(words, Values())
