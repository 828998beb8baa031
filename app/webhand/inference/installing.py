"""Puts models into the models folder. A model appears there whole or not at all."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from webhand.core.errors import SetupError
from webhand.inference import catalog, hub, importer
from webhand.inference.catalog import Entry, Kind
from webhand.inference.progress import Progress
from webhand.inference.weights import check_gguf, damaged, is_whole
from webhand.storage.folders import models_folder


def install(entry: Entry, progress: Progress) -> None:
    """Download the model unless it is there and whole."""
    if _usable(entry):
        return
    with _workbench(entry.name) as bench:
        if entry.kind == "embedder":
            _download(entry.repo, entry.files, bench, progress)
            bench.rename(entry.path)
        elif entry.files[0].endswith(".gguf"):
            _download(entry.repo, entry.files, bench, progress)
            shutil.move(bench / entry.files[0], entry.path)
        else:
            _download(entry.repo, entry.files, bench, progress)
            _convert(bench, bench, entry.path, progress)


def install_default(kind: Kind, progress: Callable[[Entry], Progress], warn: Callable[[str], None]) -> Entry:
    """The default, or else the first fallback that can be had. With one of them present, the hub is not contacted."""
    *preferred, last = candidates = catalog.defaults(kind)
    if present := next(filter(_usable, candidates), None):
        return present
    for entry in preferred:
        try:
            install(entry, progress(entry))
            return entry
        except SetupError as error:
            warn(f"Could not get {entry.title}, so a smaller model is taken instead. {error}")
    install(last, progress(last))
    return last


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
    return entry.installed if entry.kind == "embedder" else is_whole(entry.path)


def _download(repo: str, patterns: Sequence[str], bench: Path, progress: Progress) -> None:
    files = hub.list_files(repo, patterns)
    if not any(Path(file.path).match(patterns[0]) for file in files):
        raise SetupError(f"{repo} has no {patterns[0]}. Download a GGUF version of the model, and import that.")
    hub.download(repo, files, bench, progress)


def _convert(checkpoint: Path, bench: Path, destination: Path, progress: Progress) -> None:
    importer.convert(checkpoint, bench / "converted", progress)
    (bench / "converted").replace(destination)


def _copy(file: Path, bench: Path, destination: Path) -> None:
    check_gguf(file)
    if not is_whole(file):
        raise damaged(file)
    shutil.copyfile(file, bench / "copied").replace(destination)


@contextmanager
def _workbench(name: str) -> Iterator[Path]:
    """A folder for unfinished work, which outlives a failure so that the next attempt can resume."""
    try:
        with FileLock(models_folder("unfinished") / f"{name}.lock", timeout=0):
            bench = models_folder("unfinished", name)
            yield bench
            shutil.rmtree(bench, ignore_errors=True)
    except Timeout as error:
        raise SetupError(f"Another webhand is already getting {name}. Wait for it to finish.") from error
    except OSError as error:
        raise SetupError(
            f"Could not save the model in {models_folder()}: {error.strerror or error}. "
            "Make room, or set WEBHAND_MODELS to another folder."
        ) from error
