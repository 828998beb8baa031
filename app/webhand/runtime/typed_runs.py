"""Instructions typed in the window. Runs that follow on from each other make one list, to be saved as one."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from webhand.automation.building import automation_from_run
from webhand.automation.format import Automation
from webhand.core.errors import SetupError
from webhand.core.steps import Step
from webhand.core.values import PLACEHOLDER, SECRET_NAME, Values
from webhand.runtime.inputs import find_secret, run_values
from webhand.runtime.runner import Runner
from webhand.runtime.state import Heading, Offer, Outcome
from webhand.runtime.titles import title_of

if TYPE_CHECKING:
    from webhand.runtime.session import Session

LONGEST_NAME = 60


@dataclass
class _Trail:
    start: str
    values: Values = field(default_factory=lambda: run_values({}))
    """One for all its runs, so that two passwords never get one name."""
    end: str = ""
    steps: list[Step] = field(default_factory=list)


class TypedRuns:
    def __init__(self, runner: Runner, save: Callable[[Automation], None]) -> None:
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
        """Each line is an instruction."""
        instructions = [line.strip() for line in text.splitlines() if line.strip()]
        if not instructions:
            raise SetupError("Nothing to do yet. Type what you want done, such as “search for blue mugs”.")
        secrets = {name: value for name, value in given.items() if SECRET_NAME.search(name)}
        self._variables.update({name: value for name, value in given.items() if name not in secrets})
        self._runner.run(lambda session: self._follow(session, instructions, secrets, address), stepwise=stepwise)

    def _follow(
        self, session: "Session", instructions: list[str], secrets: Mapping[str, str], address: str | None
    ) -> Outcome:
        trail, here = self._trail, address or session.address()
        if trail is None or address or here != trail.end:
            trail = self._trail = _Trail(here)
            self._runner.tell(self._runner.state.heading, Heading("What you asked for", "typed"))
        values = trail.values
        values.variables.update(self._variables)
        for name, text in secrets.items():
            values.keep_secret(name, text)
        outcome = self._runner.perform(session, session.follow(instructions, values, address))
        trail.steps += outcome.result.steps
        trail.end = session.address()
        self._runner.keep(title_of(outcome.result.steps, values), outcome)
        return replace(outcome, offers=tuple(self._offers(trail, outcome)))

    def _offers(self, trail: _Trail, outcome: Outcome) -> Iterator[Offer]:
        if any(step.success and (step.action or step.collection) and not step.incidental for step in trail.steps):
            steps, values = tuple(trail.steps), trail.values
            name = title_of([next(step for step in steps if not step.incidental)], values)[:LONGEST_NAME]
            yield Offer("Save as automation", lambda: self._save(automation_from_run(name, trail.start, steps, values)))
        # Some sites turn the built-in browser away.
        built_in = self._runner.state.browser.value == "embedded"
        if outcome.result.status == "failed" and built_in and trail.end.startswith("http"):
            yield Offer("Try in Chrome", lambda: self._runner.use_browser("chrome"))

    def _forget_trail(self, heading: Heading | None) -> None:
        if heading is None or heading.kind != "typed":
            self._trail = None
