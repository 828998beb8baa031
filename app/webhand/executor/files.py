"""The file that was downloaded or opened last, which "it" and "the downloaded file" mean."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from selenium.common.exceptions import JavascriptException, NoSuchWindowException, UnexpectedAlertPresentException

from webhand.browser.launcher import bytes_arriving, downloaded_files, saved_files
from webhand.browser.page import Page
from webhand.core import actions
from webhand.core.addresses import BLANK_PAGE
from webhand.core.errors import StepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.executor.gestures import POLL, SECOND_THOUGHTS, Gestures
from webhand.executor.tabs import Tabs

SILENCE = 8
"""How many times longer to wait for more of a file than for a target."""


class _Shown(NamedTuple):
    """A file that the browser showed in place of saving it."""

    address: str
    tab: str | None
    """None if it took the place of the page."""


class Files:
    def __init__(self, page: Page, tabs: Tabs, patience: float) -> None:
        self._page, self._driver, self._tabs = page, page.driver, tabs
        self._patience = patience
        self._counted = 0
        """How many of the browser's downloads are older than `_latest`, or are it."""
        self._latest: Path | _Shown | None = None
        self._is_used = self._is_named = False
        self._was_pressed = False
        """Since the file was last used, so another may be about to come."""
        self._viewer: str | None = None
        """The tab of the last file that was shown. It stays open until the next, so that it can be looked at."""
        self.may_be_shown = False
        """The last action may have opened one."""
        self.just_left: _Shown | None = None
        """The file that the person takes to be on show, since nothing has been done after leaving it."""

    def forget(self) -> None:
        """A run must not take an earlier run's file for its own."""
        self.note(None)
        self.just_left = None

    def note(self, file: Path | _Shown | None, *, is_named: bool = False) -> None:
        self._counted = len(downloaded_files(self._driver))
        self._latest, self._is_used, self._is_named = file, is_named, is_named

    def step_off(self, gestures: Gestures) -> None:
        """A file that is on show has nothing to act on, so go back to the page that opened it."""
        self.may_be_shown = False
        if not (address := self._ask("address")):
            return
        tab = self._driver.current_window_handle
        if self._go_back():
            gestures.note("driver.back()")
            shown = _Shown(address, None)
        elif self._tabs.leave(gestures):
            shown = _Shown(address, tab)
        else:
            return
        if tab != self._viewer:
            self._close_viewer()
            self.note(shown)
        self._viewer, self.just_left = shown.tab, shown

    def was_done_by_leaving(self, action: actions.Action) -> bool:
        """Whether the action only asks to leave the file that has just been left. Its tab is then closed."""
        shown = self.just_left
        self.may_be_shown = isinstance(action, actions.Click | actions.Press)
        self._was_pressed |= self.may_be_shown
        if not isinstance(action, actions.SaveAs | actions.SavePdf | actions.Wait):
            self.just_left = None
        if shown and action in (actions.CloseTab(), actions.Navigate(way="back")):
            self._close_viewer()
            return True
        return False

    def latest(self, gestures: Gestures, *, to_name: bool = False) -> Path:
        """Waits for one that is on its way. A file is named once: a second name is meant for a second file."""
        self.step_off(gestures)
        at_hand = None if to_name and self._is_named else self._latest
        wait = self._patience if at_hand is None else SECOND_THOUGHTS if self._is_used and self._was_pressed else 0
        if files := self._arrivals(wait):
            self.note(at_hand := files[-1])
        elif isinstance(at_hand, _Shown):
            self.note(at_hand := self._fetch(at_hand))
        if self._latest is None:
            raise TargetMissingError(tr("Nothing has been downloaded yet. Put a download step before this one."))
        if at_hand is None:
            raise StepError(tr("No new file has been downloaded. Download one in an earlier step."))
        if not at_hand.is_file():
            raise StepError(tr("The downloaded file {file} has been moved or deleted.", file=at_hand))
        self._is_used, self._was_pressed = True, False
        return at_hand

    def path_for(self, gestures: Gestures, written: str) -> str:
        """What to upload: the downloaded file, one that was saved under this name, or else the path as written."""
        if written == actions.DOWNLOADED_FILE:
            return str(self.latest(gestures))
        named = (file for file in reversed(saved_files(self._driver)) if written in (file.name, file.stem))
        return str(next(named, written))

    def await_download(self, gestures: Gestures) -> list[Path]:
        """The files since the last `note`. One that the browser showed is saved too, and its page comes back."""
        was_shown = False

        def save_shown() -> None:
            nonlocal was_shown
            if not was_shown:
                self._tabs.follow(gestures)
                was_shown = bool(self._ask("save"))

        files = self._arrivals(SILENCE * self._patience, save_shown)
        if was_shown and not self._go_back():
            self._tabs.close(gestures)
        self._tabs.follow(gestures)
        return files

    def _arrivals(self, seconds: float, meanwhile: Callable[[], None] = lambda: None) -> list[Path]:
        """The new downloads, once one is whole. One that has begun may take any time."""
        most, deadline = 0, time.monotonic() + seconds
        while True:
            if (arrived := bytes_arriving(self._driver)) > most:
                most, deadline = arrived, time.monotonic() + SILENCE * self._patience
            if (files := downloaded_files(self._driver)[self._counted :]) or time.monotonic() >= deadline:
                return files
            meanwhile()
            self._page.stop.sleep(POLL)

    def _go_back(self) -> bool:
        """False if no page of this tab led to the file."""
        if self._driver.execute_script("return history.length") <= 1:
            return False
        self._driver.back()
        self._page.settle()
        if is_blank := self._page.address() == BLANK_PAGE:
            self._driver.forward()
        return not is_blank

    def _fetch(self, shown: _Shown) -> Path:
        """Only on demand, since it asks the site for the file a second time."""
        driver, here = self._driver, self._driver.current_window_handle
        is_open = shown.tab in driver.window_handles
        if is_open:
            driver.switch_to.window(str(shown.tab))
        else:
            driver.switch_to.new_window("tab")
        try:
            if not is_open:
                driver.get(shown.address)
            files = self._arrivals(self._patience) if self._ask("save") else []
        finally:
            if not is_open:
                driver.close()
            driver.switch_to.window(here)
        if not files:
            raise StepError(tr("The site would not give the file a second time. Say Download in place of Click."))
        return files[-1]

    def _close_viewer(self) -> None:
        tab, self._viewer = self._viewer, None
        if tab:
            self._tabs.close_behind(tab)

    def _ask(self, function: str) -> Any:
        with suppress(JavascriptException, NoSuchWindowException, UnexpectedAlertPresentException):
            self._driver.switch_to.default_content()
            return self._page.call("executor/shown_file", function)
        return None
