"""The options of a list that a page draws itself, and taking one of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from selenium.webdriver.remote.webelement import WebElement

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import Gestures, Node
from webhand.executor.widgets.option_matching import Option, find_option
from webhand.text.matching import bare_words

SHORTEST_QUERY = 3
"""The letters to search a list by when the whole value finds nothing, as when it lacks an accent."""


@dataclass(frozen=True, slots=True)
class Listing:
    options: Sequence[Option]
    busy: bool
    search: WebElement | None = None
    scroller: WebElement | None = None

    @classmethod
    def read(cls, found: dict[str, Any]) -> "Listing":
        return cls(**{**found, "options": [Option(**option) for option in found["options"]]})

    @property
    def labels(self) -> list[str]:
        return [option.label for option in self.options]

    def find(self, wanted: str) -> int | None:
        return find_option(wanted, self.options)


def take(gestures: Gestures, owner: Node, listing: Listing, index: int) -> str:
    """Click an option of the latest listing, and see that the widget shows it."""
    option = listing.options[index]
    if option.disabled:
        raise StepError(
            tr(
                '"{label}" cannot be chosen in {place} just now. Choose another option.',
                label=option.label,
                place=owner.label,
            )
        )
    if option.selected:
        return tr('"{label}" was already chosen.', label=option.label)
    gestures.click(gestures.part(gestures.ask("options", "take", index, owner)))
    if not gestures.page.dialog() and (unticked := gestures.ask("options", "unticked", option.label)):
        gestures.click(gestures.part(unticked))  # It was ticked all along, and only its looks said so.

    def is_confirmed() -> bool:
        return _confirms(gestures.ask("options", "result", option.label), option, listing)

    if gestures.page.dialog() or gestures.eventually(is_confirmed):
        return tr('Chose "{label}".', label=option.label)
    raise StepError(
        tr(
            'I clicked "{label}", but {place} does not show it as chosen. Try it by hand.',
            label=option.label,
            place=owner.label,
        )
    )


def _confirms(result: dict[str, Any], option: Option, listing: Listing) -> bool:
    if result.get("left"):
        return True
    shows = f" {bare_words(result['shows'])} "
    named = any(f" {bare_words(name)} " in shows for name in option.names if name)
    if result["open"]:
        return bool(result["marked"] or (named and result["shows"] != result["before"]))
    # A widget may show a short form of the option, such as its code, but never another option.
    names_another = any(f" {bare_words(label)} " in shows for label in listing.labels)
    shortened = result["shows"] not in ("", result["before"]) and not names_another
    return bool(named or shortened or result["command"])
