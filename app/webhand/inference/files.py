"""Large files: whether there is room for them, and copying them with progress."""

import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import psutil

from webhand.core.errors import SetupError
from webhand.core.i18n import tr, translatable

Progress: TypeAlias = Callable[[str, int, int], None]
"""Called with what is being done, the bytes done so far and the bytes in all."""
_CHUNK = 8 << 20
SMALLER_MODEL = translatable("Close other programs, or choose a smaller model (see: webhand models list).")
_WORKING_MEMORY = 0.7e9


def size_in_words(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def check_room(folder: Path, needed: float) -> None:
    free = shutil.disk_usage(folder).free
    if needed > free:
        raise SetupError(
            tr(
                "The model needs {needed} and the disk has {free} free. Make room, or set WEBHAND_MODELS to a "
                "folder on another disk.",
                needed=size_in_words(needed),
                free=size_in_words(free),
            )
        )


def size_of(path: Path) -> int:
    """Of a file, or of all the files in a folder."""
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def copy_files(places: Mapping[Path, Path], progress: Progress) -> None:
    """Copy each key to its value. On the same disk a file is only given a second name, which takes no room."""
    left = {source: place for source, place in places.items() if not _linked(source, place)}
    done, total = 0, sum(map(size_of, left))
    for source, place in left.items():
        check_room(place.parent, total - done)
        with source.open("rb") as original, place.open("wb") as copy:
            while chunk := original.read(_CHUNK):
                done += copy.write(chunk)
                progress("Copying", done, total)


def _linked(source: Path, place: Path) -> bool:
    place.parent.mkdir(parents=True, exist_ok=True)
    place.unlink(missing_ok=True)
    with suppress(OSError):
        place.hardlink_to(source.resolve())
    return place.exists()


def check_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise SetupError(
            tr(
                "Cannot read the model file {path}: {strerror}. Check the path, or choose another model (see: "
                "webhand models list).",
                path=path,
                strerror=error.strerror,
            )
        ) from error
    if not b"GGUF".startswith(start):
        raise SetupError(
            tr("{path} is not a GGUF model file. Choose one that is (see: webhand models list).", path=path)
        )


def vision_files(path: Path) -> tuple[Path, Path]:
    """A vision model's own file and its projector, given the first or the folder that holds both."""
    folder = path if path.is_dir() else path.parent
    projectors = sorted(folder.glob("*mmproj*.gguf"))
    models = sorted(set(folder.glob("*.gguf")) - set(projectors)) if path.is_dir() else [path]
    for file in (*models, *projectors):
        check_gguf(file)
    if len(models) != 1 or len(projectors) != 1:
        raise SetupError(
            tr(
                "A vision model is two GGUF files, one with “mmproj” in its name, and {folder} does not hold just"
                " those. Put the two in a folder of their own.",
                folder=folder,
            )
        )
    return models[0], projectors[0]


def check_memory(path: Path) -> None:
    check_free_memory(path.name, path.stat().st_size + _WORKING_MEMORY)


def check_free_memory(what: str, needed: float) -> None:
    free = psutil.virtual_memory().available + psutil.swap_memory().free
    if needed > free:
        raise SetupError(
            tr(
                "{what} needs about {needed} of memory and only {free} is free. {smaller_model}",
                what=what,
                needed=size_in_words(needed),
                free=size_in_words(free),
                smaller_model=tr(SMALLER_MODEL),
            )
        )


def is_whole(path: Path) -> bool:
    """Whether the file holds every tensor that it lists. This takes seconds."""
    from gguf import GGUFReader  # slow to import

    try:
        return bool(GGUFReader(path).tensors)
    except (OSError, ValueError, IndexError, KeyError):
        return False


def damaged(path: Path) -> SetupError:
    return SetupError(
        tr(
            "The model file {path} is incomplete or damaged. Download it again (webhand models get, for a listed"
            " model).",
            path=path,
        )
    )
