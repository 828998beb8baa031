"""An installed Chrome."""

import os
import shutil
from pathlib import Path

from selenium.webdriver.chrome.remote_connection import ChromeRemoteConnection
from selenium.webdriver.chrome.service import Service

from webhand.browser.driver import Driver, standard_options


class InstalledChrome(Driver):
    def __init__(self, *, headless: bool, profile: Path | None, downloads: Path) -> None:
        options = standard_options()
        options.binary_location = shutil.which("chromium") or ""
        for flag in ("--remote-debugging-pipe", "--disable-background-networking", "--disable-component-update"):
            options.add_argument(flag)
        if headless:
            options.add_argument("--headless")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        if profile:
            options.add_argument(f"--user-data-dir={profile}")
        options.add_experimental_option(
            "prefs",
            {
                "download.default_directory": str(downloads),
                "credentials_enable_service": False,
                "profile.password_manager_leak_detection": False,
                "profile.default_content_setting_values.automatic_downloads": 1,
            },
        )
        self._downloads = downloads
        self._service = Service(shutil.which("chromedriver"))
        self._service.start()
        super().__init__(ChromeRemoteConnection(self._service.service_url), options)
        width, height = self.execute_script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.set_window_size(1280 + width, 800 + height)

    def downloaded_files(self) -> list[Path]:
        files = [file for file in self._downloads.glob("[!.]*") if file.suffix != ".crdownload"]
        return sorted(files, key=lambda file: file.stat().st_mtime)

    def add_page_script(self, source: str) -> None:
        self.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": source})

    def quit(self) -> None:
        try:
            super().quit()
        finally:
            self._service.stop()
