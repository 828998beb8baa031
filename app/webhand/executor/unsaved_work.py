"""A page's warning that leaving it would lose work. WebDriver answers it unseen, so webhand puts it as a dialog."""

from contextlib import suppress

from selenium.common.exceptions import WebDriverException

from webhand.browser.page import Page
from webhand.core import actions
from webhand.core.observations import LEAVE_WARNING

_LEAVING = actions.GoTo | actions.Navigate | actions.CloseTab


class Departures:
    """For the actions that leave a page from outside. `consequences.js` asks about those that the page starts."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._held: actions.Action | None = None
        self._is_touched = False

    def disregard_page(self) -> None:
        """For one that an earlier run left behind, or that no longer answers."""
        self._held, self._is_touched = None, False

    def holds(self, action: actions.Action) -> bool:
        """Whether the page warns against it. If so, the dialog is now open and the action waits for its answer."""
        if isinstance(action, actions.AnswerDialog):
            return False
        self._held = None
        if not isinstance(action, _LEAVING):
            self._is_touched = True
        elif self._is_touched and self._warns():
            self._held = action
        return self._held is not None

    def released_by(self, action: actions.Action) -> actions.Action | None:
        """The action that was waiting for this one to say OK."""
        if not isinstance(action, actions.AnswerDialog):
            return None
        held, self._held = self._held, None
        return held if action.accept else None

    def _warns(self) -> bool:
        if self._page.dialog():
            return False
        with suppress(WebDriverException):
            self._page.driver.switch_to.default_content()
            if self._page.call("executor/watch", "mayLeave"):
                return False
        return (dialog := self._page.dialog()) is not None and dialog.text == LEAVE_WARNING
