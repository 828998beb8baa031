"""Runs an object in a child process, so that Stop never waits for it and its crash costs only a restart."""

import os
import pickle
import subprocess
import tempfile
import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from itertools import count
from typing import IO, Any, TypeVar

from webhand.core.errors import SetupError, StepError, StoppedError, WebhandError
from webhand.core.i18n import tr
from webhand.core.interaction import StopSignal
from webhand.core.processes import module_command
from webhand.inference.files import SMALLER_MODEL

Result = TypeVar("Result")

POLL_SECONDS = 0.05
_KILLED = -9
_ILLEGAL_INSTRUCTION = (-4, 0xC000001D)  # the signal, and Windows' status


class ChildProcess:
    """One process, which makes `factory(*arguments, cancelled)` and then calls its methods one at a time."""

    def __init__(self, title: str, factory: str, *arguments: object) -> None:
        self._title = title
        self._numbers = count()
        self._pending: dict[int, Future[Any]] = {}
        self._lock = threading.RLock()
        self._ended = self._closed = False
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed when the process ends)
        self._process = subprocess.Popen(
            module_command("webhand.inference.child_main"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=_environment(),
        )
        self._started: Future[None]
        _, self._started = self._submit(factory, arguments)
        self._reader = threading.Thread(target=self._read_replies, args=(self._process.stdout,), daemon=True)
        self._reader.start()

    @property
    def alive(self) -> bool:
        failed_to_start = self._started.done() and self._started.exception() is not None
        return not (self._ended or failed_to_start or self._process.poll() is not None)

    @property
    def ready(self) -> bool:
        return self._started.done() and self.alive

    def wait_until_ready(self, stop: StopSignal) -> None:
        """Stop ends the wait, and loading carries on."""
        awaited(self._started, stop)

    def call(self, stop: StopSignal, method: str, *arguments: object) -> Any:
        self.wait_until_ready(stop)
        number, reply = self._submit(method, arguments)
        try:
            return awaited(reply, stop)
        finally:
            if not reply.done():
                self._send((number, None, ()))

    def close(self) -> None:
        self._closed = self.alive
        self._process.kill()
        self._reader.join()

    def _submit(self, method: str, arguments: tuple[object, ...]) -> tuple[int, Future[Any]]:
        reply: Future[Any] = Future()
        with self._lock:
            if self._ended:
                raise self._crash("")
            number = next(self._numbers)
            self._pending[number] = reply
            self._send((number, method, arguments))
        return number, reply

    def _send(self, message: object) -> None:
        assert self._process.stdin
        with self._lock, suppress(OSError, ValueError):  # the reader reports a dead child
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()

    def _read_replies(self, replies: IO[bytes]) -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                number, outcome = pickle.load(replies)
                reply = self._pending.pop(number)
                if isinstance(outcome, Exception):
                    reply.set_exception(outcome)
                else:
                    reply.set_result(outcome)
        self._fail_pending()

    def _fail_pending(self) -> None:
        with self._lock, self._log:
            self._ended = True
            with suppress(OSError), self._process:
                pass  # closes the pipes and collects the exit status
            self._log.seek(0)
            error = self._crash(self._log.read().decode(errors="replace").strip().rpartition("\n")[2])
            for reply in self._pending.values():
                reply.set_exception(error)

    def _crash(self, last_words: str) -> WebhandError:
        if self._closed:
            return StoppedError()
        if self._process.returncode == _KILLED:
            return SetupError(
                tr(
                    "{title} was shut down, most likely for lack of memory. {smaller_model}",
                    title=self._title,
                    smaller_model=tr(SMALLER_MODEL),
                )
            )
        if self._process.returncode in _ILLEGAL_INSTRUCTION:
            return SetupError(
                tr(
                    "{title} cannot run, because this webhand was built for a newer processor. Install it on "
                    "this computer from its source, or use a model on a server.",
                    title=self._title,
                )
            )
        cause = last_words[:200] or f"status {self._process.returncode}"
        if self._started.done():
            return StepError(
                tr(
                    "{title} stopped unexpectedly ({cause}). Try again: it restarts by itself.",
                    title=self._title,
                    cause=cause,
                )
            )
        return SetupError(
            tr(
                "{title} could not start ({cause}). Try another model, or install webhand again.",
                title=self._title,
                cause=cause,
            )
        )


def awaited(reply: Future[Result], stop: StopSignal) -> Result:
    stop.check()
    while not wait([reply], POLL_SECONDS).done:
        stop.check()
    return reply.result()


def _environment() -> dict[str, str]:
    adjustable = {
        # OpenMP threads spin for many milliseconds while they wait for each other. With the browser busy on the same
        # cores, that takes the time away from the very thread that they are waiting for.
        "GOMP_SPINCOUNT": "2000",
        "KMP_BLOCKTIME": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "TOKENIZERS_PARALLELISM": "false",
    }
    inherited = {name: text for name, text in os.environ.items() if not name.startswith("WEBHAND_SECRET_")}
    return {**adjustable, **inherited, "HF_HUB_OFFLINE": "1"}
