"""What hosting any application takes: running its programs, serving on loopback, and copying its data."""

import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import time
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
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

Records = dict[str, dict[str, str]]


class Application(Protocol):
    """A running, seeded application."""

    address: str
    cookies: dict[str, str]
    """They sign `USER` in, and still do after a reset."""

    def reset(self) -> None: ...

    def records(self) -> Records:
        """All that a user can see, from the application's own store: fields as text, under keys such as "issue/12"."""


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


def unpack_debian(packages: Iterable[str], folder: Path) -> None:
    """Unpacking needs no root and starts no service. The packages go in the order of their names."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as downloads:
        output_of("apt-get", "download", *packages, folder=Path(downloads))
        for package in sorted(Path(downloads).iterdir()):
            output_of("dpkg-deb", "--extract", package, folder)


def php_packages(*parts: str) -> list[str]:
    """Those of Debian's current PHP, with the libraries that it links to beyond a usual system."""
    php = re.findall(r"php[\d.]+(?=-cli)", output_of("apt-cache", "depends", "php-cli"))[0]
    return ["libargon2-1", "libsodium23", *(f"{php}-{part}" for part in ("cli", "common", "opcache", *parts))]


def php_settings(root: Path, extensions: Iterable[str], *more: str) -> str:
    """A php.ini for the PHP that is unpacked in `root`."""
    folder = next(root.glob("usr/lib/php/*/opcache.so")).parent
    loading = [f'extension_dir = "{folder}"', *(f"extension = {name}" for name in extensions)]
    return "\n".join([*loading, "zend_extension = opcache", "display_errors = Off", *more])


def php_environment(root: Path) -> dict[str, str]:
    libraries = os.pathsep.join(map(str, root.glob("usr/lib/*-linux-*")))
    return {"LD_LIBRARY_PATH": libraries, "PHP_INI_SCAN_DIR": "", "PHP_CLI_SERVER_WORKERS": "4"}


def seeded(name: str, fill: Callable[[Path], None], *seed_files: str) -> Path:
    """A folder of seeded data to copy from. `fill` makes it, once for each version of those files in `seed/`."""
    digest = sha256(b"".join((SEED / file).read_bytes() for file in seed_files)).hexdigest()[:12]
    folder = INSTALLED / "seeded" / f"{name}-{digest}"
    if not folder.exists():
        print(f"Seeding {name}", flush=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, name)).mkdir()
            fill(draft)
            if not folder.exists():  # Another run may have finished first.
                draft.rename(folder)
    return folder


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


def copy_database(source: Path, target: Path) -> None:
    """SQLite's backup writes under the database's own locks, so a server need not stop."""
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target, timeout=PATIENCE)) as new:
        old.backup(new)


def rows(database: Path, query: str) -> list[dict[str, str]]:
    """The result of a query as text, with NULL as the empty string."""
    with closing(sqlite3.connect(database, timeout=PATIENCE)) as connection:
        connection.row_factory = sqlite3.Row
        return [{k: "" if v is None else str(v) for k, v in dict(row).items()} for row in connection.execute(query)]


def records_in(database: Path, queries: Path) -> Records:
    """Run a file of queries. Each gives a column `record`, which is the key, and a column for each field."""
    statements = filter(str.strip, queries.read_text(encoding="utf-8").split(";\n"))
    return {row.pop("record"): row for statement in statements for row in rows(database, statement)}


def _await_port(server: subprocess.Popen[bytes], port: int, log: Path) -> None:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((LOOPBACK, port)):
            return
        time.sleep(0.1)
    raise SetupError(f"The server did not start:\n{log.read_text(errors='replace')[-2000:]}")
