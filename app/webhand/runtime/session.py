"""One browser and its models. Every face runs its requests through `Session.run`."""

import copy
import time
from collections.abc import Collection, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self, assert_never, overload

from selenium.common.exceptions import WebDriverException
from selenium.webdriver.remote.webdriver import WebDriver

from webhand.agent.briefing import Briefing, Roles
from webhand.agent.loop import Agent
from webhand.agent.visual_grounding import VisualGrounder
from webhand.automation.format import Automation, PlanStep
from webhand.automation.replay import Replay
from webhand.automation.steps.context import PlanResult
from webhand.browser.launcher import interrupt, is_headless, open_driver, saved_files
from webhand.browser.page import Page
from webhand.core.errors import WebhandError
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.models import Embedder, LanguageModel
from webhand.core.outcomes import Outcome
from webhand.core.reruns import Rerun
from webhand.core.risks import Risk
from webhand.core.steps import Ending, RunEvent, RunResult, Step, StepEvent
from webhand.core.values import Values
from webhand.executor import Executor
from webhand.executor.open_dialogs import tie_up
from webhand.executor.start_page import open_start_page
from webhand.executor.stepper import Stepper
from webhand.extraction.answering.passage_reader import read_answer
from webhand.grounding.grounder import Grounder
from webhand.grounding.retriever import Retriever
from webhand.instructions.code_mode.writer import CodeWriter
from webhand.instructions.follower import Follower
from webhand.instructions.understanding.interpreter import Interpreter
from webhand.instructions.understanding.page_commands import page_command
from webhand.policy.mandate import Mandate
from webhand.policy.passwords import lift_secrets
from webhand.policy.payments import PaymentJudge
from webhand.policy.redaction import RedactingEmbedder, RedactingModel, redacted_events
from webhand.runtime.models import Models
from webhand.runtime.requests import (
    CompositeRequest,
    ObjectiveRequest,
    PageCommandRequest,
    QuestionRequest,
    ReplayRequest,
    Request,
    StepsRequest,
)
from webhand.runtime.results import ReplayResult, Watcher, conclude
from webhand.runtime.saved_plans import follow_saved_plan
from webhand.runtime.user_data import downloads_folder, new_screenshots_folder, profiles_folder
from webhand.storage.tips import Tips, usable_tips
from webhand.text.instructions import plain


@dataclass(frozen=True, slots=True)
class NewBrowser:
    """A browser that the session starts, and quits when it is closed."""

    choice: str = "embedded"
    headless: bool = True
    signed_in: bool = False
    """Use the kept profile. Otherwise the profile is temporary."""
    downloads: Path | None = None

    def open(self) -> WebDriver:
        profile, downloads = profiles_folder() if self.signed_in else None, self.downloads or downloads_folder()
        return open_driver(self.choice, headless=self.headless, profile=profile, downloads=downloads)


@dataclass(frozen=True, slots=True)
class Overrides:
    """What a script supplies in place of the built-in parts."""

    language: LanguageModel | None = None
    embedder: Embedder | None = None
    retriever: Retriever | None = None
    attempts: int = 3


def open_session(
    browser: NewBrowser | WebDriver, models: Models, person: Person, overrides: Overrides | None = None
) -> "Session":
    """The models, and a driver that is passed in, stay the caller's to close."""
    driver = browser.open() if isinstance(browser, NewBrowser) else browser
    owns_browser = driver is not browser
    try:
        return Session(Page(driver, models.stop), models, person, overrides or Overrides(), owns_browser=owns_browser)
    except BaseException:
        if owns_browser:
            driver.quit()
        raise


class Session:
    def __init__(self, page: Page, models: Models, person: Person, overrides: Overrides, *, owns_browser: bool) -> None:
        self.page, self.models = page, models
        self._overrides, self._owns_browser = overrides, owns_browser
        self._notices: dict[str, None] = {}
        self._attend(person)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._owns_browser:
            self.page.driver.quit()

    @overload
    def run(self, request: ReplayRequest, watch: Watcher = ...) -> ReplayResult: ...
    @overload
    def run(self, request: Request, watch: Watcher = ...) -> RunResult: ...
    def run(self, request: Request, watch: Watcher = lambda _: None) -> RunResult:
        """Carry out the request to its end, with each event passed to `watch`. A failure is in the result."""
        with self.models.in_use:
            if isinstance(request, ReplayRequest):
                replay = self._replay_for(request)
                return ReplayResult.of(
                    self._conclude(request, replay.run(request.values, request.first, request.remaining), watch), replay
                )
            return self._conclude(request, self.events(request), watch)

    def events(self, request: Request) -> Iterator[RunEvent]:
        """The request as a part of a `CompositeRequest`. Nothing happens between one event and the next."""
        match request:
            case StepsRequest():
                yield from self._follow(request)
            case ObjectiveRequest():
                yield from self._pursue(request)
            case ReplayRequest():
                yield from self._replay_for(request).run(request.values, request.first, request.remaining)
            case QuestionRequest():
                yield from self._answer(request)
            case PageCommandRequest():
                yield from self._command(request)
            case CompositeRequest():
                yield from request.events()
            case _:
                assert_never(request)

    @property
    def language(self) -> LanguageModel:
        """The language model, shown none of the run's secrets."""
        return self._redacting(self._overrides.language or self.models.language)

    @property
    def embedder(self) -> Embedder:
        return RedactingEmbedder(self._overrides.embedder or self.models.embedder, self._mask)

    def new_stepper(self, mandate: Mandate | None = None, *, screenshots: bool = True) -> Stepper:
        """With no mandate, no risky action counts as asked for."""
        folder = new_screenshots_folder() if screenshots else None
        stepper = Stepper(self.page, self.executor, folder, mandate or Mandate())
        stepper.outlines = screenshots or not is_headless(self.page.driver)  # Otherwise nobody could see them.
        return stepper

    def new_replay(
        self,
        automation: Automation,
        stepper: Stepper,
        *,
        strict: bool = False,
        approved: Collection[Risk] | None = None,
    ) -> Replay:
        def run_plan(step: PlanStep, stepper: Stepper, values: Values) -> Generator[StepEvent, None, PlanResult]:
            return follow_saved_plan(self._agent(stepper, Roles.played_by(self.language)), step, values)

        parts = stepper, self.embedder, self.language, self.person
        return Replay(automation, *parts, strict=strict, approved=approved, run_plan=run_plan)

    def asking(self, person: Person) -> Self:
        """The same browser and models, with questions put to another person."""
        other = copy.copy(self)
        other._attend(person)
        return other

    def visit(self, address: str, values: Values | None = None) -> None:
        open_start_page(self.executor, address, values)

    def address(self) -> str:
        """The open page's address. Empty if the browser cannot say, or after Stop."""
        with suppress(WebDriverException, WebhandError):
            self.models.stop.check()
            return self.page.driver.current_url
        return ""

    def downloads(self) -> list[Path]:
        with suppress(WebDriverException, WebhandError):
            self.models.stop.check()
            return saved_files(self.page.driver)
        return []

    def interrupt(self) -> None:
        """From any thread: cut short a wait on the browser."""
        interrupt(self.page.driver)

    def _attend(self, person: Person) -> None:
        self.person = person
        judge = PaymentJudge(lambda: self.language, lambda: self.models.language.loaded)
        self.executor = Executor(
            self.page, person, model=lambda: self.language, judge=judge, attempts=self._overrides.attempts
        )

    def _conclude(self, request: Request, events: Iterable[RunEvent], watch: Watcher) -> RunResult:
        last_look = () if request.leave_dialog_open else tie_up(self.new_stepper(screenshots=False))
        self._notices.clear()
        result = conclude(events, watch, last_look)
        return replace(result, model=self.models.loaded_name, notices=tuple(self._notices))

    def _follow(self, request: StepsRequest) -> Iterator[StepEvent]:
        address, code_mode = request.start or self.address(), request.code_mode
        mandate = Mandate.of(request.steps, request.values, address, spelled_out=code_mode is None)
        stepper, retriever = self._begin(request, mandate), self._retriever()
        writer = None if code_mode is None else CodeWriter(self.language, retriever, *code_mode)
        follower = Follower(
            stepper,
            self.language,
            self.embedder,
            self.person,
            retriever=retriever,
            writer=writer,
            visual_grounder=self._visual_grounder(),
        )
        yield from follower.follow(request.steps, request.values)

    def _pursue(self, request: ObjectiveRequest) -> Iterator[RunEvent]:
        briefing, mandate = brief(request, request.start or self.address())
        roles = request.roles.wrapped(self._redacting) if request.roles else Roles.played_by(self.language)
        agent = self._agent(self._begin(request, mandate), roles)
        yield from redacted_events(agent.pursue(briefing, request.values), request.values.mask)

    def _agent(self, stepper: Stepper, roles: Roles) -> Agent:
        retriever, visual_grounder = self._retriever(), self._visual_grounder()
        return Agent(stepper, roles, self.embedder, self.person, retriever=retriever, visual_grounder=visual_grounder)

    def _replay_for(self, request: ReplayRequest) -> Replay:
        stepper = self.new_stepper(screenshots=request.screenshots)
        stepper.awaits_pictures = False
        stepper.access = "rehearse" if request.rehearse else "write"
        stepper.rerun = Rerun(datetime.now(UTC) if request.start_over else None, request.is_scheduled)
        replay = self.new_replay(request.automation, stepper, strict=request.strict)
        replay.folder = request.folder
        return replay

    def _answer(self, request: QuestionRequest) -> Iterator[RunEvent]:
        self.page.secrets = request.values.masker
        step, answer = read_answer(request.text, self.page, self.language, self.embedder)
        yield step
        yield Ending("done" if step.success else "failed", answer)

    def _command(self, request: PageCommandRequest) -> Iterator[StepEvent]:
        text, values, since = request.text, request.values, time.monotonic()
        mandate = Mandate.of([text], values, self.address(), spelled_out=True)
        stepper = self.new_stepper(mandate, screenshots=request.screenshots)
        said = text.replace("_", " ") if text.isupper() else text  # SCROLL_DOWN is "scroll down"
        if action := page_command(plain(said), self.page.observe().tabs):
            yield from stepper.perform(text, action, values, since=since)
        else:
            message = tr(
                "Navigation Control can scroll, wait, go back and switch tabs. "
                "Send anything else to the Navigation Engine."
            )
            yield stepper.finish(Step(text, Outcome.FAILED, message=message), values)

    def _begin(self, request: StepsRequest | ObjectiveRequest, mandate: Mandate) -> Stepper:
        self.page.secrets = request.values.masker
        if request.start:
            self.visit(request.start, request.values)
            mandate.land_at(self.address())
        return self.new_stepper(mandate, screenshots=request.screenshots)

    def _retriever(self) -> Retriever:
        return self._overrides.retriever or Retriever(self.embedder)

    def _visual_grounder(self) -> VisualGrounder | None:
        if self.models.vision is None:
            return None
        self._note_use(self.models.vision)
        interpreter = Interpreter(Grounder(self._retriever(), self.language), self.language)
        return VisualGrounder(self.page, self.models.vision, interpreter)

    def _redacting(self, model: LanguageModel) -> LanguageModel:
        def mask(text: str) -> str:
            self._note_use(model)  # Whatever a model is sent passes through here.
            return self._mask(text)

        return RedactingModel(model, mask)

    def _note_use(self, model: Any) -> None:
        if getattr(model, "remote", False):  # A script's own model has no such attribute.
            self._notices[model.notice] = None

    def _mask(self, text: str) -> str:
        return self.page.secrets.mask(text)


def brief(request: ObjectiveRequest, address: str) -> tuple[Briefing, Mandate]:
    """What the agent is told, with passwords turned into secrets, and what the gate will count as asked for.

    The mandate grows with the person's corrections, and with nothing that the agent makes up.
    """
    values = request.values

    def corrections() -> list[str]:
        said = [lift_secrets(words, values) for words in request.corrections()]
        for words in said:
            mandate.hear(words)
        return said

    objective = lift_secrets(request.text, values)
    mandate = Mandate.of([objective], values, address, spelled_out=False)
    tips = usable_tips() if request.use_tips else Tips()
    return Briefing(objective, request.max_steps, request.earlier, tips.for_address, corrections), mandate
