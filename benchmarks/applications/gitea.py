"""Gitea, from conda-forge."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from string import Template

from . import hosting
from .gitea_seeding import fill
from .hosting import LOOPBACK, PASSWORD, USER, Records

VERSION = "1.25.5"
PREFIX = hosting.INSTALLED / f"gitea-{VERSION}"
ADMINISTRATOR = "test-admin"
DATABASE = "gitea.db"
REPOSITORIES = "repositories"
SESSIONS = "sessions"


class Gitea:
    def __init__(self, folder: Path) -> None:
        self._port = hosting.free_port()
        self.address = f"http://{LOOPBACK}:{self._port}"
        self.cookies: dict[str, str] = {}
        self.live, self._signed_in = folder / "live", folder / "signed-in"
        self._program = (PREFIX / "bin/gitea", "--config", self.live / "app.ini")
        self._environment = {"PATH": f"{PREFIX / 'bin'}{os.pathsep}{os.defpath}", "HOME": str(self.live)}
        self.live.mkdir(parents=True)
        settings = Template((hosting.SEED / "gitea.ini").read_text(encoding="utf-8"))
        text = settings.substitute(folder=self.live, host=LOOPBACK, port=self._port)
        (self.live / "app.ini").write_text(text, encoding="utf-8")

    @contextmanager
    def serving(self) -> Iterator[None]:
        with hosting.serving((*self._program, "web"), self._port, self.live / "server.log", self._environment):
            yield

    def command(self, *words: str) -> str:
        return hosting.output_of(*self._program, *words, environment=self._environment)

    def sign_in(self) -> None:
        with hosting.client_for(self.address) as visitor:
            visitor.post("/user/login", data={"user_name": USER, "password": PASSWORD}).raise_for_status()
            self.cookies = dict(visitor.cookies)
        hosting.replace_folder(self._signed_in / SESSIONS, source=self.live / SESSIONS)
        _copy_data(self.live, self._signed_in)

    def reset(self) -> None:
        self.command("manager", "flush-queues")  # Work that was put off would land on the wrong data.
        hosting.replace_folder(self.live / SESSIONS, source=self._signed_in / SESSIONS)
        _copy_data(self._signed_in, self.live)

    def records(self) -> Records:
        """A changed file shows as a new commit on its branch. Those of `main` are records too, as wiki pages are."""
        records = hosting.records_in(self.live / DATABASE, Path(__file__).with_name("gitea.sql"))
        for repository in (self.live / REPOSITORIES).glob("*/*.git"):
            records |= self._stored_in(repository)
        return records

    def _stored_in(self, repository: Path) -> Records:
        git = partial(hosting.output_of, "git", folder=repository, environment=self._environment)
        owner, wiki = repository.stem.removesuffix(".wiki"), repository.stem.endswith(".wiki")
        records: Records = {}
        for line in git("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags").splitlines():
            reference, commit = line.split()
            _, group, name = reference.split("/", 2)
            if not wiki:
                records[f"{'tag' if group == 'tags' else 'branch'}/{owner}:{name}"] = {"name": name, "commit": commit}
            if reference == "refs/heads/main":
                for path in filter(None, git("ls-tree", "-rz", "--name-only", commit).split("\0")):
                    fields = {"name": path, "repository": owner, "text": git("show", f"{commit}:{path}")}
                    records[f"{'wiki' if wiki else 'file'}/{owner}:{path}"] = fields
        return records


@contextmanager
def open_application(folder: Path) -> Iterator[Gitea]:
    _install()
    gitea = Gitea(folder)
    _copy_data(hosting.seeded(PREFIX.name, _fill, "gitea.toml", "gitea.ini", "people.toml"), gitea.live)
    gitea.command("admin", "regenerate", "hooks")  # Git's hooks name the folder in which they were made.
    with gitea.serving():
        gitea.sign_in()
        yield gitea


def _install() -> None:
    if not hosting.is_installed(PREFIX):
        with hosting.installing(PREFIX):
            channel = ("--override-channels", "--channel", "conda-forge")
            hosting.output_of("micromamba", "create", "--yes", "--prefix", PREFIX, *channel, f"gitea={VERSION}")


def _fill(folder: Path) -> None:
    gitea = Gitea(folder)
    account = ("--username", ADMINISTRATOR, "--password", PASSWORD, "--email", hosting.email_of(ADMINISTRATOR))
    with gitea.serving(), hosting.client_for(f"{gitea.address}/api/v1") as api:
        token = gitea.command("admin", "user", "create", "--admin", *account, "--access-token").split()[-1]
        api.headers["Authorization"] = f"token {token}"
        with hosting.client_for(gitea.address) as browser:
            fill(api, browser)
        gitea.command("manager", "flush-queues")
        _copy_data(gitea.live, folder)


def _copy_data(source: Path, target: Path) -> None:
    hosting.replace_folder(target / REPOSITORIES, source=source / REPOSITORIES)
    hosting.copy_database(source / DATABASE, target / DATABASE)
