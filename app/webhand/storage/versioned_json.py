"""A record in a JSON file that says which version wrote it."""

import json
from pathlib import Path
from typing import TypeVar

from webhand.core.errors import SetupError
from webhand.core.i18n import tr, translatable
from webhand.core.record import Record
from webhand.storage.atomic_files import read_limited, write_atomically

R = TypeVar("R", bound=Record)
MOST_MEGABYTES = 5
START_AFRESH = translatable("Correct it, or delete it to start afresh.")


def load_document(path: Path, kind: type[R], version: int) -> R:
    """With no file, the record's defaults."""
    return read_document(path, kind, version) if path.exists() else kind()


def read_document(
    path: Path, kind: type[R], version: int, *, cure: str = START_AFRESH, megabytes: int = MOST_MEGABYTES
) -> R:
    """Raises `SetupError`, and never touches the file, if it is missing, damaged or from a newer webhand."""
    content = read_limited(path, megabytes)
    try:
        fields = dict(json.loads(content))
        if fields.pop("version") <= version:
            return kind.model_validate(fields)
    except (ValueError, TypeError, LookupError, RecursionError, SetupError) as error:
        raise SetupError(tr("{path} is damaged. {cure}", path=path, cure=tr(cure))) from error
    raise SetupError(tr("{path} was written by a newer webhand. Update webhand to use it.", path=path))


def save_document(path: Path, record: Record, version: int) -> None:
    document = {"version": version, **record.model_dump(mode="json")}
    write_atomically(path, (json.dumps(document, indent=2) + "\n").encode())
