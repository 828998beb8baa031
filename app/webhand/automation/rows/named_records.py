"""Records that steps picked from a list, where a column of the sheet names the one to pick for each row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from webhand.automation.format import Act, Automation, references
from webhand.automation.page_lists import item_path
from webhand.automation.record_finder import typed_texts
from webhand.automation.rows.column_mapping import needs_of
from webhand.automation.step_tree import StepPath, splice, step_at, step_target, walk, with_target
from webhand.automation.variables import names_in_use
from webhand.browser.records import AROUND_THE_CONTENT, Hit, cells_of, hits_in, key_from, names_in
from webhand.core.targets import Description, RecordKey, Target
from webhand.core.values import Variable, fresh_name
from webhand.sheets.reader import Sheet
from webhand.text.matching import fold


@dataclass(frozen=True, slots=True)
class NamedRecord:
    column: str
    recorded: str
    """What the column calls the record that the steps were shown on."""
    keys: dict[StepPath, RecordKey] = field(default_factory=dict)


def named_records(automation: Automation, sheet: Sheet) -> dict[str, NamedRecord]:
    """By the name that each one's variable would have. Values that are entered must be variables already."""
    needs = needs_of(automation)
    taken = {*names_in_use(automation), *(need.name for need in needs)}
    entered = {fold(need.recorded) for need in needs}
    found: dict[str, NamedRecord] = {}
    for path, target in _fixed_targets(automation):
        about = target.description
        if _follows_a_search(automation, path, about):
            continue
        for own_name, cells in ((True, [about.name] * (about.role == "link")), (False, cells_of(about.row))):
            if named := _cell_naming(cells, sheet, () if own_name else (*entered, fold(about.name))):
                column, cell, hit = named
                known = (name for name, each in found.items() if (each.column, each.recorded) == (column, cell))
                name = next(known, None) or fresh_name(column, {*taken, *found})
                record = found.setdefault(name, NamedRecord(column, cell))
                record.keys[path] = key_from({Variable(variable=name): hit}, own_name=own_name)
                break
    return found


def with_named_records(automation: Automation, records: Mapping[str, NamedRecord]) -> Automation:
    steps = automation.steps
    for record in records.values():
        for path, key in record.keys.items():
            step = step_at(automation, path)
            if target := step_target(step):
                steps = splice(steps, path, 1, with_target(step, target.model_copy(update={"record": key})))
    defaults = {name: record.recorded for name, record in records.items()}
    return automation.model_copy(update={"steps": steps, "variables": {**automation.variables, **defaults}})


def _fixed_targets(automation: Automation) -> Iterator[tuple[StepPath, Target]]:
    for path, step in walk(automation.steps, enabled_only=True):
        if not (isinstance(step, Act) and (target := step_target(step))):
            continue
        varies = item_path(target) or target.query or any(references(target))
        if not varies and target.description.region not in AROUND_THE_CONTENT:
            yield path, target


def _follows_a_search(automation: Automation, path: StepPath, about: Description) -> bool:
    """Replay finds such a record by what was typed."""
    typed = typed_texts(automation.model_copy(update={"steps": automation.steps[: path[0]]}))
    return any(hit and hit.fit != "words" for hit in hits_in([about.name, *cells_of(about.row)], typed))


def _cell_naming(shown: Sequence[str], sheet: Sheet, ignored: Sequence[str]) -> tuple[str, str, Hit] | None:
    """Only a row's first words name it, before or after a code such as `C-70`. Its other cells describe it.

    A number counts only in the sheet's first row: in a long sheet, some quantity equals it by chance.
    """
    worded = [cell for cell in shown if not any(map(str.isdigit, cell))]
    first = {name for cells in (shown, worded) for name, hit in names_in(cells).items() if hit.leading}
    names = {name: hit for name, hit in names_in(shown).items() if name in first and name not in ignored}
    for index, row in enumerate(sheet.rows if names else ()):
        fitting = [
            (column, cell, hit)
            for column, cell in zip(sheet.columns, row.cells, strict=True)
            if (hit := names.get(fold(cell))) and (index == 0 or any(map(str.isalpha, cell)))
        ]
        if fitting:
            return max(fitting, key=lambda each: len(set(sheet.column(each[0]))))
    return None
