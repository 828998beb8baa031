"""The built-in browser, in this process or in a child. Nothing here imports Qt."""

import base64
import json
import logging
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, Protocol, TextIO, cast

from selenium.common.exceptions import WebDriverException

from webhand.browser.driver import Driver, standard_options
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.processes import module_command

_Response = dict[str, Any]
_CLOSED: _Response = {"status": "invalid session id", "value": {"message": "the browser is closed"}}
_SILENCE_SECONDS = 600  # the child keeps each command's own time-out; this is for a child that is frozen
_EXIT_SECONDS = 15
_log = logging.getLogger(__name__)


class CommandExecutor(Protocol):
    def execute(self, command: str, params: dict[str, Any] | None) -> _Response: ...

    def close(self) -> None: ...


class EmbeddedDriver(Driver):
    def __init__(self, command_executor: CommandExecutor) -> None:
        super().__init__(command_executor, standard_options())

    def downloaded_files(self) -> list[Path]:
        return [Path(path) for path in self.execute("webhand:downloadedFiles")["value"]]

    def bytes_arriving(self) -> int:
        return int(self.execute("webhand:bytesArriving")["value"])

    def add_page_script(self, source: str) -> None:
        self.execute("webhand:addPageScript", {"source": source})

    def capture(self) -> Callable[[], bytes]:
        number = self.execute("webhand:grab")["value"]
        return lambda: base64.b64decode(self.send("webhand:encode", {"number": number})["value"])

    def dialog_only_informs(self) -> bool:
        return bool(self.execute("webhand:dialogOnlyInforms")["value"])

    def posted_messages(self) -> list[dict[str, Any]]:
        return list(self.execute("webhand:takeMessages")["value"])

    def give_up_waiting(self) -> None:
        self.send("webhand:interrupt")


def start_embedded(*, headless: bool, profile: Path | None, downloads: Path) -> EmbeddedDriver:
    if (
        not headless
        and sys.platform == "linux"
        and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    ):
        raise SetupError(tr("There is no display to show the browser on. Add --headless."))
    arguments = [f"--downloads={downloads}"]
    arguments += ["--headless"] if headless else []
    arguments += [f"--profile={profile}"] if profile else []
    child = ChildBrowser(arguments)
    try:
        return EmbeddedDriver(child)
    except WebDriverException as error:
        cause = child.last_words()
        child.close()
        raise SetupError(
            tr("The built-in browser did not start ({cause}). Try --browser chrome.", cause=cause)
        ) from error
    except BaseException:
        child.close()
        raise


class ChildBrowser:
    """Carries commands to `python -m webhand.webview`, which ends when its input does."""

    def __init__(self, arguments: list[str]) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  Chromium is noisy there
        self._process = subprocess.Popen(
            module_command("webhand.webview", *arguments),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            text=True,
            # Ctrl+C is for the parent, which then closes the browser in good order. POSIX, then Windows:
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._requests = cast(TextIO, self._process.stdin)
        self._replies = cast(TextIO, self._process.stdout)
        self._numbers = count()
        self._calls: dict[int, Future[_Response]] = {}
        self._writing = threading.Lock()
        self._has_ended = False
        threading.Thread(target=self._read_replies, daemon=True).start()

    def execute(self, command: str, params: dict[str, Any] | None) -> _Response:
        number = next(self._numbers)
        line = json.dumps({"id": number, "command": command, "params": params})
        call = self._calls[number] = Future()
        try:
            with self._writing:
                print(line, file=self._requests, flush=True)
            return _CLOSED if self._has_ended else call.result(_SILENCE_SECONDS)
        except (OSError, ValueError):  # a broken or closed pipe, or the time-out
            return _CLOSED
        finally:
            self._calls.pop(number, None)

    def close(self) -> None:
        with suppress(OSError):
            self._requests.close()
        try:
            self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._errors.close()

    def last_words(self) -> str:
        self._errors.seek(0)
        lines = self._errors.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else "it gave no reason"

    def _read_replies(self) -> None:
        with self._replies, suppress(json.JSONDecodeError):  # cut off in the middle of a line
            for line in self._replies:
                message = json.loads(line)
                if "warning" in message:
                    _log.warning("%s", message["warning"])
                elif call := self._calls.pop(message["id"], None):
                    call.set_result(message["response"])
        self._has_ended = True
        for call in self._calls.copy().values():
            call.set_result(_CLOSED)
