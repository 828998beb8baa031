"""Selenium's driver, with the few things that webhand needs of every browser beyond the standard."""

import threading
from abc import abstractmethod
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from pathlib import Path
from typing import Any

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
    def __init__(self, executor: Any, options: ChromeOptions) -> None:
        self._call: Future[Any] = Future()
        # Selenium's own detector would upload a file whenever typed text happens to be its path.
        super().__init__(executor, options=options, file_detector=UselessFileDetector())

    def execute(self, driver_command: Any, params: dict[str, Any] | None = None) -> Any:
        """Wait for the browser on another thread, so that this one can be set free."""
        call = self._call = Future()
        threading.Thread(target=self._answer, args=(call, driver_command, params), daemon=True).start()
        return call.result()

    def _answer(self, call: Future[Any], command: str, params: dict[str, Any] | None) -> None:
        with suppress(InvalidStateError):  # abandoned meanwhile
            try:
                call.set_result(self.send(command, params))
            except Exception as error:
                call.set_exception(error)

    def send(self, command: str, params: dict[str, Any] | None = None) -> Any:
        return super().execute(command, params)  # type: ignore[arg-type]

    def interrupt(self) -> bool:
        """Whether there was a call to abandon."""
        try:
            self._call.set_exception(StoppedError())
        except InvalidStateError:
            return False
        return True

    @abstractmethod
    def downloaded_files(self) -> list[Path]: ...

    @abstractmethod
    def add_page_script(self, source: str) -> None: ...
