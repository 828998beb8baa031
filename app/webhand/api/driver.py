"""A browser for scripts."""

import weakref
from typing import Self

from webhand.browser.drivers import open_driver
from webhand.browser.page import Page
from webhand.core.control import StopSignal, Unattended
from webhand.engine.hands import Hands
from webhand.engine.start import open_start_page
from webhand.runtime.places import downloads_folder


class SeleniumDriver:
    """A browser with a temporary profile, in a process of its own. It closes at the latest when the script ends."""

    def __init__(self, url: str | None = None, headless: bool = True, *, browser: str = "embedded") -> None:
        self.driver = open_driver(browser, headless=headless, profile=None, downloads=downloads_folder())
        """Selenium's own `WebDriver`."""
        self._quit = weakref.finalize(self, self.driver.quit)
        self.page = Page(self.driver, StopSignal())
        if url:
            self.get(url)

    def get(self, url: str) -> None:
        open_start_page(Hands(self.page, Unattended()), url)

    def close(self) -> None:
        self._quit()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
