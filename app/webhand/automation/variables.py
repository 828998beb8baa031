"""An automation's variables: their names, and their values for one run."""

import re
from collections.abc import Callable, Collection, Mapping
from difflib import get_close_matches
from itertools import chain, count

from webhand.automation.date_rules import parse_rule
from webhand.automation.format import Automation, RelativeDate, Remember, Repeat, references, secret_names
from webhand.automation.readings import relative_date
from webhand.automation.tree import walk
from webhand.core.errors import SetupError
from webhand.core.values import PLACEHOLDER, Values, Variable


def default_text(default: str | RelativeDate) -> str:
    """What a variable holds today if it is given no other value."""
    if isinstance(default, str):
        return default
    return relative_date(*parse_rule(default.date)).strftime(default.pattern)


def values_for(
    automation: Automation,
    given: Mapping[str, str] | None = None,
    find_secret: Callable[[str], str | None] = lambda _: None,
) -> Values:
    """The defaults, overridden by what was given. A name that the automation does not use is refused."""
    values = Values({name: default_text(default) for name, default in automation.variables.items()}, find_secret)
    secrets, known = secret_names(automation), names_in_use(automation)
    for name, text in (given or {}).items():
        if name not in known:
            closest = get_close_matches(name, known, n=1) or known
            hint = f"Did you mean {' or '.join(closest)}?" if known else "It has none, so leave that value out."
            raise SetupError(f"{automation.name} has no variable called {name}. {hint}")
        if name in secrets:
            values.keep_secret(name, text)
        else:
            values.variables[name] = text
    return values


def made_names(automation: Automation) -> list[str]:
    """The variables that get their values while the automation runs."""
    return [step.name for _, step in walk(automation.steps) if isinstance(step, Remember | Repeat)]


def names_in_use(automation: Automation) -> list[str]:
    used = [found.variable for found in references(automation) if isinstance(found, Variable)]
    return list(dict.fromkeys([*automation.variables, *used, *secret_names(automation), *made_names(automation)]))


def fresh_name(label: str, taken: Collection[str]) -> str:
    """A variable's name made from a field's label, such as `first_name` from "First name *"."""
    words = re.findall(r"[^\W_]+", label.lower())[:4]
    stem = "_".join(words if words and not words[0][0].isdecimal() else ["value", *words])
    return next(name for name in chain([stem], (f"{stem}_{number}" for number in count(2))) if name not in taken)


def check_name(name: str) -> None:
    if not PLACEHOLDER.fullmatch(f"{{{name}}}"):
        raise SetupError(f'"{name}" cannot name a variable. Start with a letter, then use letters, digits and spaces.')
