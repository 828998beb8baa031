"""Names that tell things apart, and paths as a person writes them."""

import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path


def numbered(name: str, separator: str = " ") -> Iterator[str]:
    """The name itself, then `name 2`, `name 3` and so on without end."""
    yield name
    yield from (f"{name}{separator}{number}" for number in count(2))


def written_path(text: str) -> Path:
    """With `~` as the home folder. `Path.expanduser` would raise on a `~user` that does not exist."""
    return Path(os.path.expanduser(text))  # noqa: PTH111
