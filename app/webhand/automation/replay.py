"""An automation carried out again. No model is loaded unless a step has to be healed."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import assert_never

from selenium.common.exceptions import WebDriverException

from webhand.automation.approval import approved_risks, mandate_of
from webhand.automation.comparisons import read_list
from webhand.automation.conditions import Conditions
from webhand.automation.format import (
    Act,
    Automation,
    Check,
    Collect,
    OnlyIf,
    PageList,
    Pause,
    Remember,
    Repeat,
    SavedStep,
)
from webhand.automation.healing.healer import PATIENCE, Healer
from webhand.automation.healing.similarity import Meaning
from webhand.automation.page_lists import Item, list_remains, listed_items
from webhand.automation.record_finder import RecordFinder
from webhand.automation.repairs import Repair, rewritten
from webhand.automation.step_tree import StepPath, step_at, step_target, walk
from webhand.automation.targeting import Aim
from webhand.automation.variables import check_values
from webhand.automation.wording import step_words
from webhand.browser.errors import why_failed
from webhand.core.actions import Action, Choose, target_of
from webhand.core.errors import NeedsApprovalError, StepError, outcome_of
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.models import Embedder, LanguageModel
from webhand.core.observations import Element
from webhand.core.outcomes import Confirmation, Outcome
from webhand.core.risks import Risk
from webhand.core.steps import Reasoning, Started, Step, StepEvent, changes_in
from webhand.core.targets import Target
from webhand.core.values import Values, holds_secret
from webhand.executor.start_page import open_start_page
from webhand.executor.stepper import Stepper
from webhand.extraction.collector import Collector
from webhand.policy.redaction import RedactingEmbedder, RedactingModel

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
        approved: Collection[Risk] | None = None,
    ) -> None:
        """`approved` is for an automation that was derived from the one that the person approved."""
        self._approved = approved_risks(automation) if approved is None else approved
        self._automation = automation
        self._stepper = stepper
        self._page = stepper.page
        self._person = person
        self._saved = dict(walk(automation.steps))
        targets = [target for step in self._saved.values() if (target := step_target(step))]
        meaning = Meaning(RedactingEmbedder(embedder, self._mask), RedactingModel(model, self._mask))
        healer = Healer(self._page, stepper.executor, meaning, targets, patience)
        self._records = RecordFinder(self._page, person, automation)
        self._aim = Aim(self._page, healer, self._records, strict=strict, patience=patience)
        self._values = Values()
        self._succeeded = self._failed = False
        self._told = 0
        self.position: StepPath = ()
        """The step that is running or, after a failure, the one that failed."""
        self.error: Exception | None = None
        """Why that step could not be tried."""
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
        self._values, self._page.secrets = values, values.masker
        check_values(self._automation, values, first)
        address = self._automation.start or self._page.address()
        self._stepper.mandate = mandate_of(self._automation, values, address, self._approved)
        if first is None and self._automation.start:
            open_start_page(self._stepper.executor, self._automation.start, values)
        steps: list[Step] = []
        try:
            for event in self._steps(self._automation.steps, (), first or ()):
                if isinstance(event, Step):
                    self._keep_replacements(event)
                    self._failed |= not event.success and not event.incidental
                    steps.append(event)
                    event = replace(event, message=self._with_repairs(event.message))
                yield event
        finally:
            self._stepper.clear_outline()
        self._succeeded = not self._failed and all(each.outcome is not Outcome.UNKNOWN for each in changes_in(steps))

    def _mask(self, text: str) -> str:
        return self._values.mask(text)

    def _steps(self, steps: Sequence[SavedStep], parent: StepPath, first: StepPath) -> Iterator[StepEvent]:
        skipped = first[0] if first else 0
        for index, step in enumerate(steps[skipped:], skipped):
            if step.enabled and not self._failed:
                yield from self._step(step, (*parent, index), first[1:] if index == skipped else ())

    def _step(self, step: SavedStep, path: StepPath, first: StepPath) -> Iterator[StepEvent]:
        self.position = path
        words, since, reasoning = step_words(step), time.monotonic(), Reasoning()
        yield Started(self._values.mask(words))
        inner: Iterable[StepEvent] = ()
        try:
            if isinstance(step, Act):
                self._records.move_to(path, self._values)
                action, located = self._aimed(step.action, reasoning)
                yield from self._stepper.perform(
                    words,
                    action,
                    self._values,
                    since=since,
                    reasoning=reasoning,
                    located=located,
                    keep_outline=True,
                    expected=step.confirmation or self._left_to_check(path),
                )
                return
            self._stepper.clear_outline()
            if isinstance(step, Collect):
                yield from Collector(self._stepper, step.collection, self._values).as_step(words, since, reasoning)
                return
            success, message, inner = self._without_acting(step, path, first, reasoning)
            outcome = Outcome.WORKED if success else Outcome.FAILED
        except NeedsApprovalError:
            raise
        except (StepError, WebDriverException) as error:
            outcome, message, self.error = outcome_of(error), why_failed(error), error
        self._stepper.clear_outline()
        done = Step(words, outcome, seconds=time.monotonic() - since, message=message, reasoning=reasoning)
        yield self._stepper.finish(done, self._values)
        yield from inner

    def _without_acting(
        self, step: Remember | Check | OnlyIf | Repeat | Pause, path: StepPath, first: StepPath, reasoning: Reasoning
    ) -> tuple[bool, str, Iterable[StepEvent]]:
        """Whether the step worked, what came of it, and the events of the steps inside it, which are yet to run."""
        self._page.settle()
        conditions = Conditions(self._page, self._aim, self._values)
        match step:
            case Remember():
                return True, self._remember(step, reasoning), ()
            case Check(condition=condition):
                return *conditions.check(condition, reasoning), ()
            case OnlyIf(condition=condition, steps=steps):
                if first or conditions.test(condition, reasoning)[0]:
                    return True, tr("Yes."), self._steps(steps, path, first)
                return True, tr("No, so its steps are skipped."), ()
            case Repeat():
                items = self._items(step)
                return (True, tr("%n item(s).", "", len(items)), self._repeat(step, items, path, first))
            case Pause(request=request):
                taken = self._person.take_over(request)
                return taken, "" if taken else tr("This step needs you. Run it in the window, and continue there."), ()
            case _:
                assert_never(step)

    def _keep_replacements(self, done: Step) -> None:
        used = target_of(done.action) if done.action and done.success else None
        if used and used.replacements and (saved := step_target(step_at(self._automation, self.position))):
            self._aim.keep_replacements(saved, used)

    def _left_to_check(self, path: StepPath) -> Confirmation | None:
        following = self._saved.get((*path[:-1], path[-1] + 1))
        return Confirmation(checked=True) if isinstance(following, Check) and following.enabled else None

    def _with_repairs(self, message: str) -> str:
        untold, self._told = self.repairs[self._told :], len(self.repairs)
        return " ".join([*(tr("Healed: {words}", words=repair.words) for repair in untold), message]).strip()

    def _aimed(self, action: Action, reasoning: Reasoning) -> tuple[Action, Element | None]:
        """The action, aimed at what its targets are now, and the element that it acts on."""
        chosen = (
            self._values.resolve(action.value) if isinstance(action, Choose) and not holds_secret(action.value) else ""
        )
        saved = {name: part for name, part in action if isinstance(part, Target)}
        aimed = {name: self._aim.target(target, reasoning, chosen) for name, target in saved.items()}
        live = rewritten(action, self._aim.repairs).model_copy(update={name: aimed[name][0] for name in aimed})
        return live, aimed["target"][1] if "target" in aimed else None

    def _remember(self, step: Remember, reasoning: Reasoning) -> str:
        text = self._values.variables[step.name] = self._aim.text(step.target, reasoning)
        if step.result:
            self.results.setdefault(step.name, []).append(self._values.mask(text))
        return tr('{name} is "{text}".', name=step.name, text=text[:200])

    def _items(self, step: Repeat) -> Sequence[Item | str]:
        source = step.items
        if not isinstance(source, PageList):
            return read_list(self._values.resolve(source))
        texts = [text for text, _ in self._aim.wait_for(lambda: listed_items(self._page, source), EMPTY_LIST_PATIENCE)]
        if not texts and not list_remains(self._page, source):
            raise StepError(
                tr(
                    "{label} is no longer on the page. Point at one of its items again.",
                    label=source.label or tr("The list"),
                )
            )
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
