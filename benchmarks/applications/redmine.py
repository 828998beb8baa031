"""Redmine, from Debian's packages. Each run is an instance of its own, with its settings and database in its folder."""

import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from webhand.core.errors import SetupError

from . import hosting
from .hosting import LOOPBACK, PASSWORD, USER, Records

ROOT = Path("/usr/share/redmine")
DATABASE = "redmine.db"


class Redmine:
    def __init__(self, folder: Path, port: int) -> None:
        self.address = f"http://{LOOPBACK}:{port}"
        self._live, self._signed_in = folder / DATABASE, folder / "signed-in.db"
        with hosting.client_for(self.address) as visitor:
            token = re.findall(r'name="csrf-token" content="(.+?)"', visitor.get("/login").text)[0]
            form = {"username": USER, "password": PASSWORD, "authenticity_token": token}
            visitor.post("/login", data=form).raise_for_status()
            self.cookies = dict(visitor.cookies)
        hosting.copy_database(self._live, self._signed_in)  # The session's token is in the database.

    def reset(self) -> None:
        hosting.copy_database(self._signed_in, self._live)

    def records(self) -> Records:
        records = hosting.records_in(self._live, Path(__file__).with_name("redmine.sql"))
        query = """SELECT customized_id AS issue, lower(name) AS field,
            iif(field_format = 'bool', iif(value = '1', 'Yes', 'No'), value) AS value
            FROM custom_values JOIN custom_fields ON customized_type = 'Issue' AND custom_fields.id = custom_field_id"""
        for row in hosting.rows(self._live, query):
            records[f"issue/{row['issue']}"][row["field"]] = row["value"]
        for row in hosting.rows(self._live, "SELECT id, permissions FROM roles"):
            records[f"role/{row['id']}"] |= dict.fromkeys(re.findall(r":(\w+)", row["permissions"]), "Yes")
        return records


@contextmanager
def open_application(folder: Path) -> Iterator[Redmine]:
    if not ROOT.exists():
        raise SetupError("This benchmark needs Redmine: apt-get install redmine redmine-sqlite ruby-webrick")
    seeded = hosting.seeded("redmine", _fill, "redmine.toml", "redmine.rb")
    environment, port = _configure(folder), hosting.free_port()
    hosting.copy_database(seeded / DATABASE, folder / DATABASE)
    command = ("ruby", hosting.SEED / "redmine_server.rb", ROOT / "config/environment", LOOPBACK, str(port))
    with hosting.serving(command, port, folder / "server.log", environment):
        yield Redmine(folder, port)


def _configure(folder: Path) -> dict[str, str]:
    """Make the folder an instance, and give the environment that selects it."""
    for name in ("config", "log", "tmp", "files"):
        (folder / name).mkdir(parents=True)
    database = {"adapter": "sqlite3", "database": str(folder / DATABASE), "timeout": 30_000, "pool": 30}
    (folder / "config/database.yml").write_text(json.dumps({"production": database}))
    (folder / "config/secret_key.txt").write_text(secrets.token_hex(32))
    return {
        "PATH": os.defpath,
        "HOME": str(folder),
        "LANG": "C.UTF-8",
        "RAILS_ENV": "production",
        "REDMINE_INSTANCE": os.path.relpath(folder, ROOT / "instances"),
        "SCHEMA": str(folder / "schema.rb"),
    }


def _fill(folder: Path) -> None:
    content = folder / "content.json"
    content.write_text(json.dumps({**hosting.seed("redmine"), "password": PASSWORD}, default=str))
    environment = _configure(folder)
    for task in (("db:migrate",), ("runner", hosting.SEED / "redmine.rb", content)):
        hosting.output_of("ruby", "bin/rails", *task, folder=ROOT, environment=environment)
