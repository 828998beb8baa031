"""How long work reports on itself."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int], None]
"""Called with what is being done, the bytes done so far and the bytes in all."""


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.1f} GB"
