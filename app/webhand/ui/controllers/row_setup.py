"""A run for every row while the person is still setting it up in the window."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from webhand.automation.format import references
from webhand.automation.rows.cell_values import Choices
from webhand.automation.rows.column_mapping import Need, expected_headings, fixed_values, needs_of, with_variables
from webhand.automation.rows.journal import Entry, Journal
from webhand.automation.rows.named_records import named_records, with_named_records
from webhand.automation.rows.plan import MissingColumnError, Plan, lay_out, make_plan
from webhand.automation.rows.preview import Notice, notices
from webhand.automation.rows.progress import Ledger
from webhand.automation.rows.status import tally
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.record import Record
from webhand.core.values import Variable
from webhand.sheets.reader import read_sheet
from webhand.storage.folders import home_folder
from webhand.storage.versioned_json import load_document, save_document
from webhand.text.ambiguity import AmbiguousValueError
from webhand.ui.controllers.library_model import Saved
from webhand.ui.controllers.replays import secrets_to_ask, variables_to_ask

T = TypeVar("T")
VERSION = 1


class _Kept(Record):
    """The choices that hold for any sheet. Erasing on a blank cell is chosen anew each time."""

    columns: dict[str, str]
    maps: dict[str, dict[str, str]]


class Draft:
    """Making one reads the file, so that is for the worker. Columns and replacements are kept for the next time.

    A fixed value or record that is given a column becomes a variable in `automation`, to be saved if the rows are run.
    """

    def __init__(self, saved: Saved, path: Path, worksheet: str = "") -> None:
        self.saved = saved
        self._kept_in = home_folder("rows") / saved.path.name
        kept = self._kept()
        self._fixed = fixed_values(saved.automation)
        self._all_variable = with_variables(saved.automation, self._fixed)
        self.sheet = read_sheet(path, worksheet, {*expected_headings(self._all_variable), *kept.columns.values()})
        self._records = named_records(self._all_variable, self.sheet)
        self._optional = {*self._fixed, *self._records}
        self._entries: list[Entry] | SetupError
        try:
            self._entries = Journal(saved.path, saved.automation, self.sheet).read()
        except SetupError as error:
            self._entries = error
        self.plan: Plan | None = None
        self.problem = ""
        """Why the rows cannot run yet."""
        self.notices: list[Notice] = []
        self.doubts: dict[str, AmbiguousValueError] = {}
        """What had to be asked, by the name of the choice that answers it."""
        self.choices = Choices()
        names = {need.name for need in needs_of(saved.automation)}
        columns = {name: each for name, each in kept.columns.items() if name in names and each in self.sheet.columns}
        self.change(
            columns=self._likely_columns() | {name: each.column for name, each in self._records.items()} | columns,
            maps={name: pairs for name, pairs in kept.maps.items() if name in names},
            skip_recorded=True,
        )

    @property
    def needs(self) -> list[Need]:
        """Whatever a column can supply."""
        needs = needs_of(with_named_records(self._all_variable, self._records), self.layout.once)
        return [replace(need, required=False) if need.name in self._optional else need for need in needs]

    def change(self, **choices: object) -> None:
        self.choices = self.choices.model_copy(update=choices)
        varied = {name: path for name, path in self._fixed.items() if name in self.choices.columns}
        records = {name: each for name, each in self._records.items() if name in self.choices.columns}
        self.automation = with_named_records(with_variables(self.saved.automation, varied), records)
        self.layout = lay_out(self.automation, self.sheet, self.choices)
        self.plan, self.problem, self.notices = None, "", []
        if self._optional and not self.layout.columns and not any(need.required for need in self.layout.needs):
            self.problem = tr("Choose a column for each thing that differs from row to row.")
            return
        try:
            self.plan = make_plan(self.automation, self.sheet, self.choices)
        except MissingColumnError as error:
            missing = (need.words for need in self.layout.needs if need.name in error.names)
            self.problem = tr("Choose a column for {names}.", names=", ".join(missing))
        except AmbiguousValueError as error:
            self.doubts[error.kind], self.problem = error, tr("{error} Choose which.", error=error)
        except SetupError as error:
            self.problem = str(error)
        else:
            self.notices = notices(self.plan)
            if doubtful := next((notice.rows for notice in self.notices if notice.topic == "doubtful"), None):
                self.problem = tr("Choose whether to enter row {number}.", number=doubtful[0])

    def use_column(self, need: Need, column: str) -> None:
        """With no column, every row gets the value that was recorded."""
        if not column and need.name in self._optional:
            self.change(columns=_without(self.choices.columns, need), maps=_without(self.choices.maps, need))
            return
        fixed = _without(self.choices.fixed, need)
        if not column and need.required:
            fixed[need.name] = need.recorded
        self.change(columns={**self.choices.columns, need.name: column}, fixed=fixed)

    def replace_values(self, need: Need, pairs: dict[str, str]) -> None:
        self.change(maps={**self.choices.maps, need.name: pairs})

    def cells_of(self, need: Need) -> list[str]:
        """The different things that its column says."""
        cells = filter(None, self.sheet.column(self.layout.columns[need.name]))
        return list({cell.casefold(): cell for cell in cells}.values())

    def earlier_runs(self) -> str:
        """Which of these rows have been entered before, or may have been."""
        if isinstance(self._entries, SetupError):
            return str(self._entries)
        row_results = Ledger(self.plan, self._entries).row_results.values() if self.plan and self._entries else ()
        if known := tally(each for each in row_results if each.status in ("earlier", "unsure")):
            return tr("From earlier runs: {rows}. Only the other rows will run.", rows=known)
        return ""

    def left_to_ask(self) -> tuple[dict[str, str], list[str]]:
        """The variables of the steps that run once, with their defaults, and the secrets that no column holds."""
        automation = self.automation
        once = references(automation.steps[: self.layout.once])
        names = {found.variable for found in once if isinstance(found, Variable)}
        variables = {name: text for name, text in variables_to_ask(automation).items() if name in names}
        return variables, [name for name in secrets_to_ask(automation) if name not in self.layout.columns]

    def keep(self) -> None:
        kept = _Kept(columns=dict(self.layout.columns), maps=self.choices.maps)
        with suppress(SetupError):  # It only saves choosing them again.
            save_document(self._kept_in, kept, VERSION)

    def _likely_columns(self) -> dict[str, str]:
        """Only for a plain recording. Whoever has made variables has left the other values fixed on purpose."""
        if not self._fixed or self.saved.automation.variables:
            return {}
        layout = lay_out(self._all_variable, self.sheet, Choices())
        matched = dict(layout.columns)
        first_row = dict(zip(self.sheet.columns, self.sheet.rows[0].cells, strict=True)) if self.sheet.rows else {}
        for need in layout.needs:  # It was probably recorded with the first row.
            same = [column for column, cell in first_row.items() if cell and cell == need.recorded]
            if len(same) == 1 and same[0] not in matched.values():
                matched.setdefault(need.name, same[0])
        return {name: column for name, column in matched.items() if name in self._fixed}

    def _kept(self) -> Choices:
        with suppress(SetupError):
            return load_document(self._kept_in, Choices, VERSION)
        return Choices()


def _without(chosen: Mapping[str, T], need: Need) -> dict[str, T]:
    return {name: choice for name, choice in chosen.items() if name != need.name}
