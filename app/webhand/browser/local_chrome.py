"""Starting the Chrome that is installed on this computer."""

import shutil
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service

from webhand.browser import snap
from webhand.browser.chromedriver import ChromeDriver, chrome_options, partial_bytes, whole_files
from webhand.browser.driver import first_line
from webhand.browser.finding_chrome import find_chrome
from webhand.core.downloads import unused_path
from webhand.core.errors import SetupError, StoppedError
from webhand.core.i18n import tr
from webhand.storage.profiles import claim_profile

_QUIT_SECONDS = 15


class InstalledChrome(ChromeDriver):
    def __init__(self, *, headless: bool, profile: Path | None, downloads: Path) -> None:
        chrome, driver = find_chrome()
        self._downloads = downloads.absolute()
        with ExitStack() as held:
            self._exchange = None if chrome else snap.new_folder()
            """Where files pass to and from a snap."""
            if self._exchange:
                held.callback(shutil.rmtree, self._exchange, ignore_errors=True)
            options = chrome_options(headless=headless, downloads=self._exchange or downloads)
            options.binary_location = chrome
            options.add_argument("--remote-debugging-pipe")  # a port would let any local user read the cookies
            if folder := held.enter_context(claim_profile(profile, "chrome")):
                options.add_argument(f"--user-data-dir={folder if chrome else snap.within_reach(folder)}")
            try:
                super().__init__(_start_driver(driver, held), options, downloads)
            except WebDriverException as error:
                cure = (
                    tr("Check that it and chromedriver are the same version, or use the built-in browser.")
                    if headless or "version" in first_line(error)
                    else tr("Try --headless, or use the built-in browser.")
                )
                raise SetupError(
                    tr("Chrome did not start ({error}). {cure}", error=first_line(error), cure=cure)
                ) from error
            self._held = held.pop_all()

    def send(self, command: str, params: dict[str, Any] | None = None) -> Any:
        if self._exchange and params and self._is_upload(command, params):
            folder = tempfile.mkdtemp(dir=self._exchange)
            params = {**params, "text": "\n".join(shutil.copy(path, folder) for path in params["text"].split("\n"))}
        return super().send(command, params)

    def downloaded_files(self) -> list[Path]:
        for file in whole_files(self._exchange) if self._exchange else ():
            shutil.move(file, unused_path(self._downloads, file.name))
        return super().downloaded_files()

    def bytes_arriving(self) -> int:
        return partial_bytes(self._exchange or self._downloads)

    def quit(self) -> None:
        with suppress(OSError):
            self.downloaded_files()  # brings the last of them out of a snap
        # chromedriver would first finish any command that was abandoned.
        impatience = threading.Timer(_QUIT_SECONDS, self.interrupt)
        impatience.start()
        with self._held, suppress(StoppedError):
            try:
                super().quit()
            finally:
                impatience.cancel()


def _start_driver(path: str, held: ExitStack) -> str:
    """Returns its address. Given a path, Selenium neither downloads a driver nor reports usage."""
    service = Service(path)
    service.start()
    held.callback(_end_with_children, service)
    return service.service_url


def _end_with_children(service: Service) -> None:
    with suppress(psutil.NoSuchProcess):
        driver = psutil.Process(service.process.pid)
        for process in (*driver.children(), driver):
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        with suppress(psutil.TimeoutExpired):
            driver.wait(_QUIT_SECONDS)
