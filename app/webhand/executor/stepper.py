"""One action as one visible step: outline, perform, photograph."""

import copy
import time
import uuid
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from selenium.common.exceptions import WebDriverException

from webhand.browser.page import Page
from webhand.core.actions import Action, target_of
from webhand.core.errors import NeedsApprovalError, StepError, StoppedError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.outcomes import Confirmation, Outcome
from webhand.core.pictures import when_written, write_later
from webhand.core.reruns import AS_USUAL
from webhand.core.steps import Aimed, Reasoning, Started, Step, StepEvent
from webhand.core.values import Values
from webhand.executor import Effect, Executor
from webhand.executor.navigation import with_refusal
from webhand.executor.read_only import Access
from webhand.policy.mandate import Mandate
from webhand.policy.redaction import redacted_action, without_secrets


class Stepper:
    def __init__(
        self, page: Page, executor: Executor, screenshots: Path | None, mandate: Mandate | None = None
    ) -> None:
        self.mandate = mandate
        """What the person asked of this run. See `Gate.mandate`."""
        self.access: Access = "write"
        """What its actions may send."""
        self.rerun = AS_USUAL
        self.awaits_pictures = True
        """If not, whoever reads a step's screenshot during the run must ask `when_written`."""
        self.outlines = True
        """Whether to draw a box around each target."""
        self.page = page
        self.executor = executor
        self._screenshots = screenshots

    def perform(
        self,
        instruction: str,
        action: Action,
        values: Values,
        *,
        since: float,
        reasoning: Reasoning | None = None,
        located: Element | None = None,
        keep_outline: bool = False,
        access: Access | None = None,
        expected: Confirmation | None = None,
        sets_value: bool = False,
        answer_follows: bool = False,
    ) -> Generator[StepEvent, None, bool]:
        """Yield `Aimed`, a step for each obstacle cleared, and the step itself, and return whether it worked.

        Time spent paused between events is not counted. Two things spare a trip to the browser: `located`, the
        action's target if the caller has just found it, and `keep_outline`, for a caller that will `clear_outline`.
        An action that is meant to set a value fails if nothing changes. A warning about unsaved work is put to the
        person, unless an `answer_follows` in the next step.
        """
        code = action.code()
        self._outline(action, located)
        step = Step(
            instruction,
            Outcome.FAILED,
            code,
            time.monotonic() - since,
            action=action,
            reasoning=reasoning or Reasoning(),
        )
        try:
            shown, only_looks = redacted_action(action, values.mask), access in ("look", "browse")
            yield Aimed(values.mask(instruction), shown, values.mask(code), only_looks=only_looks)
            since, worked = time.monotonic(), False
            for effect in self.executor.perform(action, values, self.mandate, access or self.access, expected):
                if sets_value and effect.outcome is Outcome.NO_CHANGE:
                    message = tr("Nothing on the page changed, so the value is not set. Do this step by hand.")
                    effect = replace(effect, outcome=Outcome.FAILED, message=message)
                yield self.finish(_completed(step, effect, time.monotonic() - since), values)
                since, worked = time.monotonic(), effect.success
            if effect.is_warned and not answer_follows:
                worked = yield from self.answer_warning(values, access)
        except StepError as error:
            yield self.finish(
                replace(
                    step, outcome=error.outcome, message=str(error), seconds=step.seconds + time.monotonic() - since
                ),
                values,
            )
            if isinstance(error, NeedsApprovalError):
                raise
            return False
        finally:
            if not keep_outline:
                self.clear_outline()
        return worked

    def answer_warning(self, values: Values, access: Access | None = None) -> Generator[StepEvent, None, bool]:
        """As a step of its own. Returns whether the page was left."""
        words, since = tr("Answer the warning about unsaved work"), time.monotonic()
        yield Started(words)
        *_, effect = self.executor.answer_warning(values, self.mandate, access or self.access)
        yield self.finish(_completed(Step(words, Outcome.FAILED), effect, time.monotonic() - since), values)
        return effect.success

    def without_screenshots(self) -> "Stepper":
        other = copy.copy(self)
        other._screenshots = None
        return other

    def clear_outline(self) -> None:
        """Never raises: it also runs while a stopped run is being closed."""
        with suppress(WebDriverException, StepError, StoppedError):
            self.page.outline(())

    def finish(self, step: Step, values: Values) -> Step:
        """The step with a screenshot, and with no secret in its text."""
        if step.outcome in (Outcome.FAILED, Outcome.TARGET_MISSING, Outcome.REFUSED):
            step = replace(step, message=with_refusal(self.page, step.message))
        step = without_secrets(step, values.mask)
        self.page.last_error = "" if step.success else step.message
        self.page.secrets = values.masker
        action = step.action and redacted_action(step.action, values.mask)
        return replace(step, action=action, screenshot=self._photograph())

    def _outline(self, action: Action, located: Element | None) -> None:
        # A target that is not there yet is for the executor to wait for, and to report.
        with suppress(WebDriverException, StepError):
            target = target_of(action)
            element = located or (self.page.locate(target) if target else None)
            if target and element:
                self.page.note_located(target, element)
            self.page.outline([element] if element and self.outlines else ())

    def _photograph(self) -> Path | None:
        if self._screenshots is None:
            return None
        path = self._screenshots / f"{uuid.uuid4().hex}.png"
        try:
            if (encode := self.page.capture()) is None:
                return None
            path.parent.mkdir(parents=True, exist_ok=True)
        except (WebDriverException, StepError, StoppedError, OSError):
            return None  # An open dialog, Stop or a full disk costs the picture, not the step.
        write_later(path, encode)
        return when_written(path) if self.awaits_pictures else path


def _completed(step: Step, effect: Effect, seconds: float) -> Step:
    if effect.incidental:
        step = Step(effect.action.words(), effect.outcome, incidental=True)
    step.reasoning.exchanges += effect.exchanges
    return replace(
        step,
        outcome=effect.outcome,
        changes=effect.changes,
        confirmation=effect.confirmation,
        code=effect.code or step.code,
        message=effect.message,
        action=effect.action,
        seconds=step.seconds + seconds,
    )
