"""The agent's loop: look, plan one move, make it, reflect."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from typing import cast

from selenium.common.exceptions import WebDriverException

from webhand.agent import summary
from webhand.agent.briefing import Briefing
from webhand.agent.lookup import Lookup
from webhand.agent.moves import Move
from webhand.agent.objective.checklist import Checklist
from webhand.agent.objective.requests import Request
from webhand.agent.objective.splitting import requests_in, with_subject
from webhand.agent.planning.commands import Commands
from webhand.agent.planning.planner import Planner
from webhand.agent.planning.replying import supply_missing
from webhand.agent.reflector import Reflector
from webhand.agent.roles import Roles
from webhand.agent.view import View, await_more
from webhand.core.control import Person
from webhand.core.errors import NeedsApprovalError, StepError, WithdrawnError
from webhand.core.models import Embedder
from webhand.core.plans import Ending
from webhand.core.steps import Reasoning, RunEvent, Started, Step, StepEvent
from webhand.core.values import Values
from webhand.engine.collecting.asked import asks_to_collect, collect
from webhand.engine.follower import UNREADABLE, Follower, Sight, checked, with_references
from webhand.engine.grounding import Grounder
from webhand.engine.stepper import Stepper
from webhand.engine.understanding.collect_commands import CollectRequest
from webhand.engine.understanding.interpreter import Interpreter
from webhand.retrieval.retriever import Retriever


class Agent:
    def __init__(
        self, stepper: Stepper, roles: Roles, embedder: Embedder, person: Person, *, looker: Sight | None = None
    ) -> None:
        self.stepper, self.roles, self.embedder, self.person = stepper, roles, embedder, person
        self.follower = Follower(stepper, roles.grounder, embedder, person, looker=looker)
        interpreter = Interpreter(Grounder(Retriever(embedder), roles.grounder), roles.grounder)
        self.commands = Commands(interpreter, by_sight=looker is not None)

    def pursue(self, briefing: Briefing, values: Values) -> Iterator[RunEvent]:
        """Steps and plans as they happen, and last of all an `Ending`."""
        return _Pursuit(self, briefing, values).run()


class _Pursuit:
    def __init__(self, agent: Agent, briefing: Briefing, values: Values) -> None:
        self._agent, self._stepper, self._briefing, self._values = agent, agent.stepper, briefing, values
        roles, embedder = agent.roles, agent.embedder
        self._checklist = checklist = Checklist([])
        self._planner = Planner(checklist, values, agent.commands, briefing.tips, roles.planner, embedder)
        self._reflector = Reflector(checklist, roles.reflector)
        self._lookup = Lookup(agent.stepper, checklist, values, roles.summary, embedder)
        self._known: frozenset[str] = frozenset()
        self._steps_left = briefing.max_steps
        self._since = time.monotonic()

    def run(self) -> Iterator[RunEvent]:
        checklist, sentences = self._checklist, checked([self._briefing.objective], self._values)
        checklist.requests = requests_in(with_subject("\n".join(sentences), self._briefing.earlier))
        ending = None
        while ending is None:
            for words in self._briefing.corrections():
                checklist.put_first(requests_in(words, corrects=True))
            yield checklist.as_plan()
            try:
                if checklist.waiting:
                    ending = yield from self._unless_withdrawn(self._turn(checklist.waiting[0]))
                else:
                    ending = summary.summarise(checklist)
            except NeedsApprovalError:
                raise
            except (StepError, WebDriverException) as error:
                ending = yield from self._fail(str(error) if isinstance(error, StepError) else UNREADABLE)
        yield ending

    def _unless_withdrawn(
        self, turn: Generator[StepEvent, None, Ending | None]
    ) -> Generator[StepEvent, None, Ending | None]:
        """When the person steps in, the turn ends there and its move counts as not tried."""
        with closing(turn):
            while True:
                try:
                    yield (event := next(turn))
                except StopIteration as finished:
                    return cast(Ending | None, finished.value)
                except WithdrawnError as why:
                    undone = Step(event.instruction, False, message=str(why))
                    break
        yield self._stepper.finish(undone, self._values)
        self._since = time.monotonic()
        return None

    def _turn(self, request: Request) -> Generator[StepEvent, None, Ending | None]:
        view, reasoning = self._look(), Reasoning()
        if self._checklist.refusal:
            move = supply_missing(request, view, self._checklist, self._agent.person)
            return (yield from self._make(move, view, reasoning)) if move else Ending("failed")
        if wanted := asks_to_collect(request.text, view.observation):
            return (yield from self._collect(request, wanted))
        move = self._planner.next_move(request, view, reasoning)
        if move is None and self._reflector.is_met(request, view):
            request.state = "done"
            return None
        if move is None and (await_more(view) or self._planner.can_skip(request, view)):
            return None
        if move := move or self._planner.another_way(request, view, reasoning):
            return (yield from self._make(move, view, reasoning))
        return (yield from self._give_up(request))

    def _collect(self, request: Request, wanted: CollectRequest) -> Generator[StepEvent, None, Ending | None]:
        yield Started(request.text)
        if not (yield from collect(self._stepper, request.text, wanted, self._values, time.monotonic())):
            return Ending("failed")
        request.state, self._since = "done", time.monotonic()
        return None

    def _look(self) -> View:
        self._stepper.hands.follow_tabs()
        view = View(self._stepper.page, self._stepper.page.observe(), self._known)
        self._reflector.notice(view)
        return view

    def _make(self, move: Move, view: View, reasoning: Reasoning) -> Generator[StepEvent, None, Ending | None]:
        if self._steps_left == 0:
            if self._checklist.answer_to(move.request):
                return (yield from self._give_up(move.request))
            limit = self._briefing.max_steps
            return (
                yield from self._fail(f"I stopped at the limit of {limit} steps. Allow more, or ask for less at once.")
            )
        self._steps_left -= 1
        self._known = view.shown_keys or self._known
        last = None
        for event in self._events(move, view, reasoning):
            yield event
            last = event if isinstance(event, Step) and not event.incidental else last
        self._since = time.monotonic()
        return None if last and self._reflector.record(move, last) else Ending("failed")

    def _events(self, move: Move, view: View, reasoning: Reasoning) -> Iterator[StepEvent]:
        values, since = self._values, self._since
        if move.purpose == "follow":
            yield from self._agent.follower.follow([move.instruction], values)
            return
        yield Started(move.instruction)
        if move.action:
            action = with_references(move.action, values)
            yield from self._stepper.perform(move.instruction, action, values, since=since, reasoning=reasoning)
            return
        reading = yield from self._lookup.read(move.request, view, reasoning)
        step = Step(
            move.instruction, True, reading.code, time.monotonic() - since, reading.message, reasoning=reasoning
        )
        yield self._stepper.finish(step, values)

    def _give_up(self, request: Request) -> Generator[StepEvent, None, Ending | None]:
        if request.aim == "ask" and self._checklist.answer_to(request):
            request.state = "done"  # The best of the doubtful answers stands, with its source to check it by.
            return None
        reason = summary.why_not(request, self._checklist)
        ending = yield from self._fail(f"{reason} Try the words that the site uses, or start from another page.")
        return (
            replace(ending, status="impossible", answer=f"N/A: {reason}")
            if summary.is_impossible(request, self._checklist)
            else ending
        )

    def _fail(self, message: str) -> Generator[StepEvent, None, Ending]:
        asked = self._checklist.waiting[0].text
        yield self._stepper.finish(
            Step(asked, False, seconds=time.monotonic() - self._since, message=message), self._values
        )
        return Ending("failed")
