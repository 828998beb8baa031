"""An automation's first steps, which sign in, done only when the site asks: at the start, and after a time-out."""

import copy
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple, TypeVar

from selenium.common.exceptions import WebDriverException

from webhand.automation.format import Act, Pause, SavedStep, references
from webhand.automation.from_run import is_password
from webhand.automation.healing.healer import GRACE
from webhand.automation.sign_in import is_sign_in_page, offers_sign_in
from webhand.automation.stages import says_it_submits, sign_in_steps, types_password
from webhand.automation.step_tree import step_target
from webhand.automation.steps.context import Events, Run
from webhand.core.actions import Click, Type
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.steps import Step, StepEvent, changes_in
from webhand.core.targets import Target
from webhand.core.values import Variable
from webhand.executor.start_page import open_start_page

T = TypeVar("T")


class _Checkpoint(NamedTuple):
    """A step from which the run can be done again, since nothing has been sent or collected after it."""

    first: int
    address: str
    """Empty for the page that signing in leads to."""
    results: dict[str, list[str]]
    variables: dict[str, str]


class SignIn:
    def __init__(self, run: Run) -> None:
        self._run, self._page, self._steps = run, run.stepper.page, run.automation.steps
        length = sign_in_steps(self._steps)
        is_tested = any(target.query for step in self._steps[:length] if (target := step_target(step)))
        self.length = length if length < len(self._steps) and not is_tested else 0
        """How many steps sign in. None do if that is all that the automation is for, or if an imported test does it."""

    def around_the_rest(self) -> Events:
        """Every step of the automation, from its start page."""
        run, index = self._run, self.length
        if not index:
            return (yield from run.run_steps(self._steps, ()))
        if not (yield from self._if_asked()):
            return False
        checkpoint: _Checkpoint | None = self._checkpoint(index, "")
        while index < len(self._steps):
            done: list[Step] = []
            if (yield from noting(self._one(index), done)):
                index += 1
                checkpoint = self._after(index, done, checkpoint)
                continue
            may_go_back = checkpoint and not any(map(_left_a_mark, done)) and self.is_lost(done[-1])
            if not (checkpoint and may_go_back and (yield from self.again(done[-1]))):
                return False
            if checkpoint.address:
                open_start_page(run.stepper.executor, checkpoint.address, run.values)
            run.results.clear()
            run.results.update(checkpoint.results)
            run.values.variables.update(checkpoint.variables)
            index, checkpoint = checkpoint.first, None  # A second failure at this point is not a time-out.
        return True

    def is_lost(self, failure: Step) -> bool:
        """Whether the step may have failed because the site has signed us out."""
        if failure.outcome is Outcome.SIGNED_OUT or failure.success:
            return not failure.success
        leading = self._steps[: next((i for i, step in enumerate(self._steps) if types_password([step])), 0)]
        links = [step_target(step) for step in leading if isinstance(step, Act) and isinstance(step.action, Click)]
        return bool(self.length) and (any(map(self._shows, links[-1:])) or self._site_asks())

    def again(self, failure: Step) -> Events:
        """Returns whether it has signed in anew. If the site did not ask after all, the failure stands."""
        run, done = self._run, list[Step]()
        if not (self.length and run.automation.start and run.may_sign_in_again):
            return False
        position, run.halted = run.position, False
        open_start_page(run.stepper.executor, run.automation.start, run.values)
        if not (yield from noting(self._if_asked(), done)):
            return False
        if any(step.action and types_password([Act(action=step.action)]) for step in done):
            return True
        run.position = position
        yield failure
        return False

    def _if_asked(self) -> Events:
        has_typed, code_field = False, None
        for index, step in enumerate(self._steps[: self.length]):
            target = step.code_field if isinstance(step, Pause) else _acted_on(step)
            if target and step.enabled and (isinstance(step, Pause) or not has_typed) and not self._asks_for(target):
                words = tr("The site asks for no code.") if has_typed else tr("Already signed in.")
                yield self._run.stepper.finish(Step(tr("Sign in"), Outcome.WORKED, message=words), self._run.values)
                break
            code_field = target if isinstance(step, Pause) else code_field
            if not (yield from self._with_code(index, code_field) if code_field else self._one(index)):
                return False
            has_typed = has_typed or types_password([step])
        if has_typed and self._is_still_offered():
            self._run.may_sign_in_again = False
        return True

    def _is_still_offered(self) -> bool:
        """A sign-in takes its form away, and the link to it. If they stay, the steps may have stored a record."""
        first = self._steps[: self.length]
        leading = takewhile(lambda step: not (isinstance(step, Act) and isinstance(step.action, Type)), first)
        link = [target for step in leading if (target := _acted_on(step))][-1:]
        with suppress(WebDriverException, StepError):
            return any(map(self._shows, [*link, *filter(is_password, map(_acted_on, first))]))
        return False

    def _with_code(self, index: int, field: Target) -> Events:
        """Sending the code looks like any form's write. It changes nothing, and has worked once its field is gone."""
        stepper = self._run.stepper
        access, stepper.access = stepper.access, "write"
        try:
            for event in self._one(index):
                if (
                    isinstance(event, Step)
                    and _may_have_passed(event)
                    and not (self._shows(field) or self._site_asks())
                ):
                    event = replace(event, changes=(), outcome=Outcome.WORKED, message="")
                yield event
        finally:
            stepper.access = access
        return not self._run.halted

    def _asks_for(self, target: Target) -> bool:
        """Waits for the page to show this step's target, or that of the first step after signing in."""
        following = _acted_on(self._steps[self.length])
        is_code = not any(step_target(step) == target for step in self._steps[: self.length])

        def look() -> str:
            if self._shows(target) or (not is_code and self._site_asks()):
                return "asks"
            return "lets in" if self._shows(following) else ""

        if self._is_for_someone_else() and not is_code:
            return True
        self._page.settle()
        seen = self._run.aim.wait_for(look) if following else self._run.aim.wait_for(look, GRACE)
        return seen == "asks"

    def _is_for_someone_else(self) -> bool:
        """Whoever is signed in now is presumably the person that it was recorded for."""
        run, used = self._run, references(self._steps[: self.length])
        usual = {
            each.variable: run.automation.variables.get(each.variable) for each in used if isinstance(each, Variable)
        }
        return run.always_signs_in or any(text and text != run.values.variables[name] for name, text in usual.items())

    def _after(self, index: int, done: list[Step], checkpoint: _Checkpoint | None) -> _Checkpoint | None:
        """While a form stands, what was entered in it is on no page that could be loaded again."""
        if not any(map(_left_a_mark, done)):
            return checkpoint
        last = done[-1]
        is_finished = last.confirmation is not None and last.confirmation.form != "kept" and bool(changes_in(done))
        return self._checkpoint(index, self._page.address()) if is_finished else None

    def _checkpoint(self, index: int, address: str) -> _Checkpoint:
        return _Checkpoint(index, address, copy.deepcopy(self._run.results), dict(self._run.values.variables))

    def _one(self, index: int) -> Events:
        return self._run.run_steps(self._steps[: index + 1], (), (index,))

    def _shows(self, target: Target | None) -> bool:
        element = self._page.locate(target) if target else None
        return element is not None and element.visibility != "hidden"

    def _site_asks(self) -> bool:
        with suppress(WebDriverException, StepError):
            elements = self._page.observe().elements
            return is_sign_in_page(elements) or offers_sign_in(elements)
        return False


def noting(events: Generator[StepEvent, None, T], done: list[Step]) -> Generator[StepEvent, None, T]:
    """The events as they are, with each finished step added to `done`."""
    try:
        while True:
            if isinstance(event := next(events), Step):
                done.append(event)
            yield event
    except StopIteration as end:
        result: T = end.value
        return result
    finally:
        events.close()


def _acted_on(step: SavedStep) -> Target | None:
    return step_target(step) if isinstance(step, Act) else None


def _may_have_passed(step: Step) -> bool:
    return bool(step.changes) and step.outcome in (Outcome.WORKED, Outcome.UNKNOWN)


def _left_a_mark(step: Step) -> bool:
    """Whether doing it again could do something twice."""
    if step.changes:
        return any(change.outcome is not Outcome.REFUSED for change in step.changes)
    return step.table is not None or (step.success and step.action is not None and says_it_submits(step.action))
