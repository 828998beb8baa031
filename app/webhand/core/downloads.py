"""Naming a downloaded file."""

from collections.abc import Container
from itertools import count
from pathlib import Path


def unused_path(folder: Path, name: str, reserved: Container[Path] = ()) -> Path:
    """`report.pdf`, or else `report (1).pdf` and so on: a download never replaces a file."""
    path = wanted = folder / Path(name).name
    numbers = count(1)
    while path.exists() or path in reserved:
        path = wanted.with_stem(f"{wanted.stem} ({next(numbers)})")
    return path
