"""`--out` for the rows that a run collects."""

from pathlib import Path

from webhand.cli.output import note
from webhand.core.errors import SetupError
from webhand.core.steps import RunResult
from webhand.core.wording import counted
from webhand.sheets.writing import check_destination, write_table


def check_out(out: Path | None, *inputs: Path | None) -> None:
    """A place that cannot be written to is found out before the run."""
    if out is None:
        return
    if out.resolve() in [path.resolve() for path in inputs if path]:
        raise SetupError(f"The rows would overwrite {out.name} itself. Give --out another name.")
    check_destination(out)


def write_rows(result: RunResult, out: Path | None) -> None:
    """The rows of a run that was not done go beside the file, so that they never pass for the whole list."""
    table, is_done = result.table, result.status == "done"
    if out and table and (is_done or table.rows):
        path = out if is_done else out.with_stem(f"{out.stem}-unfinished")
        write_table(path, table.columns, table.rows)
        note(f"Wrote {counted(len(table.rows), 'row')} to {path}.")
    elif out and is_done:
        note(f'Nothing was collected, so {out} was not written. Add a step such as "Collect all the items".')
    elif table and is_done:
        note("To save the rows, add --out with the name of a .csv, .xlsx or .json file.")
