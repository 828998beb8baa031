"""JSON from a file that a person chose, and may have edited."""

import json
from collections.abc import Callable
from typing import Any

from webhand.core.errors import SetupError
from webhand.core.i18n import tr


def count_values(content: bytes) -> int:
    """Roughly. A value costs far more memory once read than it takes in the file, so count them before decoding."""
    return sum(map(content.count, b",[{"))


def decode_json(content: bytes, name: str, damaged: Callable[[str, str], SetupError]) -> Any:
    """`damaged` makes the error from the file's name and the reason."""
    try:
        return json.loads(content)
    except UnicodeDecodeError as error:
        raise SetupError(
            tr("{source} is not Unicode text. If you edited it, save it again as UTF-8.", source=name)
        ) from error
    except json.JSONDecodeError as error:
        why = tr("it cannot be read from line {line}, column {column}", line=error.lineno, column=error.colno)
        raise damaged(name, why if content.strip() else tr("it is empty")) from error
    except (RecursionError, ValueError) as error:
        raise damaged(name, tr("it is nested too deeply, or holds an endless number")) from error
