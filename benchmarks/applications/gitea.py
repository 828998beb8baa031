"""Gitea, from conda-forge."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from string import Template

import hosting
from gitea_seeding import fill
from hosting import LOOPBACK, PASSWORD, USER

VERSION = "1.25.5"
PREFIX = hosting.INSTALLED / f"gitea-{VERSION}"
ADMINISTRATOR = "test-admin"
DATABASE = "gitea.db"
REPOSITORIES = "repositories"
SESSIONS = "sessions"


class Gitea:
    def __init__(self, folder: Path, port: int) -> None:
        self.address = f"http://{LOOPBACK}:{port}"
        self.cookies: dict[str, str] = {}
        self._live, self._seeded = folder / "live", folder / "seeded"
        self._clean_at = 0
        self.program = (PREFIX / "bin/gitea", "--config", self._live / "app.ini")
        self.environment = {"PATH": f"{PREFIX / 'bin'}{os.pathsep}{os.defpath}", "HOME": str(self._live)}

    def prepare(self) -> None:
        account = ("--username", ADMINISTRATOR, "--password", PASSWORD, "--email", hosting.email_of(ADMINISTRATOR))
        token = self._command("admin", "user", "create", "--admin", *account, "--access-token").split()[-1]
        with hosting.client_for(f"{self.address}/api/v1") as api:
            api.headers["Authorization"] = f"token {token}"
            fill(api)
        with hosting.client_for(self.address) as visitor:
            visitor.post("/user/login", data={"user_name": USER, "password": PASSWORD}).raise_for_status()
            self.cookies = dict(visitor.cookies)
        hosting.replace_folder(self._seeded / SESSIONS, source=self._live / SESSIONS)
        self._copy_data(self._live, self._seeded)

    def reset(self) -> None:
        """Signing out ends a session. Every other change shows in the database's files."""
        hosting.replace_folder(self._live / SESSIONS, source=self._seeded / SESSIONS)
        if self._last_write() != self._clean_at:
            self._copy_data(self._seeded, self._live)

    def _last_write(self) -> int:
        return max(file.stat().st_mtime_ns for file in self._live.glob(f"{DATABASE}*"))

    def _copy_data(self, source: Path, target: Path) -> None:
        """SQLite's backup writes under the database's own locks, so the server need not stop."""
        self._command("manager", "flush-queues")  # Work that was put off would land on the wrong data.
        hosting.replace_folder(target / REPOSITORIES, source=source / REPOSITORIES)
        with closing(sqlite3.connect(source / DATABASE)) as old, closing(sqlite3.connect(target / DATABASE)) as new:
            old.backup(new)
        self._clean_at = self._last_write()

    def _command(self, *words: str) -> str:
        return hosting.output_of(*self.program, *words, environment=self.environment)


@contextmanager
def open_gitea(folder: Path) -> Iterator[Gitea]:
    _install()
    live, port = folder / "live", hosting.free_port()
    live.mkdir(parents=True)
    settings = Template((hosting.SEED / "gitea.ini").read_text(encoding="utf-8"))
    (live / "app.ini").write_text(settings.substitute(folder=live, host=LOOPBACK, port=port), encoding="utf-8")
    gitea = Gitea(folder, port)
    with hosting.serving((*gitea.program, "web"), port, folder / "server.log", gitea.environment):
        gitea.prepare()
        yield gitea


def _install() -> None:
    if not hosting.is_installed(PREFIX):
        with hosting.installing(PREFIX):
            channel = ("--override-channels", "--channel", "conda-forge")
            hosting.output_of("micromamba", "create", "--yes", "--prefix", PREFIX, *channel, f"gitea={VERSION}")
