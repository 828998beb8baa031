"""A collection that is under way, kept on disk so that it can be carried on after Stop or a crash."""

from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from webhand.core.errors import SetupError
from webhand.core.listings import Collection
from webhand.core.record import Record
from webhand.engine.collecting.gathering import Progress
from webhand.storage.files import read_limited, write_atomically

MOST_MEGABYTES = 500


class Unfinished(Record):
    version: Literal[1] = 1
    collection: Collection
    start: str
    progress: Progress


def save_unfinished(unfinished: Unfinished, path: Path) -> None:
    write_atomically(path, unfinished.model_dump_json().encode())


def load_unfinished(path: Path) -> Unfinished:
    try:
        return Unfinished.model_validate_json(read_limited(path, MOST_MEGABYTES))
    except ValidationError as error:
        raise SetupError(
            f"An unfinished table in {path} is damaged, or is from a newer webhand. Collect the list again."
        ) from error
