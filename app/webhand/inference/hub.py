"""Downloads from the Hugging Face hub that resume, and are checked against the hub's own checksums.

`hf_hub_download` does neither: it drops a partial file, and checks only the size.
"""

import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import TypeVar

import httpx2
from huggingface_hub import HfApi, RepoFile, get_session, hf_hub_url
from huggingface_hub.errors import HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.inference.files import Progress, check_room

_ATTEMPTS = 4
_SILENCE_SECONDS = 120
_BUSY = (429, 503)
_BACKOFF_SECONDS = (1, 2, 4, 8, 16, 32)
_LONGEST_WAIT = 300
_POLL_SECONDS = 0.1

Result = TypeVar("Result")


class UnavailableError(SetupError):
    """The model cannot be had at all, as opposed to a download that broke off and can be resumed."""


def list_files(repo: str, patterns: Sequence[str], progress: Progress) -> list[RepoFile]:
    """The files whose whole path fits one of the patterns."""
    with _explained(repo, UnavailableError):
        tree = _with_backoff(
            lambda: list(HfApi().list_repo_tree(repo, recursive=True)), partial(progress, "Downloading", 0, 0)
        )
    listed = [file for file in tree if isinstance(file, RepoFile)]
    return [file for file in listed if any(PurePosixPath("/", file.path).match(f"/{glob}") for glob in patterns)]


def download(repo: str, files: Sequence[RepoFile], folder: Path, progress: Progress, spare: float = 0) -> None:
    """Complete the files in the folder, carrying on from what is there. The disk must have `spare` bytes left over."""
    total = sum(file.size for file in files)

    def report() -> None:
        progress("Downloading", sum(_size(folder / file.path) for file in files), total)

    check_room(folder, spare + total - sum(_size(folder / file.path) for file in files))
    with _explained(repo, SetupError):
        for file in files:
            _download_checked(hf_hub_url(repo, file.path), file, folder / file.path, report)


def _download_checked(url: str, file: RepoFile, path: Path, report: Callable[[], None]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    for _ in range(2):  # what an earlier run left may belong to an older version
        path.touch()
        _download(url, file.size, path, report)
        if _has_checksum(path, file):
            return
        path.unlink()
    raise SetupError(
        tr("{path} arrived damaged: it does not match the hub's checksum. Try again later.", path=file.path)
    )


def _download(url: str, size: int, path: Path, report: Callable[[], None]) -> None:
    fruitless = 0
    while (before := _size(path)) < size and fruitless < _ATTEMPTS:
        report()
        try:
            _with_backoff(partial(_append, url, path, report), report)
        except httpx2.TransportError:
            if _size(path) <= before and fruitless == _ATTEMPTS - 1:
                raise
        fruitless += _size(path) <= before
    report()


def _append(url: str, path: Path, report: Callable[[], None]) -> None:
    headers = {**build_hf_headers(), "Range": f"bytes={_size(path)}-", "Accept-Encoding": "identity"}
    with get_session().stream("GET", url, headers=headers, timeout=_SILENCE_SECONDS, follow_redirects=True) as reply:
        reply.raise_for_status()
        with path.open("ab" if reply.status_code == httpx2.codes.PARTIAL_CONTENT else "wb") as output:
            for chunk in reply.iter_bytes():
                output.write(chunk)
                report()


def _with_backoff(request: Callable[[], Result], report: Callable[[], None]) -> Result:
    """Repeat a request while the hub is busy. Reporting goes on meanwhile, since that is where Pause takes effect."""
    for backoff in _BACKOFF_SECONDS:
        try:
            return request()
        except httpx2.HTTPError as error:
            reply = getattr(error, "response", None)
            if reply is None or reply.status_code not in _BUSY:
                raise
            asked = reply.headers.get("Retry-After", "")
            until = time.monotonic() + min(int(asked) if asked.isdecimal() else backoff, _LONGEST_WAIT)
        while time.monotonic() < until:
            report()
            time.sleep(_POLL_SECONDS)
    return request()


def _has_checksum(path: Path, file: RepoFile) -> bool:
    """The hub lists a SHA-256 for large files and a Git object id for the others."""
    digest = hashlib.sha256() if file.lfs else hashlib.sha1(b"blob %d\0" % file.size, usedforsecurity=False)
    with path.open("rb") as content:
        hashlib.file_digest(content, lambda: digest)
    return digest.hexdigest() == (file.lfs.sha256 if file.lfs else file.blob_id)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


@contextmanager
def _explained(repo: str, on_silence: type[SetupError]) -> Iterator[None]:
    try:
        yield
    except HFValidationError as error:
        raise SetupError(
            tr("“{repo}” is not a file, a folder or a hub repository. Check the spelling.", repo=repo)
        ) from error
    except (httpx2.HTTPError, OfflineModeIsEnabled) as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404):
            raise UnavailableError(
                tr(
                    "The model hub does not offer {repo} (error {status}). Check the name; if the model is "
                    "restricted, accept its terms on the hub and set HF_TOKEN.",
                    repo=repo,
                    status=status,
                )
            ) from error
        raise on_silence(
            tr(
                "Could not download {repo}: the model hub is not answering. Check the connection and try "
                "again; the download carries on where it stopped.",
                repo=repo,
            )
        ) from error
