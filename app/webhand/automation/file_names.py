"""The pattern for a saved file's name, as a person writes it."""

from webhand.automation.format import Automation, secret_names
from webhand.automation.variables import names_in_use
from webhand.core.errors import SetupError
from webhand.core.filing import FACTS, ORIGINAL_NAME, Fact, NamePart
from webhand.core.values import PLACEHOLDER, Secret, Values, Variable, parts_of


def name_parts(automation: Automation) -> dict[str, Variable | Fact]:
    """All that may stand in braces. A variable comes before a fact of the same name."""
    secrets = secret_names(automation)
    variables = {name: Variable(variable=name) for name in names_in_use(automation) if name not in secrets}
    return {**variables, **{name: Fact(fact=name) for name in FACTS if name not in variables}}


def parse_name(text: str, automation: Automation) -> tuple[NamePart, ...]:
    known = name_parts(automation)
    if unknown := [name for name in PLACEHOLDER.findall(text) if name not in known]:
        choices = ", ".join(f"{{{name}}}" for name in known)
        raise SetupError(f"{{{unknown[0]}}} cannot be part of the name. Use one of {choices}.")
    if not text.strip():
        return (ORIGINAL_NAME,)
    parts = parts_of(Values(dict.fromkeys(known, "")).parse(text.strip()))
    return tuple(
        known[part.variable] if isinstance(part, Variable) else part for part in parts if not isinstance(part, Secret)
    )
