"""Where webhand keeps things."""

import os
from pathlib import Path

import platformdirs

from webhand.core.errors import SetupError


def home_folder(*parts: str) -> Path:
    """The folder for automations, history, settings and the browser profile, or one inside it."""
    return _folder("WEBHAND_HOME", platformdirs.user_data_path("webhand", appauthor=False), parts)


def models_folder(*parts: str) -> Path:
    """The folder for downloaded models, or one inside it."""
    return _folder("WEBHAND_MODELS", platformdirs.user_cache_path("webhand", appauthor=False) / "models", parts)


def _folder(variable: str, default: Path, parts: tuple[str, ...]) -> Path:
    root = Path(os.environ.get(variable) or default).expanduser().absolute()
    folder = root.joinpath(*parts)
    try:
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot use the folder {folder}: {error.strerror}. Set {variable} to another.") from error
    return folder
