"""Selenium's driver, with the few things that webhand needs of every browser beyond the standard."""

import threading
from abc import abstractmethod
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import suppress
from pathlib import Path
from typing import Any

from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ChromeOptions
from selenium.webdriver.remote.file_detector import UselessFileDetector
from selenium.webdriver.remote.webdriver import WebDriver

from webhand.core.errors import StoppedError

TIMEOUTS_MS = {"pageLoad": 60_000, "script": 30_000, "implicit": 0}


def standard_options() -> ChromeOptions:
    options = ChromeOptions()
    options.page_load_strategy = "eager"
    options.unhandled_prompt_behavior = "ignore"
    options.set_capability("timeouts", TIMEOUTS_MS)
    return options


class Driver(WebDriver):
    def __init__(self, command_executor: Any, options: ChromeOptions) -> None:
        self.kept_files: list[Path] = []
        self.is_headless = False
        self._calls: set[Future[Any]] = set()
        self._in_step = threading.Event()  # cleared while the browser drops an abandoned command
        self._in_step.set()
        # Selenium's own detector would upload a file whenever typed text happens to be its path.
        super().__init__(command_executor, options=options, file_detector=UselessFileDetector())

    def execute(self, driver_command: Any, params: dict[str, Any] | None = None) -> Any:
        """Wait for the browser on another thread, so that `interrupt` can unblock this one."""
        call: Future[Any] = Future()
        self._calls.add(call)
        threading.Thread(target=self._answer, args=(call, driver_command, params), daemon=True).start()
        try:
            return call.result()
        except CancelledError:
            raise StoppedError from None
        finally:
            self._calls.discard(call)

    def send(self, command: str, params: dict[str, Any] | None = None) -> Any:
        """Like `execute`, but on this thread."""
        return super().execute(command, params)

    def quit(self) -> None:
        with suppress(WebDriverException):  # it has gone already
            super().quit()

    def interrupt(self) -> None:
        if calls := self._calls.copy():
            self._in_step.clear()
            for call in calls:
                call.cancel()
            threading.Thread(target=self._recover, daemon=True).start()

    def give_up_waiting(self) -> None:
        """Make the browser drop an abandoned command, if it has a way to."""

    def capture(self) -> Callable[[], bytes]:
        picture = self.get_screenshot_as_png()
        return lambda: picture

    def dialog_only_informs(self) -> bool:
        """Standard WebDriver cannot tell an alert from a confirm."""
        return False

    def posted_messages(self) -> list[dict[str, Any]]:
        """Only the built-in browser has an isolated world to post from."""
        return []

    @abstractmethod
    def downloaded_files(self) -> list[Path]: ...

    @abstractmethod
    def bytes_arriving(self) -> int: ...

    @abstractmethod
    def add_page_script(self, source: str) -> None: ...

    def _answer(self, call: Future[Any], command: str, params: dict[str, Any] | None) -> None:
        self._in_step.wait()  # or it would drop this command too
        if call.cancelled():
            return
        with suppress(InvalidStateError):  # abandoned meanwhile
            try:
                call.set_result(self.send(command, params))
            except Exception as error:
                call.set_exception(error)

    def _recover(self) -> None:
        with suppress(WebDriverException):
            self.give_up_waiting()
        self._in_step.set()


def first_line(error: WebDriverException) -> str:
    return (error.msg or "no reason was given").strip().partition("\n")[0][:120]
