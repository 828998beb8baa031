"""The one way to reach the files that ship with webhand."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries `resources/` and `models/` inside the package; a checkout has them at its root.
_ROOT = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent.parent

SHIPPED_MODELS = _ROOT / "models"


def resource_path(name: str) -> Path:
    return _ROOT / "resources" / name


@cache
def resource_text(name: str) -> str:
    return resource_path(name).read_text(encoding="utf-8")
