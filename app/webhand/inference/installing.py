"""Puts models into the models folder. A model appears there whole or not at all."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from filelock import FileLock, Timeout

from webhand.core.errors import SetupError
from webhand.inference import catalog, hub, importer, vision_importer
from webhand.inference.catalog import Entry, Kind
from webhand.inference.progress import Progress
from webhand.inference.weights import check_gguf, damaged, is_whole
from webhand.storage.folders import models_folder


def install(entry: Entry, progress: Progress, *, convert: bool = True) -> None:
    """Get the model unless it is there and whole. Without `convert`, a checkpoint is only downloaded."""
    if _usable(entry):
        return
    with _workbench(entry.name) as bench:
        _download(entry.repo, entry.files, bench, progress)
        ready_made = entry.files[0].endswith(".gguf")
        if entry.kind == "embedder" or (entry.kind == "vision" and ready_made):
            bench.rename(entry.path)
        elif ready_made:
            _finish(bench, entry.files[0], entry.path)
        elif entry.kind == "vision":
            vision_importer.convert(bench, bench / "converted", progress)
            _finish(bench, "converted", entry.path)
        elif convert:
            _convert(bench, bench, entry.path, progress)


def install_default(
    kind: Kind, progress: Callable[[Entry], Progress], warn: Callable[[str], None], *, convert: bool = True
) -> Entry:
    """The default, or else the first fallback that can be had. With one of them present, the hub is not contacted."""
    candidates = catalog.defaults(kind)
    if present := next(filter(_usable, candidates), None):
        return present
    for entry, fallback in pairwise(candidates):
        try:
            install(entry, progress(entry), convert=convert)
            return entry
        except hub.UnavailableError as error:
            warn(f"{entry.title} cannot be had, so webhand falls back to {fallback.title}. {error}")
    install(candidates[-1], progress(candidates[-1]), convert=convert)
    return candidates[-1]


def import_model(source: str, progress: Progress) -> Path:
    """Add a GGUF file, a folder with a safetensors checkpoint, or a hub repository that holds such a checkpoint."""
    path = Path(source).expanduser().absolute()
    name = path.resolve().name.lower().removesuffix(".gguf")
    destination = models_folder() / f"{name}.gguf"
    if is_whole(destination):
        raise SetupError(f"There already is a model called “{name}”. To replace it, first delete {destination}.")
    with _workbench(name) as bench:
        if path.is_dir():
            _convert(path, bench, destination, progress)
        elif path.exists() or path.suffix.lower() == ".gguf":
            _copy(path, bench, destination)
        else:
            _download(source, ["config.json"], bench, progress)
            importer.read_config(bench)  # refuse before gigabytes are fetched
            _download(source, importer.CHECKPOINT_FILES, bench, progress)
            _convert(bench, bench, destination, progress)
    return destination


def _usable(entry: Entry) -> bool:
    return is_whole(entry.path) if entry.kind == "language" else entry.installed


def _download(repo: str, patterns: Sequence[str], bench: Path, progress: Progress) -> None:
    files = hub.list_files(repo, patterns)
    if not any(Path(file.path).match(patterns[0]) for file in files):
        raise hub.UnavailableError(f"{repo} has no {patterns[0]}. Download a GGUF file of the model, and import that.")
    hub.download(repo, files, bench, progress)


def _convert(checkpoint: Path, bench: Path, destination: Path, progress: Progress) -> None:
    importer.convert(checkpoint, bench / "converted", progress)
    _finish(bench, "converted", destination)


def _copy(file: Path, bench: Path, destination: Path) -> None:
    check_gguf(file)
    if not is_whole(file):
        raise damaged(file)
    shutil.copyfile(file, bench / "copied")
    _finish(bench, "copied", destination)


def _finish(bench: Path, file: str, destination: Path) -> None:
    shutil.move(bench / file, destination)
    shutil.rmtree(bench)


@contextmanager
def _workbench(name: str) -> Iterator[Path]:
    """A folder for unfinished work, which outlives a failure so that the next attempt can resume."""
    try:
        with FileLock(models_folder("unfinished") / f"{name}.lock", timeout=0):
            yield models_folder("unfinished", name)
    except Timeout as error:
        raise SetupError(f"Another webhand is already getting {name}. Wait for it to finish.") from error
    except OSError as error:
        raise SetupError(
            f"Could not save the model in {models_folder()}: {error.strerror or error}. "
            "Make room, or set WEBHAND_MODELS to another folder."
        ) from error
