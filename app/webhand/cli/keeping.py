"""What is kept of a finished run. A failure here is only mentioned, or the run would look as if it needed repeating."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from webhand.cli.output import note
from webhand.core.errors import SetupError
from webhand.core.steps import RunResult
from webhand.storage.history import History

if TYPE_CHECKING:
    from webhand.automation.format import Automation


def keep_in_history(
    title: str,
    result: RunResult,
    started: datetime,
    file: Path | None = None,
    remembered: Mapping[str, list[str]] | None = None,
) -> None:
    try:
        History().add(title, result, started, file and file.absolute(), remembered)
    except SetupError as error:
        note(str(error))


def keep_repairs(file: Path, saved: "Automation", repaired: "Automation") -> None:
    """The file keeps its own start address, wherever this run began."""
    from webhand.automation.files import replace_automation

    try:
        replace_automation(file, saved, repaired.model_copy(update={"start": saved.start}))
    except SetupError as error:
        note(str(error))
    else:
        note(f"Saved the repairs in {file}.")
