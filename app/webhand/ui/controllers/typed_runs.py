"""Steps and goals typed in the window. Runs that follow on from each other make one list, to be saved as one."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from webhand.automation.format import Automation
from webhand.automation.from_run import automation_from_runs, is_worth_keeping
from webhand.automation.library import Entry
from webhand.automation.library_search import LONGEST_NAME
from webhand.automation.naming import named_for_its_form
from webhand.core.errors import SetupError, StoppedError
from webhand.core.i18n import tr, translatable
from webhand.core.steps import RunResult
from webhand.core.values import PLACEHOLDER, SECRET_NAME, Values
from webhand.policy.passwords import without_possible_passwords
from webhand.runtime.requests import ObjectiveRequest
from webhand.runtime.results import title_of
from webhand.runtime.secrets import find_secret, run_values
from webhand.ui.controllers.agent_steering import Steering
from webhand.ui.controllers.observable import Notifier
from webhand.ui.controllers.run_state import Heading, Offer, RunSummary
from webhand.ui.controllers.runner import Runner

if TYPE_CHECKING:
    from webhand.runtime.session import Session

SOUNDS_ALIKE = tr("You have saved something like this. Run that instead? It will be quicker.")


@dataclass
class _Trail:
    start: str
    values: Values = field(default_factory=lambda: run_values({}))
    """Shared by all its runs, so that two passwords never get the same name."""
    end: str = ""
    runs: list[RunResult] = field(default_factory=list)
    goal: str = ""
    """The first objective that was reached."""
    learnt: tuple[str, ...] = ()
    """The agent's last notes and answer, for a follow-up request."""

    def add(self, result: RunResult, reached: str, end: str) -> None:
        self.runs.append(result)
        self.goal, self.end = self.goal or reached, end
        self.learnt = result.learnt or self.learnt


class TypedRuns:
    def __init__(self, runner: Runner, save: Callable[[Automation], None]) -> None:
        self.steering = Steering(runner)
        self.replay_wanted: Notifier[Entry] = Notifier()
        """The person took a saved automation in place of their goal."""
        self._runner, self._save = runner, save
        self._trail: _Trail | None = None
        self._variables: dict[str, str] = {}
        runner.state.heading.listen(self._forget_trail)

    def values_to_ask(self, text: str) -> tuple[dict[str, str], list[str]]:
        """The variables in the text, each with the value that it last had, and its secrets."""
        names = [name for name in dict.fromkeys(PLACEHOLDER.findall(text)) if find_secret(name) is None]
        secrets = list(filter(SECRET_NAME.search, names))
        return {name: self._variables.get(name, "") for name in names if name not in secrets}, secrets

    def run(self, text: str, given: Mapping[str, str], *, address: str | None = None, stepwise: bool = False) -> None:
        """Follow spelled-out steps, and give anything else to the agent. `address` is where an example starts."""

        def finish(ending: RunSummary | Entry) -> None:
            if isinstance(ending, Entry):
                self.replay_wanted.send(ending)
            else:
                self._runner.state.outcome.send(ending)

        if not text.strip():
            raise SetupError(tr("Nothing to do yet. Type what you want done, such as “search for blue mugs”."))
        job = partial(self._do, text=text, given=given, address=address)
        self._runner.start("running", job, finish, stepwise=stepwise, typed=True, unhurried=address is not None)

    def correct(self, text: str, given: Mapping[str, str]) -> None:
        """Tell the agent something while it works."""
        if self._trail:
            self._give(self._trail.values, given)
        self.steering.correct(" ".join(text.split()))

    def _do(self, session: "Session", text: str, given: Mapping[str, str], address: str | None) -> RunSummary | Entry:
        from webhand.runtime.routing import route, spells_out_steps  # kept out of the window's start-up

        objective = "" if spells_out_steps(text) else text.strip()
        if objective and not address and (saved := _saved_instead(session, objective)):
            return saved
        trail, steering = self._trail_from(session, address), self.steering
        self._give(trail.values, given)
        typed = ObjectiveRequest(
            text.strip(), trail.values, address, earlier=trail.learnt, corrections=steering.corrections
        )
        if objective:
            steering.begin(objective)
        outcome = self._runner.perform(session, route(typed), partial(steering.check, session.person))
        reached = trail.values.mask(objective) if outcome.result.status == "done" else ""
        trail.add(outcome.result, reached, session.address())
        self._runner.keep(_title(text, bool(objective), outcome.result, trail.values), outcome)
        return replace(outcome, offers=tuple(self._offers(trail, outcome)))

    def _trail_from(self, session: "Session", address: str | None) -> _Trail:
        here = address or session.address()
        if self._trail is None or address or here != self._trail.end:
            self._trail = _Trail(here)
            self._runner.tell(self._runner.state.heading, Heading(translatable("What you asked for"), "typed"))
        return self._trail

    def _give(self, values: Values, given: Mapping[str, str]) -> None:
        for name, text in given.items():
            if SECRET_NAME.search(name):
                values.keep_secret(name, text)
            else:
                self._variables[name] = text
        values.variables.update(self._variables)

    def _offers(self, trail: _Trail, outcome: RunSummary) -> Iterator[Offer]:
        if any(run.plan or any(map(is_worth_keeping, run.steps)) for run in trail.runs):
            yield Offer(translatable("Save as automation"), partial(self._save_runs, trail, [*trail.runs]))
        if (source := outcome.result.source) and source.address != trail.end:
            yield Offer(
                translatable("Open its page"),
                lambda: self._runner.start("preparing", lambda session: session.visit(source.address), lambda _: None),
            )
        # Some sites turn the built-in browser away.
        built_in = self._runner.state.browser.value == "embedded"
        if outcome.result.status == "failed" and built_in and trail.end.startswith("http"):
            yield Offer(translatable("Try in Chrome"), lambda: self._runner.try_browser("chrome"))

    def _save_runs(self, trail: _Trail, runs: list[RunResult]) -> None:
        worked = [step for run in runs for step in run.steps if is_worth_keeping(step)]
        name = (trail.goal or title_of(worked[:1], trail.values))[:LONGEST_NAME]
        automation = automation_from_runs(name, trail.start, runs, trail.values)
        self._save(automation if trail.goal else named_for_its_form(automation))

    def _forget_trail(self, heading: Heading | None) -> None:
        if heading is None or heading.kind != "typed":
            self._trail = None


def _title(text: str, is_goal: bool, result: RunResult, values: Values) -> str:
    """The person's own words. Those that the run did not reach may hold a password that nothing has recognised."""
    said = ", ".join(filter(None, map(str.strip, text.splitlines())))
    if result.status in ("done", "unconfirmed"):
        return values.mask(said)
    reached = title_of(result.steps, values)
    return without_possible_passwords(values.mask(said), reached) if is_goal else reached


def _saved_instead(session: "Session", objective: str) -> Entry | RunSummary | None:
    """The automation that the person takes in its place, or a stopped run if they press Stop."""
    from webhand.runtime.routing import quicker_for  # kept out of the window's start-up

    alike = quicker_for(objective)
    try:
        picked = session.person.pick(SOUNDS_ALIKE, [entry.name for entry in alike]) if alike else None
    except StoppedError:
        return RunSummary(RunResult("stopped"), 0)
    return None if picked is None else alike[picked]
