"""The browser between rows or records: each starts where the first did, with nothing left from the one before."""

from contextlib import suppress

from selenium.common.exceptions import WebDriverException

from webhand.automation.sign_in import is_sign_in_page
from webhand.browser.page import Page
from webhand.core.addresses import BLANK_PAGE
from webhand.core.errors import StepError


class BrowserReset:
    def __init__(self, page: Page, start: str = "") -> None:
        """Each starts at the address, or at the one that is open now."""
        self.page = page
        self.start = start or page.driver.current_url
        self._tab, self._tabs = page.driver.current_window_handle, set(page.driver.window_handles)

    def tidy(self) -> None:
        driver = self.page.driver
        with suppress(WebDriverException):  # If it matters, opening the start page says so.
            if self.page.dialog():
                driver.switch_to.alert.dismiss()
            for tab in set(driver.window_handles) - self._tabs:
                driver.switch_to.window(tab)
                driver.close()
            driver.switch_to.window(self._tab)
            if "#" in self.start:  # Going to it would not load the page anew.
                driver.get(BLANK_PAGE)

    def asks_to_sign_in(self) -> bool:
        with suppress(WebDriverException, StepError):
            return is_sign_in_page(self.page.observe().elements)
        return False
