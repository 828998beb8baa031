"""Starting Chrome, and waiting for it."""

import argparse
import os
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from selenium.common.exceptions import (
    NoSuchElementException,
    StaleElementReferenceException,
    WebDriverException,
)
from selenium.webdriver import Chrome, ChromeOptions, ChromeService

T = TypeVar("T")

PATIENCE = float(os.environ.get("PATIENCE", "30"))  # seconds to wait for an element or a check

# Counts the page's requests and short timers, so that nothing has to sleep for a fixed time.
COUNT_WORK = """
const work = (window.__pendingWork = new Set());
const { fetch, setTimeout, clearTimeout } = window, { send } = XMLHttpRequest.prototype;
let inTimer = false;
window.fetch = (...args) => {
  const request = fetch(...args), done = () => work.delete(request);
  work.add(request);
  request.then(done, done);
  return request;
};
XMLHttpRequest.prototype.send = function (...args) {
  work.add(this);
  this.addEventListener("loadend", () => work.delete(this));
  return send.apply(this, args);
};
window.setTimeout = (task, delay = 0, ...args) => {
  if (inTimer || delay > 1500 || typeof task !== "function") return setTimeout(task, delay, ...args);
  const id = setTimeout(() => {
    work.delete(id);
    inTimer = true;
    try { task(...args); } finally { inTimer = false; }
  }, delay);
  work.add(id);
  return id;
};
window.clearTimeout = (id) => { work.delete(id); clearTimeout(id); };
"""


def open_chrome(headless: bool) -> Chrome:
    """Use the Chrome and chromedriver on the PATH. Selenium finds or fetches whichever is not there."""
    options = ChromeOptions()
    options.unhandled_prompt_behavior = "ignore"
    options.add_argument("--window-size=1280,900")
    if headless:
        options.add_argument("--headless")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chrome refuses to run as root with its sandbox
    names = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome")
    options.binary_location = next(filter(None, map(shutil.which, names)), "")
    preferences = {"download.default_directory": str(Path.cwd()), "plugins.always_open_pdf_externally": True}
    options.add_experimental_option("prefs", preferences)
    driver = Chrome(options, ChromeService(shutil.which("chromedriver")))
    driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": f"{{{COUNT_WORK}}}"})
    return driver


def eventually(attempt: Callable[[], T], seconds: float = PATIENCE) -> T | None:
    """The attempt's result as soon as it is true, or None when the time is up."""
    deadline = time.monotonic() + seconds
    while True:
        with suppress(NoSuchElementException, StaleElementReferenceException):
            if result := attempt():
                return result
        if time.monotonic() > deadline:
            return None
        time.sleep(0.05)


def settle(driver: Chrome) -> None:
    """Wait, for a few seconds at most, until the page has done what the last action started."""
    idle = "return document.readyState === 'complete' && !window.__pendingWork?.size"
    with suppress(WebDriverException):  # a dialog, or a tab that closed itself
        eventually(lambda: driver.execute_script(idle), seconds=4)


def main(
    run: Callable[[Chrome, str, dict[str, str]], dict[str, list[str]]],
    start: str,
    defaults: dict[str, str],
    secrets: Sequence[str] = (),
) -> None:
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("--headless", action="store_true", help="show no window")
    parser.add_argument("--url", default=start, help="the page to start on")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="give a variable a value")
    arguments = parser.parse_args()
    given = {name: value for name, _, value in (assignment.partition("=") for assignment in arguments.set)}
    if unknown := given.keys() - defaults.keys():
        parser.error(f"no variable is called {', '.join(unknown)}; there are: {', '.join(defaults) or 'none'}")
    if missing := [name for name in secrets if name not in os.environ]:
        parser.error(f"set {', '.join(missing)} in the environment")
    try:
        with open_chrome(arguments.headless) as driver:
            results = run(driver, arguments.url, defaults | given)
    except (AssertionError, ValueError, WebDriverException) as error:
        sys.exit(f"Not done: {getattr(error, 'msg', error)}")
    for name, texts in results.items():
        print(f"{name}: {', '.join(texts)}")


def pause(request: str) -> None:
    assert sys.stdin.isatty(), f"A person is needed: {request}"
    input(f"{request} Then press Enter here.")
