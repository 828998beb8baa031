"""Which tab is being worked in, as pages open and close them."""

from contextlib import suppress

from selenium.common.exceptions import NoSuchWindowException, UnexpectedAlertPresentException
from selenium.webdriver.remote.webdriver import WebDriver

from webhand.core.addresses import BLANK_PAGE
from webhand.core.codegen import FOLLOW_NEWEST_TAB, awaited
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import Gestures

BLANK_FOR = 3.0
"""How long a new tab may take to start on its address."""


class Tabs:
    def __init__(self, driver: WebDriver) -> None:
        self._driver = driver
        self._known: list[str] | None = None
        self._openers: list[str] = []

    def note_open(self) -> None:
        """Tabs that are open now were not opened by what comes next."""
        self._known = self._driver.window_handles

    def has_changed(self) -> bool:
        return self._driver.window_handles != self._known

    def follow(self, gestures: Gestures) -> str:
        """Go to a tab that has opened, or back from one that has closed. Says which, if either."""
        known, handles = self._known, self._driver.window_handles
        self._known = handles
        if handles == known:
            return ""
        current = self._current()
        if opened := [handle for handle in handles if handle not in (known or handles)]:
            self._openers += [current] if current else []
            self._arrive(gestures, opened[-1], awaited(f"len(driver.window_handles) > {len(handles) - 1}"))
            with suppress(NoSuchWindowException, UnexpectedAlertPresentException):
                gestures.until(lambda: self._driver.current_url != BLANK_PAGE, BLANK_FOR)
                gestures.page.settle()
            return self.follow(gestures) or tr("It opened a new tab, and I followed.")
        if current in handles:
            return ""
        self._return(gestures, awaited(f"len(driver.window_handles) == {len(handles)}"))
        return tr("The tab closed, and I went back to the one before.")

    def open(self, gestures: Gestures) -> None:
        self._openers += filter(None, [self._current()])
        gestures.note('driver.switch_to.new_window("tab")')
        self._driver.switch_to.new_window("tab")
        self.note_open()

    def switch(self, gestures: Gestures, index: int) -> str:
        handles = self._driver.window_handles
        if not 0 <= index < len(handles):
            raise StepError(
                tr("There is no tab {index}. Name one from 1 to {count}.", index=index + 1, count=len(handles))
            )
        self._arrive(gestures, handles[index])
        return tr('Now in "{value}".', value=self._driver.title or self._driver.current_url)

    def close(self, gestures: Gestures) -> None:
        if len(self._driver.window_handles) == 1:
            raise StepError(tr("This is the only tab, so it stays open. Go to another address in it instead."))
        gestures.note("driver.close()")
        self._driver.close()
        self._return(gestures)

    def leave(self, gestures: Gestures) -> bool:
        """Go back to the tab before, and leave this one open."""
        current = self._current()
        others = [handle for handle in self._driver.window_handles if handle != current]
        self._openers = [handle for handle in self._openers if handle in others]
        if others:
            self._arrive(gestures, self._openers.pop() if self._openers else others[-1])
        return bool(others)

    def close_behind(self, handle: str) -> None:
        """Close a tab other than the current one, if it is still open."""
        current = self._driver.current_window_handle
        if handle != current and handle in self._driver.window_handles:
            self._driver.switch_to.window(handle)
            self._driver.close()
            self._driver.switch_to.window(current)
            self.note_open()

    def _current(self) -> str | None:
        with suppress(NoSuchWindowException):
            return self._driver.current_window_handle
        return None

    def _return(self, gestures: Gestures, wait: str = "") -> None:
        handles = self._driver.window_handles
        if not handles:
            raise StepError(tr("The page closed the last tab. Open an address to carry on."))
        self._openers = [handle for handle in self._openers if handle in handles]
        self._arrive(gestures, self._openers.pop() if self._openers else handles[-1], wait)
        gestures.page.settle()

    def _arrive(self, gestures: Gestures, handle: str, wait: str = "") -> None:
        self.note_open()
        handles = self._known or []
        gestures.changed_tab()
        if wait:
            gestures.note(wait)
        is_newest = handle == handles[-1]
        gestures.note(
            FOLLOW_NEWEST_TAB
            if is_newest
            else f"driver.switch_to.window(driver.window_handles[{handles.index(handle)}])"
        )
        self._driver.switch_to.window(handle)
