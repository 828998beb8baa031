"""Opening a browser, and what can be asked of any of them beyond standard WebDriver."""

from pathlib import Path
from typing import cast

from selenium.webdriver.remote.webdriver import WebDriver

from webhand.browser.chrome import InstalledChrome
from webhand.browser.driver import Driver


def open_driver(choice: str = "embedded", *, headless: bool, profile: Path | None, downloads: Path) -> WebDriver:
    """`choice` is embedded, chrome, or a Selenium Grid's address. With no `profile`, nothing is kept."""
    return InstalledChrome(headless=headless, profile=profile, downloads=downloads)


def downloaded_files(driver: WebDriver) -> list[Path]:
    """The downloads finished so far, as files on this computer, oldest first."""
    return cast(Driver, driver).downloaded_files()


def add_page_script(driver: WebDriver, source: str) -> None:
    """Run the script in every new document, before the page's own scripts."""
    cast(Driver, driver).add_page_script(source)


def interrupt(driver: WebDriver) -> None:
    """From any thread: make the call that is waiting on the browser, if any, raise StoppedError now."""
    cast(Driver, driver).interrupt()
