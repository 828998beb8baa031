"""A run for every row while the person is still setting it up in the window."""

from contextlib import suppress
from pathlib import Path

from webhand.automation.format import references
from webhand.automation.rows.choices import Choices
from webhand.automation.rows.journal import Journal
from webhand.automation.rows.ledger import Ledger
from webhand.automation.rows.needs import Need, expected_headings, needs_of
from webhand.automation.rows.plan import MissingColumnError, Plan, lay_out, make_plan
from webhand.automation.rows.standings import tally
from webhand.core.errors import SetupError
from webhand.core.values import Variable
from webhand.runtime.replays import Saved, secrets_to_ask, variables_to_ask
from webhand.sheets.reading import read_sheet
from webhand.sheets.spellings import AmbiguousError
from webhand.storage.documents import load_document, save_document
from webhand.storage.folders import home_folder

VERSION = 1


class Draft:
    """Making one reads the file, so that is for the worker. Columns and replacements are kept for the next time."""

    def __init__(self, saved: Saved, path: Path, worksheet: str = "") -> None:
        self.saved = saved
        self._kept_in = home_folder("rows") / saved.path.name
        kept = self._kept()
        self.sheet = read_sheet(path, worksheet, {*expected_headings(saved.automation), *kept.columns.values()})
        self.plan: Plan | None = None
        self.problem = ""
        """Why there is no plan."""
        self.doubts: dict[str, AmbiguousError] = {}
        """What had to be asked, by the name of the choice that answers it."""
        self.choices = Choices()
        names = {need.name for need in needs_of(saved.automation)}
        self.change(
            columns={name: each for name, each in kept.columns.items() if name in names and each in self.sheet.columns},
            maps={name: pairs for name, pairs in kept.maps.items() if name in names},
            skip_recorded=True,
        )

    def change(self, **choices: object) -> None:
        self.choices = self.choices.model_copy(update=choices)
        self.layout = lay_out(self.saved.automation, self.sheet, self.choices)
        self.plan, self.problem = None, ""
        try:
            self.plan = make_plan(self.saved.automation, self.sheet, self.choices)
        except MissingColumnError as error:
            self.problem = f"Choose a column for {', '.join(error.names)}."
        except AmbiguousError as error:
            self.doubts[error.kind], self.problem = error, f"{error} Choose which."
        except SetupError as error:
            self.problem = str(error)

    def use_column(self, need: Need, column: str) -> None:
        """With no column, every row gets the value that was recorded."""
        fixed = {name: text for name, text in self.choices.fixed.items() if name != need.name}
        if not column and need.required:
            fixed[need.name] = need.recorded
        self.change(columns={**self.choices.columns, need.name: column}, fixed=fixed)

    def replace_values(self, need: Need, pairs: dict[str, str]) -> None:
        self.change(maps={**self.choices.maps, need.name: pairs})

    def cells_of(self, need: Need) -> list[str]:
        """The different things that its column says."""
        cells = filter(None, self.sheet.column(self.layout.columns[need.name]))
        return list({cell.casefold(): cell for cell in cells}.values())

    def unfinished(self) -> str:
        """How an earlier run of these rows was left, if it got anywhere."""
        try:
            earlier = Journal(self.saved.path, self.sheet).read()
        except SetupError as error:
            return str(error)
        if self.plan and any(standing.status in ("done", "unsure") for standing in earlier.values()):
            standings = Ledger(self.plan, earlier).standings.values()
            return f"An earlier run was left unfinished: {tally(standings)}. Only the rows that are left will run."
        return ""

    def left_to_ask(self) -> tuple[dict[str, str], list[str]]:
        """The variables of the steps that run once, with their defaults, and the secrets that no column holds."""
        automation = self.saved.automation
        once = references(automation.steps[: self.layout.once])
        names = {found.variable for found in once if isinstance(found, Variable)}
        variables = {name: text for name, text in variables_to_ask(automation).items() if name in names}
        return variables, [name for name in secrets_to_ask(automation) if name not in self.layout.columns]

    def keep(self) -> None:
        kept = Choices(columns=dict(self.layout.columns), maps=self.choices.maps)
        with suppress(SetupError):  # It only saves choosing them again.
            save_document(self._kept_in, kept, VERSION)

    def _kept(self) -> Choices:
        with suppress(SetupError):
            return load_document(self._kept_in, Choices, VERSION)
        return Choices()
