"""An automation's variables: their names, and their values for one run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from webhand.automation.format import (
    Act,
    Automation,
    Group,
    NotImported,
    RelativeDate,
    Repeat,
    RepeatUntil,
    RunAutomation,
    SavedStep,
    Setter,
    references,
    secret_names,
)
from webhand.automation.step_tree import StepPath, walk
from webhand.core.actions import GoTo, NewTab
from webhand.core.errors import SetupError
from webhand.core.file_patterns import FACTS, ORIGINAL_NAME, Fact, NamePart
from webhand.core.i18n import tr
from webhand.core.sites import written_site
from webhand.core.targets import Target
from webhand.core.values import PLACEHOLDER, FindSecret, Secret, Value, Values, Variable, address_value, parts_of
from webhand.text.matching import nearest
from webhand.text.relative_dates import parse_rule, relative_date


def default_text(default: str | RelativeDate) -> str:
    """What a variable holds today if it is given no other value."""
    if isinstance(default, str):
        return default
    return relative_date(*parse_rule(default.date)).strftime(default.pattern)


def values_for(
    automation: Automation,
    given: Mapping[str, str] | None = None,
    find_secret: FindSecret = lambda _: None,
) -> Values:
    """The defaults, overridden by what was given. A name that the automation does not use is refused."""
    values = Values({name: default_text(default) for name, default in automation.variables.items()}, find_secret)
    secrets, known = secret_names(automation), names_in_use(automation)
    for name, text in (given or {}).items():
        if name not in known:
            closest = nearest(name, known, limit=1, least=0.6) or known
            hint = f"Did you mean {' or '.join(closest)}?" if known else "It has none, so leave that value out."
            raise SetupError(f"{automation.name} has no variable called {name}. {hint}")
        if name in secrets:
            values.keep_secret(name, text)
        else:
            values.variables[name] = text
    return values


def values_for_group(
    automations: Sequence[Automation], given: Mapping[str, str], find_secret: FindSecret
) -> list[Values]:
    """Each automation takes the given values that it uses. Any that lacks one stops the group before it starts."""
    used = [set(names_in_use(automation)) for automation in automations]
    unknown = given.keys() - set().union(*used)
    group = []
    for automation, names in zip(automations, used, strict=True):
        own = {name: text for name, text in given.items() if name in names | unknown}
        group.append(values_for(automation, own, find_secret))
        check_values(automation, group[-1])
    return group


def check_values(automation: Automation, values: Values, first: StepPath | None = None) -> None:
    """Refuse, before anything is done, a run that would reach a value that is missing, or a command that is."""
    first = first or ()
    made: set[str] = set()
    for path, step in walk(automation.steps, enabled_only=True):
        if path < first and path != first[: len(path)]:
            continue
        if isinstance(step, NotImported):
            raise SetupError(not_imported_words(step))
        inner = walk(step.steps, enabled_only=True) if isinstance(step, RepeatUntil) else ()
        made_inside = {name for _, each in inner for name in names_made_by(each)}
        for reference in own_references(step):
            if not (isinstance(reference, Variable) and reference.variable in made | made_inside):
                values.resolve(reference)
        made.update(names_made_by(step))


def not_imported_words(step: NotImported) -> str:
    return tr(
        "“{command}” was not imported from Selenium IDE. {reason} Replace that step, or untick it to run without it.",
        command=step.command,
        reason=step.reason,
    )


def names_made_by(step: SavedStep) -> tuple[str, ...]:
    if isinstance(step, RunAutomation):
        return step.outputs
    return (step.name,) if isinstance(step, Setter | Repeat) and step.name else ()


def own_references(step: SavedStep) -> Iterator[Variable | Secret]:
    """Without those of the steps inside it."""
    return references([part for name, part in step if name != "steps"] if isinstance(step, Group) else step)


def needed_secrets(automation: Automation) -> list[tuple[str, str]]:
    """Those that a run would use, each with the site last opened before it. A step that is switched off needs none."""
    defaults = values_for(automation)
    site = _site_in(automation.start, defaults)
    needed = [(part.secret, site) for part in parts_of(address_value(automation.start)) if isinstance(part, Secret)]
    for _, step in walk(automation.steps, enabled_only=True):
        if isinstance(step, Act) and isinstance(step.action, GoTo | NewTab):
            site = _site_in(step.action.value or "", defaults) or site
        needed += [(found.secret, site) for found in own_references(step) if isinstance(found, Secret)]
    return list(dict.fromkeys(needed))


def _site_in(address: Value, values: Values) -> str:
    """Empty if only the run can tell."""
    with suppress(SetupError):
        return written_site(values.without_secrets(address))
    return ""


def made_names(automation: Automation) -> list[str]:
    """The variables that get their values while the automation runs."""
    return [name for _, step in walk(automation.steps) for name in names_made_by(step)]


def remembered_names(automation: Automation) -> list[str]:
    steps = walk(automation.steps, enabled_only=True)
    return list(
        dict.fromkeys(name for _, step in steps if not isinstance(step, Repeat) for name in names_made_by(step))
    )


def names_in_use(automation: Automation) -> list[str]:
    used = [found.variable for found in references(automation) if isinstance(found, Variable)]
    return list(dict.fromkeys([*automation.variables, *used, *secret_names(automation), *made_names(automation)]))


def field_label(target: Target | None) -> str:
    """What the page calls the field. For a radio button, that is its group."""
    if target is None:
        return ""
    about = target.description
    return (about.role == "radio" and about.group) or about.label


def check_name(name: str) -> None:
    if not PLACEHOLDER.fullmatch(f"{{{name}}}"):
        raise SetupError(
            tr('"{name}" cannot name a variable. Start with a letter, then use letters, digits and spaces.', name=name)
        )


def name_parts(automation: Automation) -> dict[str, Variable | Fact]:
    """All that may stand in braces. A variable comes before a fact of the same name."""
    secrets = secret_names(automation)
    variables = {name: Variable(variable=name) for name in names_in_use(automation) if name not in secrets}
    return {**variables, **{name: Fact(fact=name) for name in FACTS if name not in variables}}


def parse_name(text: str, automation: Automation) -> tuple[NamePart, ...]:
    known = name_parts(automation)
    if unknown := [name for name in PLACEHOLDER.findall(text) if name not in known]:
        choices = ", ".join(f"{{{name}}}" for name in known)
        raise SetupError(
            tr("{{unknown}} cannot be part of the name. Use one of {choices}.", unknown=unknown[0], choices=choices)
        )
    if not text.strip():
        return (ORIGINAL_NAME,)
    parts = parts_of(Values(dict.fromkeys(known, "")).parse(text.strip()))
    return tuple(
        known[part.variable] if isinstance(part, Variable) else part for part in parts if not isinstance(part, Secret)
    )
