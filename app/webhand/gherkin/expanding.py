"""Backgrounds and examples multiply a feature, so its size is checked before and while they are filled in."""

import re
from collections.abc import Iterator
from typing import Any, cast

from gherkin import Compiler
from webhand.core.errors import SetupError

MOST_SCENARIOS = 1000
MOST_PARTS = 200_000
"""Steps, tags and cells of tables, in all the scenarios together."""
MOST_CHARACTERS = 5_000_000
_PLACE = re.compile(r"<([^<>]*)>")


def expand(document: dict[str, Any], source: str) -> list[dict[str, Any]]:
    sizes = list(_sizes(document.get("feature", {}), 0))
    if sum(copies for copies, _ in sizes) > MOST_SCENARIOS:
        raise SetupError(f"{source} has more than {MOST_SCENARIOS:,} scenarios and examples. Split it into several.")
    if sum(copies * parts for copies, parts in sizes) > MOST_PARTS:
        raise _too_large(source)
    return cast(list[dict[str, Any]], _Compiler(source).compile(cast(Any, {**document, "uri": source})))


def nodes_of(part: Any) -> list[dict[str, Any]]:
    inner = part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
    own = [part] if isinstance(part, dict) and "id" in part else []
    return own + [node for each in inner for node in nodes_of(each)]


def _sizes(holder: dict[str, Any], inherited: int) -> Iterator[tuple[int, int]]:
    """For each scenario of a feature or a rule, how many copies there will be, and how many parts each has."""
    inherited += _parts(holder.get("tags", []))
    for child in holder.get("children", ()):
        if "rule" in child:
            yield from _sizes(child["rule"], inherited)
        elif "background" in child:
            inherited += _parts(child["background"])
        else:
            scenario, examples = child["scenario"], child["scenario"]["examples"]
            own = _parts([scenario["steps"], scenario["tags"], [table["tags"] for table in examples]])
            yield max(1, sum(len(table["tableBody"]) for table in examples)), inherited + own


def _parts(part: Any) -> int:
    return sum(1 + len(node.get("cells", ())) for node in nodes_of(part))


class _Compiler(Compiler):
    """The library takes a heading such as `price ($)` for a regular expression, and fills in what it has filled in."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self._source, self._characters = source, 0
        self._row: tuple[Any, dict[str, str]] = None, {}

    def _interpolate(self, name: Any, variable_cells: Any, value_cells: Any) -> Any:
        if self._row[0] is not value_cells:
            pairs = zip(variable_cells, value_cells, strict=True)
            self._row = value_cells, {heading["value"]: cell["value"] for heading, cell in pairs}
        return name and _PLACE.sub(
            lambda place: self._counted(self._row[1].get(place[1], place[0])), self._counted(name)
        )

    def _counted(self, text: str) -> str:
        self._characters += len(text)
        if self._characters > MOST_CHARACTERS:
            raise _too_large(self._source)
        return text


def _too_large(source: str) -> SetupError:
    return SetupError(f"{source} is too large once its backgrounds and examples are filled in. Split it into several.")
