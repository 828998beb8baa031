"""Past runs, with their steps and screenshots, in SQLite."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from webhand.core.change_report import change_from_json, change_json
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.outcomes import Change, Outcome
from webhand.core.pictures import when_written
from webhand.core.steps import RunResult, Status, Step
from webhand.storage.folders import home_folder
from webhand.storage.private_profile import is_private

# The statements that bring the file from each version to the next. Append; never edit.
MIGRATIONS = (
    (
        """CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, started REAL NOT NULL, seconds REAL NOT NULL,
            status TEXT NOT NULL, answer TEXT, automation TEXT, results TEXT NOT NULL)""",
        """CREATE TABLE steps (
            run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, number INTEGER NOT NULL,
            instruction TEXT NOT NULL, success INTEGER NOT NULL, code TEXT NOT NULL, seconds REAL NOT NULL,
            message TEXT NOT NULL, screenshot BLOB, PRIMARY KEY (run, number))""",
    ),
    ("ALTER TABLE runs ADD COLUMN changes TEXT NOT NULL DEFAULT '[]'",),
)


@dataclass(frozen=True, slots=True)
class PastRun:
    id: int
    title: str
    started: datetime
    seconds: float
    status: Status
    answer: str | None
    automation: Path | None
    results: dict[str, list[str]]
    changes: tuple[Change, ...]


class History:
    """Safe to share between threads and processes: each call is one transaction on its own connection."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or home_folder() / "history.sqlite"

    def add(
        self,
        title: str,
        result: RunResult,
        started: datetime,
        automation: Path | None = None,
        results: Mapping[str, list[str]] | None = None,
    ) -> int:
        """Keep a run that has just ended, with copies of its screenshots. Returns its id, or 0 in a private profile."""
        if is_private():
            return 0
        seconds = datetime.now().timestamp() - started.timestamp()
        source = str(automation) if automation else None
        run = (title, started.timestamp(), seconds, result.status, result.answer, source, json.dumps(results or {}))
        changes = json.dumps([change_json(change) for change in result.changes])
        with self._transaction() as database:
            (run_id,) = database.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id", (*run, changes)
            ).fetchone()
            database.executemany(
                "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    (
                        run_id,
                        number,
                        step.instruction,
                        step.success,
                        step.code,
                        step.seconds,
                        step.message,
                        _picture(step),
                    )
                    for number, step in enumerate(result.steps)
                ),
            )
        return int(run_id)

    def runs(self, limit: int = 200, automation: Path | None = None) -> list[PastRun]:
        """The newest first."""
        query = "SELECT * FROM runs WHERE :source IS NULL OR automation = :source ORDER BY id DESC LIMIT :limit"
        with self._transaction() as database:
            rows = database.execute(query, {"source": str(automation) if automation else None, "limit": limit})
            return [
                PastRun(
                    run_id,
                    title,
                    datetime.fromtimestamp(started),
                    seconds,
                    status,
                    answer,
                    Path(source) if source else None,
                    json.loads(results),
                    tuple(map(change_from_json, json.loads(changes))),
                )
                for run_id, title, started, seconds, status, answer, source, results, changes in rows
            ]

    def steps(self, run_id: int) -> list[Step]:
        """A run's steps. Their pictures come from `screenshot`."""
        query = "SELECT instruction, success, code, seconds, message FROM steps WHERE run = ? ORDER BY number"
        with self._transaction() as database:
            return [
                Step(words, Outcome.WORKED if success else Outcome.FAILED, *rest)
                for words, success, *rest in database.execute(query, (run_id,))
            ]

    def screenshot(self, run_id: int, index: int) -> bytes | None:
        with self._transaction() as database:
            row = database.execute(
                "SELECT screenshot FROM steps WHERE run = ? AND number = ?", (run_id, index)
            ).fetchone()
        return row[0] if row else None

    def count(self) -> int:
        with self._transaction() as database:
            return int(database.execute("SELECT count(*) FROM runs").fetchone()[0])

    def forget_screenshots(self, before: datetime) -> None:
        """The runs and their steps stay."""
        old = "screenshot IS NOT NULL AND run IN (SELECT id FROM runs WHERE started < ?)"
        with self._transaction() as database:
            database.execute(f"UPDATE steps SET screenshot = NULL WHERE {old}", (before.timestamp(),))

    def redact(self, mask: Callable[[str], str]) -> None:
        """Pass every text through the mask. A run that it changes loses its screenshots, which may show the same."""
        with self._transaction() as database:
            database.create_function("mask", 1, lambda text: text and mask(text))
            database.execute(
                """UPDATE steps SET screenshot = NULL WHERE run IN
                (SELECT run FROM steps WHERE instruction != mask(instruction) OR code != mask(code))"""
            )
            for table, columns in (
                ("runs", ("title", "answer", "results")),
                ("steps", ("instruction", "code", "message")),
            ):
                for column in columns:
                    database.execute(f"UPDATE {table} SET {column} = mask({column}) WHERE {column} != mask({column})")

    def delete(self, run_id: int) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM runs WHERE id = ?", (run_id,))

    def clear(self) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM runs")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=20, isolation_level=None)) as database, database:
                database.execute("PRAGMA foreign_keys = ON")
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE")
                self._migrate(database)
                yield database
        except sqlite3.Error as error:
            raise SetupError(
                tr(
                    "Cannot use the history in {path}: {error}. Make room on the disk, or move that file away.",
                    path=self.path,
                    error=error,
                )
            ) from error

    def _migrate(self, database: sqlite3.Connection) -> None:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise SetupError(
                tr("The history in {path} was written by a newer webhand. Update webhand to use it.", path=self.path)
            )
        for number, statements in enumerate(MIGRATIONS[version:], version + 1):
            for statement in statements:
                database.execute(statement)
            database.execute(f"PRAGMA user_version = {number}")


def _picture(step: Step) -> bytes | None:
    return path.read_bytes() if (path := when_written(step.screenshot)) else None
