"""An automation carried out again. No model is loaded unless a step has to be healed."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import assert_never

from selenium.common.exceptions import WebDriverException

from webhand.automation.aiming import Aim
from webhand.automation.comparing import UnreadableError, holds
from webhand.automation.format import (
    Act,
    Automation,
    Check,
    Condition,
    OnlyIf,
    PageList,
    Pause,
    Presence,
    Remember,
    Repeat,
    SavedStep,
)
from webhand.automation.healing.healer import PATIENCE, Healer
from webhand.automation.healing.meaning import Meaning
from webhand.automation.page_lists import Item, list_remains, listed_items
from webhand.automation.page_text import visible_text
from webhand.automation.readings import read_list
from webhand.automation.repairs import Repair, rewritten
from webhand.automation.tree import StepPath, step_target, walk
from webhand.automation.variables import check_values
from webhand.automation.wording import step_words
from webhand.core.actions import Action, Choose, GoTo
from webhand.core.control import Person
from webhand.core.errors import NeedsApprovalError, SetupError, StepError
from webhand.core.models import Embedder, LanguageModel
from webhand.core.steps import Reasoning, Started, Step, StepEvent
from webhand.core.targets import Target
from webhand.core.values import Value, Values, holds_secret
from webhand.engine.stepper import Stepper

EMPTY_LIST_PATIENCE = 3.0


class Replay:
    """One run of an automation."""

    def __init__(
        self,
        automation: Automation,
        stepper: Stepper,
        embedder: Embedder,
        model: LanguageModel,
        person: Person,
        *,
        strict: bool = False,
        patience: float = PATIENCE,
    ) -> None:
        self._automation = automation
        self._stepper = stepper
        self._page = stepper.page
        self._person = person
        targets = [target for _, step in walk(automation.steps) if (target := step_target(step))]
        healer = Healer(self._page, stepper.hands, Meaning(embedder, model), targets, patience)
        self._aim = Aim(self._page, healer, strict=strict, patience=patience)
        self._values = Values()
        self._succeeded = self._failed = False
        self._told = 0
        self.position: StepPath = ()
        """The step that is running or, after a failure, the one that failed."""
        self.results: dict[str, list[str]] = {}

    @property
    def repairs(self) -> list[Repair]:
        return list(self._aim.repairs.values())

    @property
    def repaired(self) -> Automation | None:
        """The automation to keep in place of the old one. Only a run that succeeded proves its repairs."""
        return rewritten(self._automation, self._aim.repairs) if self._succeeded and self.repairs else None

    def run(self, values: Values, first: StepPath | None = None) -> Iterator[StepEvent]:
        """Open the start address and do every step, or carry on from `first` on the page that is open."""
        self._values = values
        check_values(self._automation, values, first)
        if first is None and self._automation.start:
            self._open_start()
        for event in self._steps(self._automation.steps, (), first or ()):
            self._failed |= isinstance(event, Step) and not event.success and not event.incidental
            yield event
        self._succeeded = not self._failed

    def _open_start(self) -> None:
        try:
            *_, arrival = self._stepper.hands.perform(GoTo(value=self._automation.start), Values())
        except StepError as error:
            raise SetupError(str(error)) from error
        if not arrival.success:
            raise SetupError(arrival.message)

    def _steps(self, steps: Sequence[SavedStep], parent: StepPath, first: StepPath) -> Iterator[StepEvent]:
        skipped = first[0] if first else 0
        for index, step in enumerate(steps[skipped:], skipped):
            if step.enabled and not self._failed:
                yield from self._step(step, (*parent, index), first[1:] if index == skipped else ())

    def _step(self, step: SavedStep, path: StepPath, first: StepPath) -> Iterator[StepEvent]:
        self.position = path
        words, since, reasoning = step_words(step), time.monotonic(), Reasoning()

        def finished(success: bool, message: str) -> Step:
            done = Step(
                words,
                success,
                seconds=time.monotonic() - since,
                message=self._with_repairs(message),
                reasoning=reasoning,
            )
            return self._stepper.finish(done, self._values)

        yield Started(self._values.mask(words))
        try:
            match step:
                case Act(action=saved):
                    action = self._aimed(saved, reasoning)
                    for event in self._stepper.perform(words, action, self._values, since=since, reasoning=reasoning):
                        yield (
                            replace(event, message=self._with_repairs(event.message))
                            if isinstance(event, Step)
                            else event
                        )
                case Remember():
                    yield finished(True, self._remember(step, reasoning))
                case Check(condition=condition):
                    yield finished(*self._check(condition, reasoning))
                case OnlyIf(condition=condition, steps=steps):
                    self._page.settle()
                    wanted = bool(first) or self._test(condition, reasoning)[0]
                    yield finished(True, "Yes." if wanted else "No, so its steps are skipped.")
                    yield from self._steps(steps if wanted else (), path, first)
                case Repeat():
                    items = self._items(step)
                    yield finished(True, f"{len(items)} item{'' if len(items) == 1 else 's'}.")
                    yield from self._repeat(step, items, path, first)
                case Pause(request=request):
                    taken = self._person.take_over(request)
                    yield finished(
                        taken, "" if taken else "This step needs you. Run it in the window, and continue there."
                    )
                case _:
                    assert_never(step)
        except NeedsApprovalError:
            raise
        except StepError as error:
            yield finished(False, str(error))
        except WebDriverException:
            yield finished(False, "The page could not be read. Reload it, and run again from this step.")

    def _with_repairs(self, message: str) -> str:
        untold, self._told = self.repairs[self._told :], len(self.repairs)
        return " ".join([*(f"Healed: {repair.words}" for repair in untold), message]).strip()

    def _aimed(self, action: Action, reasoning: Reasoning) -> Action:
        """The action, aimed at what its targets are now."""
        chosen = (
            self._values.resolve(action.value) if isinstance(action, Choose) and not holds_secret(action.value) else ""
        )
        saved = {name: part for name, part in action if isinstance(part, Target)}
        live = {name: self._aim.target(target, reasoning, chosen) for name, target in saved.items()}
        return rewritten(action, self._aim.repairs).model_copy(update=live)

    def _remember(self, step: Remember, reasoning: Reasoning) -> str:
        self._page.settle()
        text = self._values.variables[step.name] = self._aim.text(step.target, reasoning)
        if step.result:
            self.results.setdefault(step.name, []).append(self._values.mask(text))
        return f'{step.name} is "{text[:200]}".'

    def _check(self, condition: Condition, reasoning: Reasoning) -> tuple[bool, str]:
        """A page is given time to come right, and text such as "Loading" is not yet a failure."""

        def passes() -> bool:
            try:
                return self._test(condition, reasoning)[0]
            except UnreadableError:
                return False

        self._page.settle()
        on_the_page = isinstance(condition, Presence) or not isinstance(condition.subject, Value)
        if on_the_page and self._aim.wait_for(passes):
            return True, ""
        passed, seen = self._test(condition, reasoning)
        return passed, "" if passed else f"The check failed: {seen}."

    def _test(self, condition: Condition, reasoning: Reasoning) -> tuple[bool, str]:
        """Whether it holds now, and what was seen."""
        if isinstance(condition, Presence):
            there = self._is_there(condition.subject)
            return there == condition.there, "it is there" if there else "it is not there"
        subject = condition.subject
        text = self._values.resolve(subject) if isinstance(subject, Value) else self._aim.text(subject, reasoning)
        return holds(condition, text, self._values.resolve(condition.value)), f'it is "{text[:200]}"'

    def _is_there(self, subject: Target | Value) -> bool:
        if isinstance(subject, Target):
            return self._aim.is_there(subject)
        return bool(visible_text(self._page, self._values.resolve(subject)))

    def _items(self, step: Repeat) -> Sequence[Item | str]:
        source = step.items
        if not isinstance(source, PageList):
            return read_list(self._values.resolve(source))
        self._page.settle()
        texts = [text for text, _ in self._aim.wait_for(lambda: listed_items(self._page, source), EMPTY_LIST_PATIENCE)]
        if not texts and not list_remains(self._page, source):
            raise StepError(f"{source.label or 'The list'} is no longer on the page. Point at one of its items again.")
        return [Item(self._page, source, texts, index) for index in range(len(texts))]

    def _repeat(
        self, step: Repeat, items: Sequence[Item | str], path: StepPath, first: StepPath
    ) -> Iterator[StepEvent]:
        outer = self._aim.item
        for number, item in enumerate(items):
            self._values.variables[step.name] = item if isinstance(item, str) else item.text
            self._aim.item = outer if isinstance(item, str) else item
            yield from self._steps(step.steps, path, () if number else first)
        self._aim.item = outer
