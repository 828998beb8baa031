"""Runs an installed webhand where it cannot see the checkout, and notes what its processes do."""

import os
import pwd
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
_PATIENCE_SECONDS = 300
_POLL_SECONDS = 0.5


class TrialError(Exception):
    pass


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise TrialError(otherwise)


class Run:
    def __init__(self, process: psutil.Popen, home: Path) -> None:
        self.home = home
        self.libraries: set[str] = set()
        self.environments: dict[str, dict[str, str]] = {}
        """By the name of each program that ran."""
        self.renderers: set[tuple[bool, bool]] = set()
        """For each of Chromium's processes that filters its system calls or has namespaces, which of the two."""
        self._process = process

    @property
    def output(self) -> str:
        return (self.home / "output").read_text()

    @property
    def errors(self) -> str:
        return (self.home / "errors").read_text().strip()[-1500:]

    def until(self, happened: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not happened():
            self._check_log()
            require(self._process.poll() is None or happened(), f"it ended before {what}: {self.errors}")
            require(time.monotonic() < deadline, f"the time ran out before {what}: {self.errors}")
            self._look()
            time.sleep(_POLL_SECONDS)

    def status(self) -> int:
        self.until(lambda: self._process.poll() is not None, "the end")
        self._check_log()
        return int(self._process.returncode)

    def ask_to_end(self) -> None:
        self._process.children()[0].terminate()  # The first process is bubblewrap.

    def _check_log(self) -> None:
        if (log := self.home / ".local/share/webhand/webhand.log").exists():
            require("Unexpected" not in (text := log.read_text()), text[-1500:])

    def _look(self) -> None:
        with suppress(psutil.Error):
            for process in self._process.children(recursive=True):
                with suppress(psutil.Error, OSError):
                    self._note(process)

    def _note(self, process: psutil.Process) -> None:
        folder = Path("/proc", str(process.pid))
        if "--type=" in " ".join(process.cmdline()):
            status = (folder / "status").read_text()
            self.renderers.add(("Seccomp:\t2" in status, bool(re.search(r"NSpid:\t\d+\t", status))))
        else:
            self.libraries |= set(re.findall(r" (/.*\.so[.\d]*)$", (folder / "maps").read_text(), re.MULTILINE))
            self.environments[process.name()] = process.environ()


@dataclass(frozen=True)
class Copy:
    """An installation, as one account runs it."""

    program: Path
    user: str
    work: Path
    hides_python: bool

    @contextmanager
    def running(self, *command: str | Path, walls: Sequence[str] = (), **variables: str) -> Iterator[Run]:
        """With a new home folder. `walls` are further options for bubblewrap."""
        with tempfile.TemporaryDirectory(dir=self.work) as folder:
            home = Path(folder)
            shutil.chown(home, self.user)
            threads = {name: os.environ[name] for name in ["WEBHAND_THREADS"] if name in os.environ}
            basics = {"PATH": "/usr/bin:/bin", "HOME": folder, "LANG": "C.UTF-8", **threads}
            with (home / "output").open("w") as output, (home / "errors").open("w") as errors:
                process = psutil.Popen(
                    ["bwrap", "--dev-bind", "/", "/", *self._hiding(), *walls, *command],
                    env={**basics, "WEBHAND_MODELS": str(self.work / "models"), **variables},
                    user=self.user,
                    group=self._group,
                    extra_groups=[],
                    cwd=home,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=errors,
                )
            try:
                yield Run(process, home)
            finally:
                with suppress(psutil.Error):
                    for each in (*process.children(recursive=True), process):
                        each.kill()
                process.wait()

    @property
    def _group(self) -> int:
        return pwd.getpwnam(self.user).pw_gid

    def _hiding(self) -> Iterator[str]:
        hidden = [ROOT]
        if self.hides_python:
            places = ("bin/python*", "lib/python*", "lib/*/libpython*", "local/bin/python*", "local/lib/*python*")
            hidden += [path for place in places for path in Path("/usr").glob(place) if not path.is_symlink()]
            hidden += [self.work / "venv", *([] if sys.base_prefix.startswith("/usr") else [Path(sys.base_prefix)])]
        for path in filter(self._can_reach, hidden):
            yield from ("--tmpfs", str(path)) if path.is_dir() else ("--ro-bind", os.devnull, str(path))

    def _can_reach(self, path: Path) -> bool:
        return subprocess.call(["test", "-e", path], user=self.user, group=self._group, extra_groups=[]) == 0
