"""Real browsers for tests. Each starts once, when first needed, and is reset after every test."""

from contextlib import suppress

import pytest
from selenium.common.exceptions import NoAlertPresentException, NoSuchWindowException

from webhand.browser.drivers import open_driver


@pytest.fixture(scope="session")
def browsers(tmp_path_factory):
    started = {}

    def get(kind):
        if kind not in started:
            started[kind] = open_driver(kind, headless=True, profile=None, downloads=tmp_path_factory.mktemp("saved"))
        return started[kind]

    yield get
    for browser in started.values():
        browser.quit()


@pytest.fixture
def driver(browsers):
    browser = browsers("chrome")
    yield browser
    reset(browser)


@pytest.fixture(params=["chrome"])
def any_driver(browsers, request):
    browser = browsers(request.param)
    yield browser
    reset(browser)


def reset(browser):
    """Leave one blank tab, with no cookies and no keys held down."""
    with suppress(NoAlertPresentException, NoSuchWindowException):
        browser.switch_to.alert.dismiss()
    first, *others = browser.window_handles
    for handle in others:
        browser.switch_to.window(handle)
        browser.close()
    browser.switch_to.window(first)
    browser.execute("clearActionState")
    browser.get("about:blank")
    browser.execute_cdp_cmd("Network.clearBrowserCookies", {})
