"""A fault of the page or of the browser, in plain words."""

import re

from selenium.common.exceptions import WebDriverException

from webhand.core.errors import StepError
from webhand.core.i18n import tr

UNREADABLE = tr("The page could not be read. Reload it and try again.")
NOT_ANSWERING = tr("The page is not answering. Reload it, then try again.")
_FAULTS = {
    "tab crashed|page crash": tr("The page stopped working. Reload it, then try again."),
    "script timeout|message from renderer": NOT_ANSWERING,
    "invalid session id|browser is closed|not reachable": tr("The browser has closed. Open it again, then retry."),
}


def fault_of(error: WebDriverException) -> str:
    """The message for a crashed, frozen or closed page or browser. Empty for any other error."""
    return next((words for pattern, words in _FAULTS.items() if re.search(pattern, error.msg or "")), "")


def why_failed(error: StepError | WebDriverException) -> str:
    """For a step that broke off while the page was being read."""
    return str(error) if isinstance(error, StepError) else fault_of(error) or UNREADABLE
