"""Chrome on a Selenium Grid. Files must travel there and back."""

import base64
import io
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from selenium.common.exceptions import InvalidSessionIdException, WebDriverException
from selenium.webdriver.remote.command import Command

from webhand.browser.chromedriver import ChromeDriver, chrome_options
from webhand.browser.driver import first_line
from webhand.core.addresses import is_on_this_computer
from webhand.core.downloads import unused_path
from webhand.core.errors import SetupError
from webhand.core.i18n import tr


class GridChrome(ChromeDriver):
    def __init__(self, address: str, *, headless: bool, downloads: Path) -> None:
        options = chrome_options(headless=headless, downloads=downloads if is_on_this_computer(address) else None)
        options.enable_downloads = True
        self._fetched: set[str] = set()
        host = urlsplit(address).netloc.rpartition("@")[2]  # without any password
        try:
            super().__init__(address.rstrip("/"), options, downloads)
        except InvalidSessionIdException as error:
            raise SetupError(
                tr("No Selenium Grid answers at {host}. Check the address, and that it is running.", host=host)
            ) from error
        except (
            WebDriverException,
            LookupError,
            AttributeError,
            TypeError,
        ) as error:  # the last three mean that the address is not a Grid
            cause = f" ({first_line(error)})" if isinstance(error, WebDriverException) else ""
            raise SetupError(
                tr(
                    "{host} gave no browser{cause}. Check that it is a Selenium Grid with Chrome.",
                    host=host,
                    cause=cause,
                )
            ) from error

    def send(self, command: str, params: dict[str, Any] | None = None) -> Any:
        if params and self._is_upload(command, params):
            params = {**params, "text": "\n".join(self._send_file(Path(path)) for path in params["text"].split("\n"))}
        return super().send(command, params)

    def downloaded_files(self) -> list[Path]:
        """A Grid keeps downloads until they are asked for. A bare chromedriver saves straight into the folder."""
        if self.capabilities.get("se:downloadsEnabled"):
            for name in self.get_downloadable_files():
                if name not in self._fetched and not name.startswith(".") and not name.endswith(".crdownload"):
                    self._fetch(name)
        return super().downloaded_files()

    def _send_file(self, path: Path) -> str:
        """Returns its path on the Grid's computer."""
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(path, path.name)
        try:
            return str(self.send(Command.UPLOAD_FILE, {"file": base64.b64encode(content.getvalue()).decode()})["value"])
        except WebDriverException as error:
            if "unknown command" not in first_line(error):
                raise
            return str(path)  # a bare chromedriver reads it from its own disk

    def _fetch(self, name: str) -> None:
        content = base64.b64decode(self.execute(Command.DOWNLOAD_FILE, {"name": name})["value"]["contents"])
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unused_path(self._folder, name).write_bytes(archive.read(archive.namelist()[0]))
        self._fetched.add(name)
