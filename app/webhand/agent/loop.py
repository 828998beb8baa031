"""The agent's loop: plan, carry out each call, plan again if one fails, and end with what the evidence shows."""

from collections.abc import Iterator, Sequence

from selenium.common.exceptions import WebDriverException

from webhand.agent.actor import (
    AbsentError,
    Actor,
    CorrectedError,
    Doing,
    StepFailedError,
    StepLimitError,
)
from webhand.agent.briefing import Briefing, Roles
from webhand.agent.control_planner import ControlPlanner, gives_steps
from webhand.agent.interpreter import Interpreter
from webhand.agent.memo import Memo
from webhand.agent.page_brief import brief_of
from webhand.agent.plan import ON_CONTROLS, Call, parse, walk
from webhand.agent.plan_repairs import left_out
from webhand.agent.planner import Planner
from webhand.agent.procedures.controls import ask_about
from webhand.agent.procedures.finding import NoRecordError
from webhand.agent.procedures.reading_back import shows
from webhand.agent.second_plans import Failure, second_plan
from webhand.agent.variables import with_variables
from webhand.browser.errors import why_failed
from webhand.core.errors import AmbiguousStepError, NeedsApprovalError, StepError, WithdrawnError, outcome_of
from webhand.core.i18n import tr
from webhand.core.interaction import Person
from webhand.core.models import Embedder
from webhand.core.outcomes import Outcome
from webhand.core.steps import Ending, FollowedPlan, Plan, PlanItem, RunEvent, Started
from webhand.core.values import Values
from webhand.executor.stepper import Stepper
from webhand.grounding.retriever import Retriever
from webhand.instructions.follower import Follower, Sight, checked
from webhand.instructions.understanding.clauses import sentences
from webhand.instructions.understanding.literal import is_literal
from webhand.policy.passwords import lift_secrets
from webhand.storage.site_maps import Example, change_map, load_map
from webhand.text.words import terms

STATIC = ("show", "search", "create", "change", "fill", "line", "comment", "do", "step", *ON_CONTROLS)
"""Calls that do the same each time, so that their actions can stand for them."""


class Agent:
    def __init__(
        self,
        stepper: Stepper,
        roles: Roles,
        embedder: Embedder,
        person: Person,
        *,
        retriever: Retriever | None = None,
        visual_grounder: Sight | None = None,
    ) -> None:
        self.stepper, self.roles, self.embedder, self.person = stepper, roles, embedder, person
        self.visual_grounder = visual_grounder
        self.follower = Follower(
            stepper, roles.grounder, embedder, person, retriever=retriever, visual_grounder=visual_grounder
        )

    def pursue(self, briefing: Briefing, values: Values) -> Iterator[RunEvent]:
        """Steps and plans as they happen, and last of all an `Ending`."""
        checked([request := lift_secrets(briefing.objective, values)], values)
        actor = Actor(self.stepper, self.roles, self.embedder, self.person, briefing, values)
        yield from _Pursuit(actor, self.follower, request).run()


class _Pursuit:
    def __init__(self, actor: Actor, follower: Follower, request: str) -> None:
        self._actor, self._request = actor, request
        self._planner: Planner | None = None
        self._control_planner: ControlPlanner | None = None
        self._interpreter = Interpreter(actor, follower)
        self._brief = ""
        self._unused: list[str] = []
        """The request's figures, codes and quotations that the plan leaves out."""
        self._done: list[Call] = []
        self._waiting: list[Call] = []
        self._first_failure: Exception | None = None

    def run(self) -> Iterator[RunEvent]:
        try:
            yield Started(self._request)
            self._waiting = self._saved_plan() or self._plan(self._request)
            while self._waiting:
                yield self._progress()
                yield from self._turn()
        except (StepError, WebDriverException) as error:
            yield from self._end_with(error)
            return
        yield self._progress()
        self._keep_as_example()
        answers = self._interpreter.answers
        answer, source = "; ".join(one.text for one in answers) or None, answers[-1].source if answers else None
        yield Ending("done", answer, source, self._followed())

    def _turn(self) -> Doing[None]:
        actor, (call, *later) = self._actor, self._waiting
        try:
            actor.listen()
            if call.name not in ("find", "show", "read") and self._account_for_unused():
                return
            yield from self._interpreter.run(call, later)
        except CorrectedError as correction:
            self._correct(correction.said)
        except WithdrawnError as withdrawal:
            yield actor.report(call.words(), str(withdrawal), outcome=Outcome.FAILED)
        except (NeedsApprovalError, StepLimitError, StepFailedError, AmbiguousStepError):
            raise
        except StepError as error:
            yield from self._plan_again(error)
        else:
            self._done.append(self._waiting.pop(0))
            if self._control_planner and not self._waiting:
                self._go_on_with(self._control_planner)

    def _plan(self, request: str, latest: str = "") -> list[Call]:
        actor = self._actor
        if is_literal(request):
            return [Call("step", (words,)) for words in sentences(request)]
        roles, view = actor.roles, actor.look_when_loaded()
        if gives_steps(roles.planner, request, view, actor.matcher.reasoning):
            return self._plan_controls(ControlPlanner(roles.planner, request))
        self._control_planner = None
        self._planner = planner = Planner(
            roles.planner, roles.reflector, actor.embedder, request, actor.briefing.earlier
        )
        actor.memo.intent = planner.intent(reasoning := actor.matcher.reasoning)
        self._brief = brief_of(view)
        calls = planner.plan(self._brief, load_map(actor.home).examples, reasoning)
        self._unused = left_out(calls, latest or request)
        return self._taken_up(request, calls)

    def _plan_controls(self, planner: ControlPlanner) -> list[Call]:
        actor, self._control_planner = self._actor, planner
        calls = planner.plan(actor.look_when_loaded(), self._done, actor.matcher.reasoning)
        ask_about(actor, self._taken_up(self._request, calls))
        return calls

    def _go_on_with(self, planner: ControlPlanner) -> None:
        """Another round if the last has brought more controls. Without one, no figure or quotation may be left over."""
        if planner.is_outdated(self._actor.look_when_loaded()):
            self._waiting = self._plan_controls(planner)
        if not self._waiting and (unused := left_out(self._done, self._request)):
            raise StepError(_no_use_for(unused))

    def _account_for_unused(self) -> bool:
        """Words that the open record shows only describe it. True if there is a new plan, which uses the others."""
        actor, described = self._actor, [text for text in self._unused if shows(self._actor, text)]
        unused, self._unused = [text for text in self._unused if text not in described], []
        if not (self._planner and unused):
            return False
        calls = self._planner.plan_with(unused, self._brief, actor.matcher.reasoning)
        if not actor.has_written and set(left_out(calls, self._request)) <= set(described):
            self._waiting = [call for call in self._taken_up(self._request, calls) if call not in self._done]
            return True
        question = _no_use_for(unused)
        if actor.person.pick(question, [tr("Go on without")]) is None:
            raise AmbiguousStepError(tr("{why} Say what it is for, or leave it out.", why=question))
        return False

    def _saved_plan(self) -> list[Call]:
        """The person agreed to it when they saved it, but not to a text that the model is yet to write."""
        actor = self._actor
        if not actor.briefing.plan:
            return []
        try:
            calls = parse(actor.briefing.plan)
        except ValueError as error:
            raise StepError(tr("The saved plan is damaged: {why} Ask for it anew.", why=error)) from error
        actor.asks_first &= any(call.name == "compose" for call in walk(calls))
        return self._taken_up(self._request, calls)

    def _taken_up(self, request: str, calls: list[Call]) -> list[Call]:
        actor, intent = self._actor, self._actor.memo.intent
        actor.only_looks = intent == "look"
        texts = (text for call in walk(calls) for text in (*call.arguments, *(term.value for term in call.terms)))
        actor.planned = {term for text in texts for term in terms(text)}
        actor.deeds = {term for call in walk(calls) if call.name in ("do", "step") for term in terms(call.arguments[0])}
        actor.request = request
        only_reads = actor.only_looks or not any(call.signature.writes for call in walk(calls))
        is_one_question = only_reads and sum(call.name == "read" for call in calls) == 1
        self._interpreter.question = actor.plain(request) if is_one_question else ""
        if actor.stepper.mandate and not actor.only_looks:
            sends = any(
                call.signature.writes and call.name not in ("fill", "step", *ON_CONTROLS) for call in walk(calls)
            )
            actor.stepper.mandate.hear_intent(request, sends=sends, deletes=intent == "delete")
        return calls

    def _correct(self, said: Sequence[str]) -> None:
        """A literal command is done next. Anything else is planned with the request, less what is done."""
        for words in said:
            if is_literal(words):
                self._waiting[:0] = self._plan(words)
            else:
                self._request = f"{self._request} - {words}"
                made = [call for call in self._done if call.signature.writes]
                self._waiting = self._plan(self._request, words)
                for call in filter(self._waiting.__contains__, made):
                    self._waiting.remove(call)
                self._actor.is_approved = False
                if all(any(call.name == "create" for call in calls) for calls in (made, self._waiting)):
                    raise StepError(tr("The record is already made. Ask for the change to it as a new goal."))

    def _plan_again(self, error: StepError) -> Doing[None]:
        """Once, and only while nothing has been changed, so that nothing can be done twice."""
        actor = self._actor
        if actor.has_written:
            raise error
        failure = Failure(self._done, self._waiting, error)
        if self._first_failure or not (second := second_plan(actor, self._planner, self._brief, failure)):
            raise self._first_failure or error
        yield from actor.visit(actor.home)
        actor.focus, self._first_failure, self._done = None, error, []
        self._waiting = self._taken_up(self._request, second)
        self._interpreter.answers.clear()

    def _end_with(self, error: StepError | WebDriverException) -> Iterator[RunEvent]:
        """The site is said to lack something only if that is what a search found, and nothing was changed."""
        actor, words = self._actor, self._waiting[0].words() if self._waiting else self._request
        is_reported = isinstance(error, StepFailedError) or (
            isinstance(error, NeedsApprovalError) and actor.page.last_error == actor.values.mask(str(error))
        )
        if not is_reported:
            yield actor.report(words, why_failed(error), outcome=outcome_of(error))
        if isinstance(error, NeedsApprovalError):
            raise error
        is_absent = isinstance(error, AbsentError) and not actor.has_written
        missing = error.name if isinstance(error, NoRecordError) else ""
        yield Ending("impossible", f"N/A: {error}", missing_record=missing) if is_absent else Ending("failed")

    def _keep_as_example(self) -> None:
        """A plan that only a second try found, and that the site confirmed, is worth showing to the model."""
        actor = self._actor
        if self._first_failure and actor.values.mask(self._request) == self._request:
            example = Example(request=self._request, plan="\n".join(call.source() for call in self._done))
            change_map(actor.home, lambda site: site.with_example(example))

    def _followed(self) -> FollowedPlan:
        actor = self._actor
        request, calls, defaults = with_variables(self._request, self._done, actor.values)
        source, memo = "\n".join(call.source() for call in calls), actor.memo.model_dump_json()
        kept = actor.memo if actor.values.mask(memo) == memo else Memo(intent=actor.memo.intent)
        is_live = any(call.name not in STATIC for call in walk(calls))
        return FollowedPlan(
            request, source, defaults, kept.model_dump(mode="json", exclude_defaults=True), is_live, actor.only_looks
        )

    def _progress(self) -> Plan:
        done = [PlanItem(call.words(), "done") for call in self._done]
        waiting = [PlanItem(call.words(), "waiting" if at else "doing") for at, call in enumerate(self._waiting)]
        return Plan((*done, *waiting), tuple(answer.source.passage for answer in self._interpreter.answers))


def _no_use_for(texts: Sequence[str]) -> str:
    return tr("My plan has no use for {words}.", words=", ".join(f"“{text}”" for text in texts))
