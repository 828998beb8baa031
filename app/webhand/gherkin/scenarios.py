"""Performing a scenario, and keeping what was done as an automation."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest

from webhand.automation.format import Act, Automation, Check, Condition, SavedStep, references
from webhand.automation.from_run import is_worth_keeping, without_passwords
from webhand.automation.group_report import Verdict
from webhand.automation.healing.healer import GRACE, POLL
from webhand.automation.wording import condition_words
from webhand.core.actions import Action, Type
from webhand.core.errors import SetupError, StepError
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.steps import RunEvent, Step
from webhand.core.values import Secret, Values, Variable
from webhand.gherkin.features import Feature, Line, Scenario
from webhand.gherkin.then_steps import Outcomes
from webhand.gherkin.when_steps import instructions_for
from webhand.runtime.requests import CompositeRequest, ReplayRequest, StepsRequest
from webhand.runtime.results import Watcher
from webhand.runtime.session import Session


class ScenarioRun:
    def __init__(self, scenario: Scenario, start: str, session: Session, values: Values) -> None:
        self._scenario = scenario
        self._start = start
        self._session = session
        self._values = values
        self._stepper = session.new_stepper()
        self._outcomes = Outcomes(session.page, session.language, session.embedder, values)
        self._done: list[SavedStep] = []
        self._shown_before: set[str] = set()

    def events(self) -> Iterator[RunEvent]:
        self._session.visit(self._start)
        lines, failed = self._scenario.lines, False
        for line, following in zip_longest(lines, lines[1:]):
            judged = following is not None and following.is_outcome
            for event in self._check(line) if line.is_outcome else self._act(line, judged=judged):
                failed |= isinstance(event, Step) and not event.success and not event.incidental
                yield event
            if failed:
                return

    def automation(self) -> Automation:
        """The scenario's actions and checks, once `events` has run to its end."""
        used = {found.variable for found in references(self._done) if isinstance(found, Variable)}
        variables = {name: text for name, text in self._values.variables.items() if name in used}
        name = self._values.mask(self._scenario.name)
        return Automation(name=name, start=self._start, variables={**variables}, steps=tuple(self._done))

    def _act(self, line: Line, *, judged: bool) -> Iterator[RunEvent]:
        """If a Then follows, it decides whether the page was right to refuse a form."""
        if instructions := instructions_for(line, self._start, opening=not self._done, model=self._session.language):
            self._shown_before = set(self._outcomes.lines_shown())
            for event in self._session.events(StepsRequest(instructions, self._values)):
                if (
                    judged
                    and isinstance(event, Step)
                    and event.outcome in (Outcome.REFUSED, Outcome.UNKNOWN)
                    and event.action
                ):
                    event = replace(event, outcome=Outcome.WORKED, message=tr("The page refused it."), changes=())
                if isinstance(event, Step) and event.action and is_worth_keeping(event):
                    self._done.append(Act(action=self._without_password(event.action), confirmation=event.confirmation))
                yield event

    def _without_password(self, action: Action) -> Action:
        """A `{name}` that is typed as a password is a secret too."""
        if not isinstance(action, Type):
            return action
        [kept] = without_passwords([action], self._values)
        for found in references([kept]):
            if isinstance(found, Secret):
                self._values.variables.pop(found.secret, None)  # so that later lines mean the secret too
        return kept

    def _awaited_conditions(self, line: Line) -> list[Condition]:
        """Retry for a moment, since what a Then describes may appear late."""
        deadline = time.monotonic() + GRACE
        while time.monotonic() < deadline:
            with suppress(StepError):
                return self._outcomes.conditions(line, self._shown_before)
            self._session.page.stop.sleep(POLL)
        return self._outcomes.conditions(line, self._shown_before)

    def _check(self, line: Line) -> Iterator[RunEvent]:
        for name, password in self._values.spelled_out.items():
            line = replace(line, text=line.text.replace(f'"{password}"', f'"{{{name}}}"'))
        words, since = self._values.mask(f"{line.keyword} {line.text}"), time.monotonic()
        self._session.page.settle()
        try:
            conditions = self._awaited_conditions(line)
        except StepError as error:
            failure = Step(words, error.outcome, seconds=time.monotonic() - since, message=str(error))
            yield self._stepper.finish(failure, self._values)
            return
        checks = tuple(Check(condition=each, words=f"{words} [{condition_words(each)}]") for each in conditions)
        self._done += checks
        yield from self._session.events(ReplayRequest(Automation(name=words, steps=checks), self._values))


def perform_feature(
    feature: Feature,
    start: str,
    new_values: Callable[[], Values],
    new_session: Callable[[], Session],
    watch: Watcher,
) -> Iterator[tuple[Verdict, Automation]]:
    """Each scenario has a fresh browser, signed in to nothing, as its test will."""
    for scenario in feature.scenarios:
        with new_session() as session:
            scenario_run = ScenarioRun(scenario, start, session, new_values())
            result = session.run(CompositeRequest(scenario_run.events), watch)
        if result.bad_setup:
            raise SetupError(result.steps[-1].message)
        automation = scenario_run.automation()
        yield Verdict(automation.name, result), automation
        if result.status == "stopped":
            return
