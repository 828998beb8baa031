"""Opening a browser, and what can be asked of any of them beyond standard WebDriver."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from selenium.webdriver.remote.webdriver import WebDriver

from webhand.browser.driver import Driver
from webhand.browser.embedded import CommandExecutor, EmbeddedDriver, start_embedded
from webhand.browser.grid import GridChrome
from webhand.browser.local_chrome import InstalledChrome
from webhand.core.addresses import normalise_address
from webhand.core.errors import SetupError
from webhand.core.i18n import tr


def open_driver(choice: str = "embedded", *, headless: bool, profile: Path | None, downloads: Path) -> WebDriver:
    """`choice` is embedded, chrome, or a Selenium Grid's address. With no `profile`, nothing is kept."""
    try:
        downloads.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(
            tr(
                "Cannot save downloads in {downloads}: {strerror}. Choose another folder.",
                downloads=downloads,
                strerror=error.strerror,
            )
        ) from error
    driver = _start(choice, headless=headless, profile=profile, downloads=downloads)
    driver.is_headless = headless
    return driver


def _start(choice: str, *, headless: bool, profile: Path | None, downloads: Path) -> Driver:
    if choice == "embedded":
        return start_embedded(headless=headless, profile=profile, downloads=downloads)
    if choice == "chrome":
        return InstalledChrome(headless=headless, profile=profile, downloads=downloads)
    if choice.startswith(("http://", "https://")):
        return GridChrome(normalise_address(choice), headless=headless, downloads=downloads)
    raise SetupError(
        tr(
            'There is no browser "{choice}". Choose embedded, chrome, or the http address of a Selenium Grid.',
            choice=choice,
        )
    )


def connect(command_executor: CommandExecutor) -> WebDriver:
    """Drive the browser in this process's window. Use the driver from any thread but Qt's."""
    return EmbeddedDriver(command_executor)


def downloaded_files(driver: WebDriver) -> list[Path]:
    """The downloads finished so far, as files on this computer, oldest first."""
    return cast(Driver, driver).downloaded_files()


def bytes_arriving(driver: WebDriver) -> int:
    """How much has come of the downloads that are under way. A Grid does not say."""
    return cast(Driver, driver).bytes_arriving()


def capture(driver: WebDriver) -> Callable[[], bytes]:
    """Take a screenshot now. The function that it returns gives the PNG, once, on any thread."""
    return cast(Driver, driver).capture()


def note_kept(driver: WebDriver, file: Path) -> None:
    """Record where a download or a printed page was saved."""
    cast(Driver, driver).kept_files.append(file)


def saved_files(driver: WebDriver) -> list[Path]:
    """What the browser has downloaded or printed, each where it is now."""
    files = dict.fromkeys([*downloaded_files(driver), *cast(Driver, driver).kept_files])
    return [file for file in files if file.exists()]


def add_page_script(driver: WebDriver, source: str) -> None:
    """Run the script in every new document, before the page's own scripts.

    In the built-in browser, one that starts with `/* isolated */` runs out of the page's reach,
    and may call `postToWebhand(object)`.
    """
    cast(Driver, driver).add_page_script(source)


def posted_messages(driver: WebDriver) -> list[dict[str, Any]]:
    """What isolated scripts have posted since the last call, oldest first, each with its tab's handle as `tab`."""
    return cast(Driver, driver).posted_messages()


def is_headless(driver: WebDriver) -> bool:
    return isinstance(driver, Driver) and driver.is_headless


def dialog_only_informs(driver: WebDriver) -> bool:
    """Whether the open dialog is known to have no button but OK."""
    return cast(Driver, driver).dialog_only_informs()


def interrupt(driver: WebDriver) -> None:
    """From any thread: make the call that is waiting on the browser, if any, raise StoppedError now."""
    cast(Driver, driver).interrupt()
