"""What hosting any application takes: running its programs, serving on loopback, and copying its data."""

import os
import shutil
import signal
import socket
import subprocess
import time
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

import httpx2
from platformdirs import user_cache_path

from webhand.core.errors import SetupError

INSTALLED = user_cache_path("webhand", appauthor=False) / "applications"
SEED = Path(__file__).with_name("seed")
LOOPBACK = "127.0.0.1"
PATIENCE = 120
USER = "robin"
PASSWORD = "only-for-this-benchmark"


class Application(Protocol):
    """A running, seeded application."""

    address: str
    cookies: dict[str, str]
    """They sign `USER` in, and still do after a reset."""

    def reset(self) -> None: ...


def seed(name: str) -> dict[str, Any]:
    return tomllib.loads((SEED / f"{name}.toml").read_text(encoding="utf-8"))


def email_of(login: str) -> str:
    return f"{login}@example.test"


def output_of(*command: str | Path, folder: Path | None = None, environment: Mapping[str, str] | None = None) -> str:
    try:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    except FileNotFoundError as error:
        raise SetupError(f"This benchmark needs {command[0]}. Install it, then run the same command again.") from error
    if done.returncode:
        raise SetupError(f"{Path(command[0]).name} failed:\n{(done.stdout + done.stderr).strip()[-2000:]}")
    return done.stdout


@contextmanager
def installing(folder: Path) -> Iterator[None]:
    """Start from nothing, and mark the folder only once all went well, so an interrupted installation is redone."""
    print(f"Installing {folder.name} in {folder}", flush=True)
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    yield
    (folder / "installed").touch()


def is_installed(folder: Path) -> bool:
    return (folder / "installed").exists()


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def client_for(address: str) -> httpx2.Client:
    return httpx2.Client(base_url=address, timeout=PATIENCE, follow_redirects=True, trust_env=False)


@contextmanager
def serving(command: Sequence[str | Path], port: int, log: Path, environment: Mapping[str, str]) -> Iterator[None]:
    """The server has a process group of its own, so that its workers end with it."""
    with log.open("wb") as file:
        server = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=file, stderr=file, start_new_session=True
        )
    try:
        _await_port(server, port, log)
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)  # Its data is thrown away, so there is nothing to save.
        server.wait()


def replace_folder(folder: Path, *, source: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(source, folder, symlinks=True, dirs_exist_ok=True)


def _await_port(server: subprocess.Popen[bytes], port: int, log: Path) -> None:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((LOOPBACK, port)):
            return
        time.sleep(0.1)
    raise SetupError(f"The server did not start:\n{log.read_text(errors='replace')[-2000:]}")
