"""A fault of the page or of the browser, in plain words."""

import re

from selenium.common.exceptions import WebDriverException

NOT_ANSWERING = "The page is not answering. Reload it, then try again."
_FAULTS = {
    "tab crashed|page crash": "The page stopped working. Reload it, then try again.",
    "script timeout|message from renderer": NOT_ANSWERING,
    "invalid session id|browser is closed|not reachable": "The browser has closed. Open it again, then retry.",
}


def fault_of(error: WebDriverException) -> str:
    """Empty for an error that says nothing about their health."""
    return next((words for pattern, words in _FAULTS.items() if re.search(pattern, error.msg or "")), "")
