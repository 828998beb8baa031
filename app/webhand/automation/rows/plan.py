"""Every row's values, worked out and checked before anything runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from webhand.automation.format import Automation, references
from webhand.automation.rows.cell_values import Choices, read_column, same_text
from webhand.automation.rows.column_mapping import Need, match_columns, needs_of
from webhand.automation.stages import sign_in_length, submitting_step
from webhand.automation.variables import names_in_use
from webhand.core.errors import SetupError
from webhand.core.i18n import tr, translatable
from webhand.core.masking import MASK
from webhand.core.values import Variable
from webhand.sheets.cells import Row
from webhand.sheets.headings import heading_key
from webhand.sheets.reader import Sheet
from webhand.text.dates import date_readings

_DOUBTS = {
    "total": translatable("It may be a total rather than a record. Say whether to enter it."),
    "heading": translatable("It may be a row of headings rather than a record. Say whether to enter it."),
    "note": translatable("It may be a note rather than a record. Say whether to enter it."),
}


class MissingColumnError(SetupError):
    def __init__(self, sheet: Sheet, names: Sequence[str]) -> None:
        self.names = names
        super().__init__(
            tr(
                "{name} has no column for {names}. Its columns are: {columns}.",
                name=sheet.path.name,
                names=", ".join(names),
                columns=", ".join(sheet.columns),
            )
        )


@dataclass(frozen=True, slots=True)
class PlannedRow:
    number: int
    values: Mapping[str, str]
    problem: str = ""


@dataclass(frozen=True, slots=True)
class Layout:
    """How the automation and the sheet fit together, even if a column is still missing."""

    once: int
    submits: int | None
    needs: Sequence[Need]
    columns: Mapping[str, str]
    """By the name of each need that has one."""

    @property
    def supplied(self) -> list[Need]:
        return [need for need in self.needs if need.name in self.columns]

    def masked(self, sheet: Sheet, row: Row) -> list[str]:
        """The row's cells, fit to show or to save."""
        secret = {self.columns[need.name] for need in self.supplied if need.kind == "secret"}
        return [MASK if column in secret else cell for column, cell in zip(sheet.columns, row.cells, strict=True)]


@dataclass(frozen=True, slots=True)
class Plan:
    automation: Automation
    sheet: Sheet
    choices: Choices
    layout: Layout
    rows: Sequence[PlannedRow]
    recorded: int | None
    """The number of the row that the automation was recorded with, if the sheet has it."""
    included: Mapping[int, bool]
    """What the person has said about rows that may not be records."""

    @property
    def title(self) -> str:
        title = tr("{automation}, for {sheet}", automation=self.automation.name, sheet=self.sheet.path.name)
        return tr("Rehearsal: {run}", run=title) if self.choices.rehearse else title


def lay_out(automation: Automation, sheet: Sheet, choices: Choices) -> Layout:
    once = _usual_once(automation, sheet, choices) if choices.once is None else choices.once
    if not 0 <= once < len(automation.steps):
        raise SetupError(
            tr("That leaves none of the steps of {name} for the rows. Run fewer of them once.", name=automation.name)
        )
    submits = submitting_step(automation.steps, once) if choices.submits is None else choices.submits
    if submits is not None and not once <= submits < len(automation.steps):
        raise SetupError(
            tr(
                "The step that submits must be one of steps {once} to {count}.",
                once=once + 1,
                count=len(automation.steps),
            )
        )
    needs = needs_of(automation, once)
    free = [need for need in needs if need.name not in choices.fixed]
    chosen = {name: column and _column(sheet, column) for name, column in choices.columns.items()}
    columns = {name: column for name, column in (match_columns(free, sheet.columns) | chosen).items() if column}
    return Layout(once, submits, needs, {need.name: columns[need.name] for need in free if need.name in columns})


def make_plan(automation: Automation, sheet: Sheet, choices: Choices) -> Plan:
    """Raises `MissingColumnError`, `AmbiguousError` or another `SetupError`. A bad cell spoils only its row."""
    layout = lay_out(automation, sheet, choices)
    _check(automation, sheet, choices, layout)
    hidden = (row.number for row in (*sheet.rows, *sheet.left_out) if is_only_hidden(sheet, row, choices))
    included = dict.fromkeys(hidden, choices.hidden_rows) | choices.rows
    sheet = sheet.deciding(included)
    if not sheet.rows:
        raise SetupError(tr("Every row of {name} is hidden, or is a total or a note.", name=sheet.path.name))
    doubts = {row.number: what.kind for row in sheet.rows if (what := sheet.non_records.get(row.number))}
    row_problems = {
        **sheet.problems,
        **{number: tr(_DOUBTS[kind]) for number, kind in doubts.items() if number not in included},
    }
    cells = {name: sheet.column(column) for name, column in layout.columns.items()}
    readings = {
        need.name: read_column(need, layout.columns[need.name], cells[need.name], choices) for need in layout.supplied
    }
    rows = []
    for index, row in enumerate(sheet.rows):
        values = {name: column[index].text for name, column in readings.items()}
        problems = [row_problems.get(row.number), *(column[index].problem for column in readings.values())]
        if any(column[index] for column in cells.values()):  # Notes beside the table are not a row to enter.
            rows.append(PlannedRow(row.number, values, next(filter(None, problems), "")))
    if not rows:
        raise SetupError(
            tr("The columns that are used are empty in every row of {name}. Fill them in first.", name=sheet.path.name)
        )
    return Plan(automation, sheet, choices, layout, rows, _recorded_row(layout, rows), included)


def is_only_hidden(sheet: Sheet, row: Row, choices: Choices) -> bool:
    """Whether the choice about hidden rows settles it. A hidden total is still a total once those are entered."""
    return row.hidden and (not choices.hidden_rows or sheet.non_records[row.number].kind == "hidden")


def _usual_once(automation: Automation, sheet: Sheet, choices: Choices) -> int:
    """Signing in is done once, unless the sheet has a password for each row, or a name that later steps use too."""
    length = sign_in_length(automation.steps)
    entered = {found.variable for found in references(automation.steps[:length]) if isinstance(found, Variable)}
    secrets = [need for need in needs_of(automation) if need.kind == "secret"]
    shared = [need for need in needs_of(automation, length) if need.name in entered]
    free = [need for need in (*secrets, *shared) if need.name not in choices.fixed]
    return 0 if match_columns(free, sheet.columns) or any(choices.columns.get(need.name) for need in free) else length


def _column(sheet: Sheet, wanted: str) -> str:
    alike = (column for column in sheet.columns if heading_key(column) == heading_key(wanted))
    if found := wanted if wanted in sheet.columns else next(alike, None):
        return found
    raise SetupError(
        tr(
            "{name} has no column called {wanted}. Choose one of: {columns}.",
            name=sheet.path.name,
            wanted=wanted,
            columns=", ".join(sheet.columns),
        )
    )


def _check(automation: Automation, sheet: Sheet, choices: Choices, layout: Layout) -> None:
    names = [need.name for need in layout.needs]
    for name in (*choices.columns, *choices.maps):
        if name not in (*names, *names_in_use(automation), *(need.name for need in needs_of(automation))):
            raise SetupError(f"{automation.name} takes nothing called {name}. Choose one of: {', '.join(names)}.")
    if not names:
        raise SetupError(
            tr("{name} would do the same for every row. Make a variable of each value first.", name=automation.name)
        )
    given = {*layout.columns, *choices.fixed}
    missing = [need.name for need in layout.needs if need.required and need.name not in given]
    if missing or not layout.columns:
        raise MissingColumnError(sheet, missing or names)
    if choices.rehearse and layout.submits is None:
        raise SetupError(
            tr("No step of {name} submits anything, so a rehearsal would be the real thing.", name=automation.name)
        )


def _recorded_row(layout: Layout, rows: Sequence[PlannedRow]) -> int | None:
    def is_recorded(need: Need, value: str) -> bool:
        dates = date_readings(need.recorded).values() if need.kind == "date" else ()
        return same_text(value, need.recorded) or value in dates

    told = [need for need in layout.supplied if need.recorded and need.required]
    alike = (row for row in rows if told and all(is_recorded(need, row.values[need.name]) for need in told))
    return next((row.number for row in alike), None)
