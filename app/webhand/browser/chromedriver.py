"""Chrome behind a driver program, whether on this computer or on a Grid."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from selenium.common.exceptions import InvalidSessionIdException
from selenium.webdriver import ChromeOptions, Proxy
from selenium.webdriver.chrome.remote_connection import ChromeRemoteConnection
from selenium.webdriver.common.proxy import ProxyType
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.command import Command
from urllib3.exceptions import HTTPError

from webhand.browser.driver import Driver, standard_options
from webhand.core.addresses import BLANK_PAGE, is_on_this_computer
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.observations import HEADLESS_VIEWPORT
from webhand.core.sites import FLAG, is_behind_proxy, resolver_rules
from webhand.storage.settings import load_settings

_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-search-engine-choice-screen",
    "--disable-smooth-scrolling",
    "--disable-features=AutofillServerCommunication,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,Translate",
    "--no-pings",
)
_PREFERENCES = {
    "autofill.credit_card_enabled": False,
    "autofill.profile_enabled": False,
    "credentials_enable_service": False,
    "download.prompt_for_download": False,
    "profile.default_content_setting_values.automatic_downloads": 1,
    "profile.password_manager_leak_detection": False,
    # A kept profile would otherwise start on a new-tab page, which goes online.
    "session.restore_on_startup": 4,
    "session.startup_urls": [BLANK_PAGE],
}
_ANSWER_SECONDS = 120


def chrome_options(*, headless: bool, downloads: Path | None) -> ChromeOptions:
    """`downloads` is None for a Chrome on another computer."""
    options = standard_options()
    for flag in (*_FLAGS, *_site_flags()):
        options.add_argument(flag)
    if headless:
        options.add_argument("--headless")
    if downloads and sys.platform == "linux" and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chrome refuses to start its sandbox as root
    folder = {"download.default_directory": str(downloads.absolute())} if downloads else {}
    options.add_experimental_option("prefs", _PREFERENCES | folder)
    return options


def _site_flags() -> list[str]:
    rules = resolver_rules(load_settings().sites)
    if rules and is_behind_proxy():
        raise SetupError(tr("Behind a proxy, Chrome cannot keep to your lists of sites. Use the built-in browser."))
    return [f"{FLAG}={rules}"] if rules else []


def whole_files(folder: Path) -> list[Path]:
    return [file for file in folder.glob("[!.]*") if file.is_file() and file.suffix != ".crdownload"]


def partial_bytes(folder: Path) -> int:
    with suppress(FileNotFoundError):  # it has just finished
        return sum(file.stat().st_size for file in folder.glob("*.crdownload"))
    return 0


class ChromeDriver(Driver):
    def __init__(self, address: str, options: ChromeOptions, downloads: Path) -> None:
        self._folder = downloads.absolute()
        self._seen = set(whole_files(self._folder))
        self._downloaded: list[Path] = []
        self._scripts: list[str] = []
        self._scripts_in_tab: dict[str, int] = {}
        proxy = Proxy({"proxyType": ProxyType.DIRECT if is_on_this_computer(address) else ProxyType.SYSTEM})
        config = ClientConfig(address, proxy=proxy, timeout=_ANSWER_SECONDS)
        super().__init__(ChromeRemoteConnection(address, client_config=config), options)
        if "--headless" in options.arguments:
            width, height = self.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
            self.set_window_size(HEADLESS_VIEWPORT[0] + width, HEADLESS_VIEWPORT[1] + height)

    def send(self, command: str, params: dict[str, Any] | None = None) -> Any:
        try:
            response = super().send(command, params)
        except HTTPError as error:
            raise InvalidSessionIdException("the browser cannot be reached") from error
        if command == Command.SWITCH_TO_WINDOW and params:
            self._bring_scripts_to(params["handle"])
        return response

    def add_page_script(self, source: str) -> None:
        self._scripts.append(source)
        self._bring_scripts_to(self.current_window_handle)

    def downloaded_files(self) -> list[Path]:
        present = set(whole_files(self._folder))
        self._downloaded += sorted(present - self._seen, key=lambda file: file.stat().st_mtime)
        self._seen = present
        return list(self._downloaded)

    def bytes_arriving(self) -> int:
        return partial_bytes(self._folder)

    def _is_upload(self, command: str, params: dict[str, Any]) -> bool:
        if command != Command.SEND_KEYS_TO_ELEMENT:
            return False
        if not all(os.path.isfile(line) for line in params["text"].split("\n")):  # noqa: PTH113  Path raises on long text
            return False
        return bool(self.send(Command.GET_ELEMENT_PROPERTY, {"id": params["id"], "name": "type"})["value"] == "file")

    def _bring_scripts_to(self, tab: str) -> None:
        """Chrome adds page scripts per tab: a pop-up's first document gets them late, and a cross-site frame never."""
        is_new = tab not in self._scripts_in_tab
        for source in self._scripts[self._scripts_in_tab.get(tab, 0) :]:
            script = {"source": source, "runImmediately": is_new}
            self.send("executeCdpCommand", {"cmd": "Page.addScriptToEvaluateOnNewDocument", "params": script})
        self._scripts_in_tab[tab] = len(self._scripts)
