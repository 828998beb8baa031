"""Selenium IDE's locators, such as `id=town`, as selectors."""

import re
from contextlib import suppress

from webhand.automation.side.project import Command, UnmappableError
from webhand.automation.side.variables import PASSWORD, Variables
from webhand.core.i18n import tr
from webhand.core.targets import Selector, Strategy
from webhand.core.values import spell

_STRATEGIES: dict[str, Strategy] = {
    "id": "id",
    "name": "name",
    "css": "css",
    "xpath": "xpath",
    "link": "link",
    "linkText": "link",
    "partialLinkText": "partial_link",
}


def selector_of(locator: str, variables: Variables) -> Selector:
    locator = locator.strip()
    kind, _, value = ("xpath", "=", locator) if locator.startswith("//") else locator.partition("=")
    if kind not in _STRATEGIES or not value:
        raise UnmappableError(tr("Its locator does not start with id=, name=, css=, xpath= or linkText=."))
    return Selector(by=_STRATEGIES[kind], value=variables.interpolate(value))


def fallbacks_of(command: Command, variables: Variables) -> tuple[Selector, ...]:
    """The other locators that were recorded. They are stale if the command's own has been edited since."""
    recorded = [entry[0] for entry in command.targets if entry]
    others = [*recorded * (command.target in recorded), *(entry[0] for entry in command.fallback_targets if entry)]
    found = []
    for locator in dict.fromkeys(others):
        with suppress(UnmappableError):
            found += [selector_of(locator, variables)] * (locator != command.target)
    return tuple(found)


def label_of(selectors: tuple[Selector, ...]) -> str:
    """The plainest words among them: a link's or a button's text, else a name or an id."""
    own = [spell(each.value) for each in selectors if each.by in ("link", "partial_link")]
    texts = (re.fullmatch(r"//\w+\[contains\(\.,\s*'([^']+)'\)\]", spell(each.value)) for each in selectors)
    names = [spell(each.value) for each in selectors if each.by in ("id", "name")]
    return [*own, *(found[1] for found in texts if found), *names, spell(selectors[0].value)][0]


def names_a_password(selectors: tuple[Selector, ...]) -> bool:
    """Judged by the last part of each, as the form around another field may be named for a password too."""
    return any(PASSWORD.search(re.split(r"[/>\s]", spell(each.value))[-1]) for each in selectors)
