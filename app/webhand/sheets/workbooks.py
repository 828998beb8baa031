"""Excel workbooks, with each cell as the text that it stands for."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from webhand.core.errors import SetupError
from webhand.sheets.cells import MOST_COLUMNS, MOST_UNPACKED_MEGABYTES, Broken, Figure, Row, filled_rows, tidy

EXCEL_ROWS = 1_048_576
_PADDED = re.compile(r"0[0 -]*0")
_DECIMALS = re.compile(r"\.(0+)")


class Workbook:
    def __init__(self, content: bytes, source: str) -> None:
        self._content, self._source = content, source
        with self._reading():
            unpacked = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
            if unpacked > MOST_UNPACKED_MEGABYTES * 1_000_000:
                raise SetupError(
                    f"{source} unpacks to more than {MOST_UNPACKED_MEGABYTES} MB. Copy the rows to a new workbook."
                )
            with closing(self._load(results=True)) as book:
                self.worksheets = tuple(sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible")

    def rows(self, worksheet: str, most: int | None = None) -> list[Row]:
        with self._reading(), closing(self._load(results=True)) as book, closing(self._load(results=False)) as twin:
            lines = zip(_lines(book[worksheet]), _lines(twin[worksheet]), strict=True)
            rows = (Row(number, tuple(map(_text, *pair))) for number, pair in enumerate(lines, 1))
            return filled_rows(islice(rows, most), self._source)

    def _load(self, *, results: bool) -> Any:
        """openpyxl gives formulas or their results. Only both together show a formula that has no result."""
        return load_workbook(io.BytesIO(self._content), read_only=True, data_only=results, keep_links=False)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # They are about styles and charts.
                yield
        except SetupError:
            raise
        except Exception as error:  # A damaged file fails in as many ways as it has parts.
            raise SetupError(
                f"{self._source} is damaged, or is not an Excel workbook. Open it, and save it as .xlsx or CSV."
            ) from error


def _lines(worksheet: Any) -> Iterator[tuple[Any, ...]]:
    worksheet.reset_dimensions()  # Many programs state them wrongly.
    return (line[: 2 * MOST_COLUMNS] for line in islice(worksheet.iter_rows(), EXCEL_ROWS))


def _text(cell: Any, written: Any) -> str:
    match cell.value:
        case None:
            return Broken("#FORMULA") if written.data_type == "f" and cell.data_type == "n" else ""
        case str(text):
            return Broken(text) if cell.data_type == "e" else tidy(unescape(text))
        case bool(truth):
            return str(truth).upper()
        case int(number) | float(number):
            return _figure(Decimal(f"{number:.15g}" if isinstance(number, float) else number), cell.number_format or "")
        case datetime() as moment:
            return f"{moment.date()} {_clock(moment.time())}".removesuffix(" 00:00")
        case time() as clock:
            return _clock(clock)
        case timedelta() as span:
            minutes, seconds = divmod(round(span.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
        case other:
            return str(other)


def _clock(clock: time) -> str:
    return clock.isoformat("seconds" if clock.second else "minutes")


def _figure(number: Decimal, layout: str) -> str:
    """With the zeros that its format shows, as in a postcode or a price. Nothing is rounded away."""
    layout = re.sub(r'"[^"]*"|\[[^]]*]|\\', "", layout.partition(";")[0])
    if "%" in layout:
        return f"{(number * 100).normalize():f}%"
    if _PADDED.fullmatch(layout) and number >= 0 and number == int(number):
        digits = list(str(int(number)).zfill(layout.count("0")))
        grouped = [digits.pop() if mark == "0" else mark for mark in reversed(layout)]
        return "".join([*digits, *reversed(grouped)])
    whole, _, fraction = f"{number:f}".partition(".")
    shown = _DECIMALS.search(layout)
    return Figure(f"{whole}.{fraction.ljust(len(shown[1]) if shown else 0, '0')}".rstrip("."))
