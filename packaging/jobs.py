"""Runs a set-up command with its output in a log, and shows how far it has come."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from workspace import SetupError, say

_BUILD_PROGRESS = re.compile(r"^\s*\[ *(\d+%|\d+/\d+)\]", re.MULTILINE)
_PIP_PROGRESS = re.compile(r"^\s*((?:Collecting|Downloading) [\w.-]+|Installing collected packages)", re.MULTILINE)
_TERMINAL_SECONDS, _LOG_SECONDS = 1, 30
_LINES_SHOWN = 15


class Job:
    """Starts at once. Leaving its `with` block ends it, along with whatever it started."""

    def __init__(
        self, title: str, command: Sequence[str | Path], log: Path, variables: Mapping[str, str] | None = None
    ) -> None:
        say(title)
        self._title, self._log = title, log
        self._began = time.monotonic()
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                env={**os.environ, **(variables or {})},
                start_new_session=True,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process.poll() is None:
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True)
            else:
                with suppress(ProcessLookupError):
                    os.killpg(self._process.pid, signal.SIGTERM)
            self._process.wait()

    def succeeds(self) -> bool:
        with self:
            self._wait()
        return self._process.returncode == 0

    def finish(self, cure: str = "Check the connection and the disk's free space") -> None:
        if not self.succeeds():
            print(*self._output().splitlines()[-_LINES_SHOWN:], sep="\n", file=sys.stderr)
            raise SetupError(f"{self._title} failed. {cure}, then run the same command again. Details: {self._log}")

    def _wait(self) -> None:
        terminal = sys.stderr.isatty()
        while self._process.poll() is None:
            try:
                self._process.wait(_TERMINAL_SECONDS if terminal else _LOG_SECONDS)
            except subprocess.TimeoutExpired:
                print(self._status(), end="\r" if terminal else "\n", file=sys.stderr, flush=True)
        if terminal:
            print(" " * len(self._status()), end="\r", file=sys.stderr)

    def _status(self) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
        output = self._output()
        marks = _BUILD_PROGRESS.findall(output) or _PIP_PROGRESS.findall(output) or [""]
        return f"    {self._title}: {minutes}:{seconds:02} {marks[-1]}".ljust(79)[:79]

    def _output(self) -> str:
        return self._log.read_text(errors="replace")
