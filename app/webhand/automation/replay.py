"""An automation carried out again. No model is loaded unless a step has to be healed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from selenium.common.exceptions import WebDriverException

from webhand.automation.approval import approved_risks, mandate_of, show_found
from webhand.automation.calls import called_automations
from webhand.automation.format import Act, Automation, Check, PageFact, RunAutomation, SavedStep, references
from webhand.automation.healing.healer import PATIENCE, Healer
from webhand.automation.healing.similarity import Meaning
from webhand.automation.queries import Queries
from webhand.automation.record_finder import RecordFinder
from webhand.automation.repairs import Repair, rewritten
from webhand.automation.stages import types_password
from webhand.automation.step_tree import StepPath, splice, step_at, step_target, walk
from webhand.automation.steps.context import Context, Events, Remaining, RunPlan
from webhand.automation.steps.handlers import APP_HANDLERS, PORTABLE_HANDLERS
from webhand.automation.steps.signing_in import SignIn
from webhand.automation.targeting import Aim
from webhand.automation.variables import check_values, made_names
from webhand.automation.wording import step_words
from webhand.browser.errors import why_failed
from webhand.core.actions import Action, AnswerDialog, Choose, WaitForText, target_of
from webhand.core.errors import NeedsApprovalError, StepError, outcome_of
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.models import Embedder, LanguageModel
from webhand.core.observations import Element
from webhand.core.outcomes import Confirmation, Outcome
from webhand.core.risks import Risk
from webhand.core.steps import Reasoning, Started, Step, StepEvent, changes_in
from webhand.core.targets import Target
from webhand.core.values import Values, Variable, holds_secret
from webhand.executor.start_page import open_start_page
from webhand.executor.stepper import Stepper
from webhand.policy.redaction import RedactingEmbedder, RedactingModel

HANDLERS = PORTABLE_HANDLERS | APP_HANDLERS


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
        run_plan: RunPlan | None = None,
    ) -> None:
        """`approved` is for an automation that was derived from the one that the person approved."""
        self._approved = approved_risks(automation) if approved is None else approved
        self.automation = automation
        self.stepper = stepper
        self._page = stepper.page
        self.person = person
        self._saved = dict(walk(automation.steps))
        targets = [target for step in self._saved.values() if (target := step_target(step))]
        self.embedder: Embedder = RedactingEmbedder(embedder, self._mask)
        self.model: LanguageModel = RedactingModel(model, self._mask)
        self.run_plan = run_plan
        self._strict, self._patience = strict, patience
        self._called: dict[str, Automation] = {}
        self._read_by_caller: set[str] = set()
        """Variables whose text a calling automation took from a page."""
        self._healer = healer = Healer(
            self._page, stepper.executor, Meaning(self.embedder, self.model), targets, patience
        )
        self._records = RecordFinder(self._page, person, automation)
        queries = Queries(self._page, stepper.executor, lambda value: self.values.resolve(value))
        self.aim = Aim(self._page, healer, self._records, queries, strict=strict, patience=patience)
        self.values = Values()
        self._succeeded = False
        self.halted = False
        """No further step runs. A failure sets it, and a step that can go on after one clears it."""
        self.always_signs_in = False
        self.may_sign_in_again = True
        self.folder: Path | None = None
        """Where the automations that it runs are sought before the library."""
        self._told = 0
        self._failed_checks: list[Step] = []
        """Those after which the run carried on."""
        self.position: StepPath = ()
        """The step that is running or, after a failure, the one that failed."""
        self.error: Exception | None = None
        """Why that step could not be tried."""
        self.results: dict[str, list[str]] = {}
        self.memos: dict[StepPath, dict[str, Any]] = {}
        self.branches: dict[StepPath, bool] = {}
        self.files_read: dict[tuple[StepPath, Path, str], str] = {}
        self.remaining: Remaining = {}

    @property
    def repairs(self) -> list[Repair]:
        return list(self.aim.repairs.values())

    @property
    def repaired(self) -> Automation | None:
        """The automation to keep in place of the old one. Only a run that succeeded proves its repairs."""
        if not (self._succeeded and (self.repairs or self.memos)):
            return None
        steps = self.automation.steps
        for path, memo in self.memos.items():
            steps = splice(steps, path, 1, self._saved[path].model_copy(update={"memo": memo}))
        return rewritten(self.automation.model_copy(update={"steps": steps}), self.aim.repairs)

    def run(
        self, values: Values, first: StepPath | None = None, remaining: Remaining | None = None
    ) -> Iterator[StepEvent]:
        """Open the start address and do every step, or carry on from `first` on the page that is open.

        With what was `remaining` of an earlier run, the repeats around `first` leave out the rounds that it did.
        """
        self.remaining = dict(remaining or {})
        self.values, self._page.secrets = values, values.masker
        check_values(self.automation, values, first)
        self._called = called_automations(self.automation, self.folder)
        given = Values({name: text for name, text in values.variables.items() if name not in self._read_by_caller})
        address = self.automation.start or self._page.address()
        self.stepper.mandate = mandate_of(self.automation, given, address, self._approved)
        if first is None and self.automation.start:
            open_start_page(self.stepper.executor, self.automation.start, values)
        steps: list[Step] = []
        events = self.run_steps(self.automation.steps, (), first) if first else SignIn(self).around_the_rest()
        try:
            for event in chain(events, self._fail_for_checks()):
                if isinstance(event, Step):
                    event = self._with_tested_refusal(event)
                    self._keep_replacements(event)
                    if not event.incidental:  # A plan may recover from a failed action, so its last report counts.
                        self.halted = not event.success and not self._carries_on(event)
                    steps.append(event)
                    event = replace(event, message=self._with_repairs(event.message))
                yield event
        finally:
            self.stepper.clear_outline()
        self._succeeded = not self.halted and all(each.outcome is not Outcome.UNKNOWN for each in changes_in(steps))

    def run_steps(self, steps: Sequence[SavedStep], parent: StepPath, first: StepPath = ()) -> Events:
        skipped = first[0] if first else 0
        for index, step in enumerate(steps[skipped:], skipped):
            if step.enabled and not self.halted:
                yield from self._step(step, (*parent, index), first[1:] if index == skipped else ())
        return not self.halted

    def called(self, name: str) -> Automation:
        return self._called[name]

    def call(self, step: RunAutomation, values: Values) -> Events:
        """The other automation acts under its own approval. Its repairs last for this run."""
        other = Replay(
            self.called(step.automation),
            self.stepper,
            self.embedder,
            self.model,
            self.person,
            strict=self._strict,
            patience=self._patience,
            run_plan=self.run_plan,
        )
        read = {Variable(variable=name) for name in [*made_names(self.automation), *self._read_by_caller]}
        other._read_by_caller = {given.name for given in step.inputs if read.intersection(references(given))}
        other.results, other.folder, mandate = self.results, self.folder, self.stepper.mandate
        try:
            yield from other.run(values)
        finally:
            self.stepper.mandate, self.error = mandate, other.error
        self.halted |= other.halted  # A rehearsal halts with no failure.
        return not self.halted

    def _mask(self, text: str) -> str:
        return self.values.mask(text)

    def _step(self, step: SavedStep, path: StepPath, first: StepPath) -> Iterator[StepEvent]:
        self.position = path
        self._page.stop.check()
        self._records.move_to(path, self.values)
        self._healer.expects_password = types_password(self.automation.steps[path[0] :])
        context = Context(self, path, first, step_words(step))
        yield Started(self.values.mask(context.words))
        try:
            if _needs_the_page(step):
                self.stepper.executor.leave_shown_file()
            if isinstance(step, Act):
                yield from self._act(step, context)
            else:
                self.stepper.clear_outline()
                yield from HANDLERS[type(step)](step, context)
        except NeedsApprovalError:
            raise
        except (StepError, WebDriverException) as error:
            self.position, self.error = path, error
            yield context.finish(why_failed(error), outcome_of(error))

    def _act(self, step: Act, context: Context) -> Iterator[StepEvent]:
        action, located = self._aimed(step.action, context.reasoning)
        if _is_imported(step) and self.stepper.mandate:
            show_found(self.stepper.mandate, action, self.values)
        following = self._following(context.path)
        yield from self.stepper.perform(
            context.words,
            action,
            self.values,
            since=context.since,
            reasoning=context.reasoning,
            located=located,
            keep_outline=True,
            expected=step.confirmation or (Confirmation(checked=True) if isinstance(following, Check) else None),
            answer_follows=isinstance(following, Act) and isinstance(following.action, AnswerDialog),
        )

    def _with_tested_refusal(self, done: Step) -> Step:
        """An imported test may try a wrong password on purpose, so the check that follows decides."""
        if (
            done.outcome is Outcome.REFUSED
            and _is_imported(self._saved[self.position])
            and isinstance(self._following(self.position), Check)
        ):
            message = tr("{refusal} The next check decides whether that is right.", refusal=done.message)
            return replace(done, outcome=Outcome.WORKED, message=message)
        return done

    def _carries_on(self, failed: Step) -> bool:
        step = self._saved.get(self.position)
        if carries_on := isinstance(step, Check) and step.carry_on and self.error is None:
            self._failed_checks.append(failed)
        return carries_on

    def _fail_for_checks(self) -> Iterator[StepEvent]:
        if self._failed_checks and not self.halted:
            first, self.position = self._failed_checks[0], ()
            message = tr(
                "%n check(s) failed on the way. The first: {check}. {message}",
                "",
                len(self._failed_checks),
                check=first.instruction,
                message=first.message,
            )
            yield Step(tr("Count the checks that failed"), Outcome.FAILED, message=message)

    def _keep_replacements(self, done: Step) -> None:
        used = target_of(done.action) if done.action and done.success else None
        if used and used.replacements and (saved := step_target(step_at(self.automation, self.position))):
            self.aim.keep_replacements(saved, used)

    def _following(self, path: StepPath) -> SavedStep | None:
        following = self._saved.get((*path[:-1], path[-1] + 1))
        return following if following and following.enabled else None

    def _with_repairs(self, message: str) -> str:
        untold, self._told = self.repairs[self._told :], len(self.repairs)
        return " ".join([*(tr("Healed: {words}", words=repair.words) for repair in untold), message]).strip()

    def _aimed(self, action: Action, reasoning: Reasoning) -> tuple[Action, Element | None]:
        """The action, aimed at what its targets are now, and the element that it acts on."""
        chosen = (
            self.values.resolve(action.value) if isinstance(action, Choose) and not holds_secret(action.value) else ""
        )
        saved = {name: part for name, part in action if isinstance(part, Target)}
        aimed = {name: self.aim.target(target, reasoning, chosen) for name, target in saved.items()}
        live = rewritten(action, self.aim.repairs).model_copy(update={name: aimed[name][0] for name in aimed})
        return live, aimed["target"][1] if "target" in aimed else None


def _is_imported(step: SavedStep) -> bool:
    return bool(isinstance(step, Act) and (target := step_target(step)) and target.query)


def _needs_the_page(step: SavedStep) -> bool:
    """Any other step may be about a PDF that is on show: to close it, say, or to check its address."""
    if isinstance(step, Act):
        return target_of(step.action) is not None or isinstance(step.action, WaitForText)
    return not (isinstance(step, Check) and isinstance(step.condition.subject, PageFact))
