"""The automations that another one runs."""

import re
from contextlib import suppress
from pathlib import Path

from webhand.automation.format import Automation, ForEach, PlanStep, RunAutomation
from webhand.automation.library import Library
from webhand.automation.step_tree import walk
from webhand.core.errors import SetupError
from webhand.core.i18n import tr

MOST_CALL_LEVELS = 8
_EACH = re.compile(r"^ *each\(", re.MULTILINE)


def called_automations(automation: Automation, folder: Path | None = None) -> dict[str, Automation]:
    """All that it runs, directly or not, by the names that the steps use. Those in `folder` go before the library's.

    Raises `SetupError` if one is missing, or if they run each other in a circle.
    """
    if not _calls(automation):
        return {}
    known = _by_name(Library()) | (_by_name(Library(folder)) if folder else {})
    called: dict[str, Automation] = {}
    deepest: dict[str, int] = {}

    def visit(caller: Automation, chain: list[str]) -> None:
        for name in _calls(caller):
            _check_chain([*chain, name])
            if name.casefold() not in known:
                raise SetupError(
                    tr(
                        "{caller} runs “{name}”, which is missing, renamed or damaged. Choose it again in that step.",
                        caller=caller.name,
                        name=name,
                    )
                )
            (called[name], *namesakes) = known[name.casefold()]
            if any(each != called[name] for each in namesakes):
                raise SetupError(tr("There is already an automation called {name}. Choose another name.", name=name))
            if deepest.get(name, 0) < len(chain):
                visit(called[name], [*chain, name])
                deepest[name] = len(chain)

    visit(automation, [automation.name])
    return called


def has_for_each(automation: Automation, folder: Path | None = None) -> bool:
    """Among its steps, in a plan, or in an automation that it runs."""
    everything = [automation]
    with suppress(SetupError):  # The run will say what is wrong.
        everything += called_automations(automation, folder).values()
    steps = (step for each in everything for _, step in walk(each.steps, enabled_only=True))
    return any(isinstance(step, ForEach) or (isinstance(step, PlanStep) and _EACH.search(step.plan)) for step in steps)


def _by_name(library: Library) -> dict[str, list[Automation]]:
    found: dict[str, list[Automation]] = {}
    for entry in library.entries():
        if entry.automation:
            found.setdefault(entry.name.casefold(), []).append(entry.automation)
    return found


def _calls(automation: Automation) -> list[str]:
    steps = walk(automation.steps, enabled_only=True)
    return list(dict.fromkeys(step.automation for _, step in steps if isinstance(step, RunAutomation)))


def _check_chain(chain: list[str]) -> None:
    shown = " → ".join(chain)
    if len({name.casefold() for name in chain}) < len(chain):
        raise SetupError(tr("These automations would run each other for ever: {chain}. Break the circle.", chain=shown))
    if len(chain) > MOST_CALL_LEVELS:
        raise SetupError(
            tr(
                "Automations can run one another only {most} deep, and these go deeper: {chain}.",
                most=MOST_CALL_LEVELS,
                chain=shown,
            )
        )
