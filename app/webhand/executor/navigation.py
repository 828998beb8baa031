"""Loading pages, and saying plainly why one did not load."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from selenium.common.exceptions import TimeoutException, UnexpectedAlertPresentException, WebDriverException

from webhand.browser.embedded import EmbeddedDriver
from webhand.browser.errors import NOT_ANSWERING
from webhand.browser.page import Page
from webhand.core.codegen import NAVIGATIONS, literal
from webhand.core.errors import StepError, StoppedError
from webhand.core.i18n import tr
from webhand.executor.gestures import Gestures, Wanted

CAUSES = {
    "NAME_NOT_RESOLVED|DNS_": tr("No site has that name, or this computer is offline. Check both."),
    "DISCONNECTED|NETWORK_CHANGED": tr("This computer is offline. Check the connection, then try again."),
    "ERR_ACCESS_DENIED": tr("It leads to a site that your privacy settings do not allow."),
    "CLIENT_AUTH": tr("It needs a certificate that says who you are. Open it in the window, and choose one."),
    "CERT|SSL": tr("Its security certificate is not valid. Check the address, or tell the site's owner."),
    "PROXY|TUNNEL": tr("The proxy did not let it through. Check the proxy settings of this computer."),
    "TIMED_OUT": tr("It took too long to answer. Try again later."),
    "": tr("Nothing answered there. Check the address, and that the site is running."),
}
REFUSALS = (403, 406, 429, 503)
USE_CHROME = tr("Use Chrome in its place: choose it in Settings, or add --browser chrome.")


def go_to(gestures: Gestures, address: str, wanted: Wanted) -> None:
    gestures.note(f"driver.get({wanted.code if address == wanted.text else literal(address)})")
    gestures.improvised = address != wanted.text
    _load(gestures, lambda: gestures.driver.get(address), urlsplit(address).netloc.rpartition("@")[2])


def navigate(gestures: Gestures, way: str) -> None:
    driver = gestures.driver
    before = ""
    if way != "reload":  # which must work on a page that no longer answers
        driver.switch_to.default_content()
        before = driver.current_url
        gestures.watch()
    gestures.note(f"driver.{NAVIGATIONS[way]}()")
    _load(gestures, getattr(driver, NAVIGATIONS[way]), tr("the page"))
    if way != "reload" and driver.current_url == before and not gestures.ask("watch", "changed"):
        raise StepError(
            tr("There is no page to go back to. Go to an address instead.")
            if way == "back"
            else tr("There is no page to go forward to. Go to an address instead.")
        )


def check_page(gestures: Gestures, page: dict[str, Any], name: str) -> None:
    """Raise if the browser shows an error in place of the page."""
    status = page["status"]
    if status >= 400 and not page["has_password"]:
        if status in REFUSALS and isinstance(gestures.driver, EmbeddedDriver):
            advice = tr("It may be refusing the built-in browser. {cure}", cure=USE_CHROME)
        else:
            advice = tr("Try again later.") if status >= 429 else tr("Check the address, and that you may see it.")
        raise StepError(
            tr("The site answered with error {status} for {name}. {advice}", status=status, name=name, advice=advice)
        )
    if page["unreachable"]:
        raise _unreachable(name, page["unreachable"])


def with_refusal(page: Page, message: str) -> str:
    """The message of a step that failed, led by its cause if the page says that it turns the built-in browser away."""
    with suppress(WebDriverException, StoppedError):
        may_be = isinstance(page.driver, EmbeddedDriver) and USE_CHROME not in message and NOT_ANSWERING not in message
        if may_be and page.call("executor/refusal", "refusesBrowser"):
            return tr("This site refuses the built-in browser. {cure} {message}", cure=USE_CHROME, message=message)
    return message


def _load(gestures: Gestures, load: Callable[[], None], name: str) -> None:
    try:
        load()
    except TimeoutException as error:
        raise _unreachable(name, "TIMED_OUT") from error
    except UnexpectedAlertPresentException:
        raise
    except WebDriverException as error:
        if "ERR_" not in str(error):
            raise
        if "RESPONSE_CODE" not in str(error):
            raise _unreachable(name, str(error)) from error
    gestures.page.settle(untouched=True)
    check_page(gestures, gestures.ask("evidence", "page"), name)


def _unreachable(name: str, reason: str) -> StepError:
    cause = next(text for pattern, text in CAUSES.items() if re.search(pattern, reason))
    return StepError(tr("I could not open {name}. {cause}", name=name, cause=cause))
