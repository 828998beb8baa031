"""Grounding cases, from JSON Lines, CSV or Parquet."""

import csv
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from webhand.core.errors import SetupError

LARGEST_CELL = 2**30
"""A CSV cell holds a whole page."""


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    instruction: str
    page: Path | str
    """A saved page, or its HTML."""
    xpaths: tuple[str, ...]
    """The element meant, then any others that count as right."""

    def html(self) -> bytes:
        return self.page.read_bytes() if isinstance(self.page, Path) else self.page.encode()


def load_cases(path: Path) -> list[Case]:
    """Rows have `instruction`, `page` and `xpath`, or `query`, `html` and `xpath` as in TheWave and WebLINX."""
    readers = {".jsonl": _json_lines, ".csv": _csv_rows, ".parquet": _parquet_rows}
    if path.suffix.lower() not in readers:
        raise SetupError(f"{path} is not a file of cases. Give a .jsonl, .csv or .parquet file.")
    try:
        cases = [_case(row, number, path) for number, row in enumerate(readers[path.suffix.lower()](path), 1)]
    except OSError as error:
        raise SetupError(f"Cannot read {path}: {error.strerror or error}. Check the path.") from error
    except (ValueError, csv.Error) as error:
        raise SetupError(f"Cannot read {path}: {error}. Check that it is whole, and saved as UTF-8.") from error
    if not cases:
        raise SetupError(f"{path} holds no cases. Give a file with one case in each row.")
    return cases


def _json_lines(path: Path) -> Iterator[Any]:
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                yield from [json.loads(line)] if line.strip() else []
            except json.JSONDecodeError as error:
                raise ValueError(f"line {number} is not JSON") from error


def _csv_rows(path: Path) -> Iterator[Mapping[str, Any]]:
    csv.field_size_limit(LARGEST_CELL)
    with path.open(encoding="utf-8-sig", newline="") as lines:
        separator = max(",;\t", key=lines.readline().count)
        lines.seek(0)
        yield from (row for row in csv.DictReader(lines, delimiter=separator) if any(row.values()))


def _parquet_rows(path: Path) -> Iterator[Mapping[str, Any]]:
    try:
        from pyarrow import parquet
    except ImportError as error:
        raise SetupError("Reading Parquet needs pyarrow. Install webhand's `parquet` extra.") from error
    yield from parquet.read_table(path).to_pylist()


def _case(row: Any, number: int, path: Path) -> Case:
    cells = {str(name).strip().lower(): cell for name, cell in row.items()} if isinstance(row, Mapping) else {}

    def needed(*names: str) -> str:
        for name in names:
            if isinstance(cells.get(name), str) and cells[name].strip():
                return str(cells[name])
        raise SetupError(f"Case {number} of {path} has no {' or '.join(names)}. Add it.")

    instruction, xpath, source = needed("instruction", "query"), needed("xpath"), needed("page", "html")
    page = path.parent / source if cells.get("page") else source
    if isinstance(page, Path) and not page.is_file():
        raise SetupError(f"Case {number} of {path} names the page {page}, which is not there. Check the path.")
    accepted = cells.get("accept_xpaths") or []
    accepted = json.loads(accepted) if isinstance(accepted, str) else accepted
    return Case(str(cells.get("id") or number), instruction, page, tuple(dict.fromkeys([xpath, *accepted])))
