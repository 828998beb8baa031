"""Downloads and printed pages."""

import base64
import tempfile
from collections.abc import Callable
from pathlib import Path

from selenium.webdriver import Chrome

from webhand.core.downloads import keep_file

from .browser import eventually
from .finding import Spot
from .pointer import press, ready


def download(
    driver: Chrome, spot: Spot, folder: str = "", name: Callable[[str], str] = str, skip_fetched: bool = False
) -> None:
    """Click, wait until the file is whole, and move it to the folder. `name` is given the original name."""
    with tempfile.TemporaryDirectory() as arrivals:
        driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": arrivals})
        press(driver, ready(driver, spot))

        def whole() -> list[Path]:
            files = list(Path(arrivals).iterdir())
            return [] if any(file.suffix == ".crdownload" or file.name.startswith(".") for file in files) else files

        files = eventually(whole, seconds=600)
        driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "default"})
        assert files, f"{spot.label} did not download a file."
        for file in files:
            keep_file(file, Path(folder).expanduser(), name(file.stem), skip_fetched)


def save_pdf(driver: Chrome, folder: str = "", name: Callable[[str], str] = str, skip_fetched: bool = False) -> None:
    """`name` is given the page's title."""
    with tempfile.TemporaryDirectory() as arrivals:
        (file := Path(arrivals) / "page.pdf").write_bytes(base64.b64decode(driver.print_page()))
        keep_file(file, Path(folder).expanduser(), name(driver.title or "page"), skip_fetched)
