"""A feature file as scenarios, with backgrounds and outlines filled in."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gherkin.errors import CompositeParserException, ParserError

from gherkin import Parser
from webhand.core.errors import SetupError
from webhand.gherkin.expanding import expand, nodes_of
from webhand.storage.files import read_limited

MOST_MEGABYTES = 1
MOST_LINES = 20_000
LONGEST_LINE = 20_000
_UTF_16 = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE


@dataclass(frozen=True, slots=True)
class Line:
    """One Given, When or Then."""

    keyword: str
    text: str
    is_outcome: bool
    table: tuple[tuple[str, ...], ...] = ()
    passage: str | None = None
    """Its doc string."""


@dataclass(frozen=True, slots=True)
class Scenario:
    name: str
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class Feature:
    name: str
    scenarios: tuple[Scenario, ...]


def read_feature(path: Path) -> Feature:
    document = _parse(path)
    nodes = {node["id"]: node for node in nodes_of(document)}
    pickles = expand(document, path.name)
    scenarios = tuple(_scenario(pickle, nodes) for pickle in pickles if pickle["steps"])
    if not scenarios:
        raise SetupError(f"{path.name} has no scenario with steps. Add one that starts with Scenario:")
    return Feature(document["feature"]["name"] or path.stem, scenarios)


def _parse(path: Path) -> dict[str, Any]:
    try:
        content = read_limited(path, MOST_MEGABYTES)
        lines = re.split(r"\r\n?|\n", content.decode("utf-16" if content.startswith(_UTF_16) else "utf-8-sig"))
        if len(lines) > MOST_LINES or max(map(len, lines)) > LONGEST_LINE:
            raise SetupError(
                f"{path.name} has more than {MOST_LINES:,} lines, or one of more than {LONGEST_LINE:,} characters. "
                "Split it up."
            )
        # The parser would take text of one line for the name of a file.
        return dict(Parser().parse("\n".join(lines).replace("\N{NO-BREAK SPACE}", " ") + "\n"))
    except UnicodeDecodeError as error:
        raise SetupError(f"{path.name} is not UTF-8 text. Save it again as UTF-8.") from error
    except ParserError as error:
        first = error.errors[0] if isinstance(error, CompositeParserException) else error
        line = getattr(first, "location", {}).get("line", 1)
        raise SetupError(
            f"{path.name} is not valid Gherkin at line {line}. A feature starts with Feature:, "
            "each step with Given, When, Then, And or But, and a table's rows have the same number of cells."
        ) from error


def _scenario(pickle: dict[str, Any], nodes: dict[str, dict[str, Any]]) -> Scenario:
    example = [cell["value"] for row in pickle["astNodeIds"][1:] for cell in nodes[row]["cells"]]
    name = (pickle["name"] or "Scenario") + (f" ({', '.join(example)})" if example else "")
    return Scenario(name, tuple(_line(step, nodes[step["astNodeIds"][0]]["keyword"]) for step in pickle["steps"]))


def _line(step: dict[str, Any], keyword: str) -> Line:
    argument = step.get("argument", {})
    rows = argument.get("dataTable", {}).get("rows", ())
    table = tuple(tuple(cell["value"] for cell in row["cells"]) for row in rows)
    passage = argument.get("docString", {}).get("content")
    return Line(keyword.strip(), step["text"], step.get("type") == "Outcome", table, passage)
