"""Runs the window's jobs on a worker thread, and turns their events into observable state."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from webhand.core.i18n import tr
from webhand.core.steps import Aimed, Ending, Plan, RunEvent, RunResult, Step
from webhand.runtime.failures import without_commands
from webhand.runtime.models import Models
from webhand.runtime.requests import Request
from webhand.runtime.worker import Post, Worker
from webhand.storage.history import History
from webhand.storage.settings import change_settings, usable_settings
from webhand.ui.controllers.browsers import Browsers
from webhand.ui.controllers.model_selection import ModelSelection
from webhand.ui.controllers.observable import Notifier
from webhand.ui.controllers.run_controls import Controls
from webhand.ui.controllers.run_state import Phase, Reply, RunSummary, State

if TYPE_CHECKING:
    from webhand.browser.embedded import CommandExecutor
    from webhand.runtime.session import Session

T = TypeVar("T")
CHOOSE_A_MODEL = " " + tr("Choose a model at the bottom left of the window.")


class Runner:
    """Called on the window's thread, except where a method says otherwise."""

    def __init__(
        self, command_executor: "CommandExecutor", post: Post, model: str | None, embedder: str | None
    ) -> None:
        self.state = State()
        self.enough_recorded = threading.Event()
        self._post, self._model_choices = post, (model, embedder)
        self._controls = Controls(partial(self.tell, self.state.question))
        self.models = ModelSelection(self._controls.stop, post, model, embedder)
        self._browsers = Browsers(command_executor, self.models.models, self._controls)
        self._worker = Worker("runs", post)

    @property
    def idle(self) -> bool:
        return self.state.phase.value == "idle"

    @property
    def closed(self) -> bool:
        return not self._worker.alive and self.models.closed

    def prepare(self, browser: str = "") -> None:
        """Load what the first run needs, behind a window that is already usable. `browser` is not saved."""
        settings = usable_settings()
        self._worker.submit(self._browsers.current, lambda _: self.models.warm_up(), self.state.report)
        self.models.fetcher.recall()
        if settings.vision_model:
            self.models.look_with(settings.vision_model)
        if (choice := browser or settings.browser) != "embedded":
            self.try_browser(choice)

    def start(
        self,
        phase: Phase,
        job: "Callable[[Session], T]",
        done: Callable[[T], object],
        *,
        stepwise: bool = False,
        typed: bool = False,
        unhurried: bool = False,
    ) -> None:
        """Do the job on the worker, unless another is under way."""

        def succeeded(result: T) -> None:
            self._rest()
            with self.state.reporting():
                done(result)

        def failed(error: Exception) -> None:
            self._rest()
            self.state.report(error)

        if self.idle:
            self._controls.reset(stepwise=stepwise, typed=typed, unhurried=unhurried)
            self.state.notice.send(None)
            self.state.phase.send(phase)
            self._worker.submit(lambda: job(self._browsers.current()), succeeded, failed)

    def run(self, job: "Callable[[Session], RunSummary]", *, stepwise: bool = False) -> None:
        self.start("running", job, self.state.outcome.send, stepwise=stepwise)

    def try_browser(self, choice: str) -> None:
        """Switch browsers without saving the choice."""
        self._switch_browser(choice, self.state.browser.send)

    def use_browser(self, choice: str) -> None:
        """Switch browsers, and save the choice."""

        def switched(_: str) -> None:
            with self.state.reporting():
                change_settings(browser=choice)
            self.state.browser.send(choice)

        self._switch_browser(choice, switched)

    def pause(self) -> None:
        self._controls.pause()

    def go_on(self, *, stepwise: bool = False) -> None:
        if self.state.phase.value == "paused":
            self.state.phase.send("running")
            self._controls.go_on(stepwise=stepwise)

    def answer(self, choice: Reply) -> None:
        self.state.question.send(None)
        self._controls.reply(choice)

    def stop(self) -> None:
        """End the job. Cleaning up after it may wait on a hung page too, so this may be called again."""
        if self.state.phase.value == "recording":
            self.enough_recorded.set()
        elif not self.idle:
            self.state.phase.send("stopping")
            self._controls.halt()
            self._browsers.interrupt()

    def close(self) -> None:
        """Begin to shut down. Keep the event loop running until `closed`."""
        self.stop()
        self.models.close()
        self._worker.submit(self._browsers.close, lambda _: None, self.state.report)
        self._worker.close()

    def tell(self, notifier: Notifier[T], news: T) -> None:
        """On the worker: change what the window shows."""
        self._post(partial(notifier.send, news))

    def enter(self, phase: Phase) -> None:
        """On the worker: move on to another phase, unless Stop has been pressed."""
        self._post(lambda: None if self.state.phase.value == "stopping" else self.state.phase.send(phase))

    def perform(
        self, session: "Session", request: Request, before_action: Callable[[], None] = lambda: None
    ) -> RunSummary:
        """On the worker: show each step as it happens, and hold wherever the person pauses."""

        def watch(event: RunEvent) -> None:
            self._show(event)
            if isinstance(event, Aimed):
                self._hold()
                before_action()

        self.tell(self.state.outcome, None)
        self.tell(self.state.plan, None)
        earlier_files = session.downloads()
        result = session.run(request, watch)
        if result.bad_setup:
            self._show(result.steps[-1])
        files = tuple(file for file in session.downloads() if file not in earlier_files)
        return RunSummary(result, sum(step.seconds for step in result.steps), files=files)

    @contextmanager
    def extra_browser(self) -> "Iterator[Session]":
        """On any thread: a signed-out browser with no window, of the kind in use, that Stop also ends."""
        from webhand.runtime.session import NewBrowser, open_session

        with (
            closing(Models(self._controls.stop, *self._model_choices)) as models,
            open_session(NewBrowser(self.state.browser.value), models, self._controls) as session,
        ):
            yield session

    def perform_unseen(self, session: "Session", request: Request) -> RunResult:
        """In an extra browser: show no steps, but hold wherever the person pauses."""
        return session.run(request, lambda event: self._hold() if isinstance(event, Aimed) else None)

    def keep(self, title: str, outcome: RunSummary, automation: Path | None = None) -> None:
        """On the worker: add a run to the history. A failure to write it is only reported."""
        started = datetime.fromtimestamp(time.time() - outcome.seconds)
        try:
            History().add(title, outcome.result, started, automation, outcome.remembered)
        except Exception as error:
            self._post(partial(self.state.report, error))
        self.tell(self.state.history_grew, None)

    def _hold(self) -> None:
        def show() -> None:
            if self._controls.is_holding and self.state.phase.value == "running":  # or the person has carried on
                self.state.phase.send("paused")

        self._controls.hold(partial(self._post, show))

    def _switch_browser(self, choice: str, done: Callable[[str], None]) -> None:
        self.start("preparing", lambda _: self._browsers.switch(choice), lambda _: done(choice))

    def _show(self, event: RunEvent) -> None:
        if isinstance(event, Plan):
            self.tell(self.state.plan, event)
        elif isinstance(event, Step):
            self.tell(self.state.events, replace(event, message=without_commands(event.message, CHOOSE_A_MODEL)))
        elif not isinstance(event, Ending):
            self.tell(self.state.events, event)

    def _rest(self) -> None:
        self._controls.reset()
        self.state.question.send(None)
        self.state.phase.send("idle")
        self.models.warm_up()  # Stop also ends the wait for a model.
