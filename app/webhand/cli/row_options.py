"""The options of `webhand replay --data`, and the plan that they make."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from webhand.core.errors import SetupError
from webhand.runtime.secrets import find_secret
from webhand.text.ambiguity import AmbiguousValueError

if TYPE_CHECKING:
    from webhand.automation.format import Automation
    from webhand.automation.rows.cell_values import Choices
    from webhand.automation.rows.plan import Plan

MOST_WORKERS = 16
CURES = {
    "dates": "Say which with --dates dmy (day first) or --dates mdy (month first).",
    "decimals": "Say which with --decimals point or --decimals comma.",
}


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    TEXT = "text"


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"


class Blanks(StrEnum):
    KEEP = "keep"
    CLEAR = "clear"


class Similar(StrEnum):
    ENTER = "enter"
    SKIP = "skip"


def _option(name: str, metavar: str | None, words: str, **limits: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=words, **limits)


Data: TypeAlias = Annotated[Path | None, _option("--data", "SHEET", "Run once for every row of this CSV or workbook.")]
Out: TypeAlias = Annotated[Path | None, _option("--out", "SHEET", "Write the rows to this .csv, .xlsx or .json file.")]
Worksheet: TypeAlias = Annotated[str | None, _option("--worksheet", "NAME", "The worksheet that holds the rows.")]
Encoding: TypeAlias = Annotated[str | None, _option("--encoding", "NAME", "Of a CSV file, such as cp1252.")]
Columns: TypeAlias = Annotated[list[str] | None, _option("--column", "NAME=HEADING", "The column that holds {NAME}.")]
Maps: TypeAlias = Annotated[list[str] | None, _option("--map", "NAME:CELL=VALUE", "Such as sex:F=Female.")]
Dates: TypeAlias = Annotated[DateOrder | None, _option("--dates", None, "Day or month first, or type them as text.")]
Decimals: TypeAlias = Annotated[DecimalMark | None, _option("--decimals", None, "The sheet's decimal mark.")]
BlankCells: TypeAlias = Annotated[Blanks | None, _option("--blanks", None, "What a blank cell does to its field.")]
HiddenRows: TypeAlias = Annotated[bool, _option("--hidden-rows", None, "Enter hidden rows too.")]
IncludeRows: TypeAlias = Annotated[
    str | None, _option("--include-rows", "4,9", "Records that look like totals or notes.")
]
ExcludeRows: TypeAlias = Annotated[str | None, _option("--exclude-rows", "4,9", "Doubtful rows that are no records.")]
Once: TypeAlias = Annotated[int | None, _option("--once", "N", "Run the first N steps once, before the rows.", min=0)]
Submits: TypeAlias = Annotated[int | None, _option("--submits", "N", "The step that submits a row.", min=1)]
SkipRecorded: TypeAlias = Annotated[bool, _option("--skip-recorded", None, "Leave out the row that was recorded.")]
Rehearse: TypeAlias = Annotated[bool, _option("--rehearse", None, "Fill in each row or record, but submit none.")]
RetryFailed: TypeAlias = Annotated[bool, _option("--retry-failed", None, "Run only the rows that failed last time.")]
Entered: TypeAlias = Annotated[list[int] | None, _option("--entered", "ROW", "A row to check that the site has.")]
NotEntered: TypeAlias = Annotated[list[int] | None, _option("--not-entered", "ROW", "One that is to be entered.")]
StartOver: TypeAlias = Annotated[bool, _option("--start-over", None, "Run every row or record, even if done before.")]
SimilarRows: TypeAlias = Annotated[Similar | None, _option("--similar", None, "For rows like those entered before.")]
Workers: TypeAlias = Annotated[
    int | None, _option("--workers", "N", "Spread the rows over N browsers.", min=1, max=MOST_WORKERS)
]


@dataclass(frozen=True, slots=True)
class RowOptions:
    """Each field has the name of its command-line option."""

    out: Path | None
    worksheet: str | None
    encoding: str | None
    column: Sequence[str] | None
    map: Sequence[str] | None
    dates: DateOrder | None
    decimals: DecimalMark | None
    blanks: Blanks | None
    hidden_rows: bool
    include_rows: str | None
    exclude_rows: str | None
    once: int | None
    submits: int | None
    skip_recorded: bool
    rehearse: bool
    retry_failed: bool
    entered: Sequence[int] | None
    not_entered: Sequence[int] | None
    similar: Similar | None
    start_over: bool
    workers: int | None

    def refuse_any(self, *, but_for_each: bool) -> None:
        """Without a sheet, only the options that a for-each has too make sense."""
        allowed = ("out", "rehearse", "start_over") if but_for_each else ("out",)
        for option in fields(self):
            chosen = getattr(self, option.name)
            if option.name not in allowed and chosen is not None and chosen is not False:
                raise SetupError(f"--{option.name.replace('_', '-')} is for the rows of a sheet. Add --data SHEET.")

    def plan(self, automation: "Automation", data: Path, fixed: Mapping[str, str]) -> "Plan":
        """Everything that can be wrong with the input is found here, before a browser opens."""
        from webhand.automation.rows.binding import check_supplies
        from webhand.automation.rows.column_mapping import expected_headings
        from webhand.automation.rows.named_records import named_records
        from webhand.automation.rows.plan import MissingColumnError, lay_out, make_plan
        from webhand.sheets.csv_reader import AmbiguousEncodingError
        from webhand.sheets.reader import read_sheet

        choices = self._choices(fixed)
        expected = {*expected_headings(automation), *choices.columns.values()}
        try:
            sheet = read_sheet(data, self.worksheet or "", expected, self._known_encoding())
        except AmbiguousEncodingError as error:
            raise SetupError(
                f"{error} Or add --encoding cp1252 for the first, {error.other} for the second."
            ) from error
        if plain := sorted(choices.rows.keys() - sheet.non_records.keys()):
            raise SetupError(f"Row {plain[0]} of {data.name} is not in doubt. Name only the rows that webhand lists.")
        try:
            plan = make_plan(automation, sheet, choices)
        except MissingColumnError as error:
            name = error.names[0]
            cure = f"Add it, name it with --column {name}=HEADING, or use one value for all with --set {name}=VALUE."
            raise SetupError(f"{error} {cure}") from error
        except AmbiguousValueError as error:
            raise SetupError(f"{error} {CURES[error.kind]}") from error
        used = lay_out(automation, sheet, choices).columns.values()
        for record in named_records(automation, sheet).values():
            if record.column not in used and len(set(sheet.column(record.column))) > 1:
                raise SetupError(
                    f'Every row would go to "{record.recorded}", which the automation picks from a list, though the'
                    f" column {record.column} names others. Run the sheet once in the window, which makes the"
                    " automation follow that column."
                )
        check_supplies(plan, find_secret)
        return plan

    def _known_encoding(self) -> str:
        try:
            return codecs.lookup(self.encoding).name if self.encoding else ""
        except LookupError as error:
            raise SetupError(f"No encoding is called {self.encoding}. Name one such as cp1252 or utf-8.") from error

    def _choices(self, fixed: Mapping[str, str]) -> "Choices":
        from webhand.automation.rows.cell_values import Choices

        maps: dict[str, dict[str, str]] = {}
        for written in self.map or ():
            name, pair = _halves(written, ":", "--map sex:F=Female")
            cell, value = _halves(pair, "=", "--map sex:F=Female")
            maps.setdefault(name, {})[cell] = value
        said = {
            "columns": dict(_halves(written, "=", "--column town=City") for written in self.column or ()),
            "fixed": fixed,
            "maps": maps,
            "dates": self.dates and self.dates.value,
            "decimals": self.decimals and self.decimals.value,
            "blanks": self.blanks.value if self.blanks else "keep",
            "hidden_rows": self.hidden_rows,
            "rows": dict.fromkeys(_numbers(self.include_rows), True)
            | dict.fromkeys(_numbers(self.exclude_rows), False),
            "once": self.once,
            "submits": self.submits and self.submits - 1,
        }
        return Choices.model_validate({**said, "skip_recorded": self.skip_recorded, "rehearse": self.rehearse})


def _numbers(written: str | None) -> list[int]:
    try:
        return [int(number) for number in (written or "").replace(",", " ").split()]
    except ValueError as error:
        raise SetupError(f'"{written}" is not a list of rows. Write it as in 4,9.') from error


def _halves(written: str, mark: str, example: str) -> tuple[str, str]:
    left, found, right = written.partition(mark)
    if not found or not left.strip():
        raise SetupError(f'"{written}" lacks a part. Write it as in {example}.')
    return left.strip(), right.strip()
