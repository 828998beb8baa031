"""WebArena's `program_html`: what pages must hold once the task is done."""

import html
import time
from collections.abc import Sequence
from contextlib import suppress

from selenium.common.exceptions import JavascriptException, WebDriverException

from webhand.browser.driver import first_line
from webhand.evaluation.task import UnscorableError
from webhand.evaluation.webarena.answers import equals, includes
from webhand.evaluation.webarena.format import FUNC, LAST_PAGE, OR, Contents, PageCheck
from webhand.evaluation.webarena.helpers import LAST_URL, Scene, parse_call

PATIENCE = 3.0
"""WebArena sleeps this long after loading a page. Here the wait ends when the check passes."""
POLL_SECONDS = 0.2


def pages_fault(checks: Sequence[PageCheck], scene: Scene) -> str | None:
    return next(filter(None, (_page_fault(check, scene) for check in checks)), None)


def contents_fault(required: Contents, found: str) -> str | None:
    text = html.unescape(found)
    if required.exact_match is not None:
        return None if equals(required.exact_match, text) else f'is "{text[:200]}", not "{required.exact_match}"'
    for item in required.must_include or ():
        if not any(includes(alternative, text) for alternative in item.split(OR)):
            return f'lacks "{item}"'
    return None


def _page_fault(check: PageCheck, scene: Scene) -> str | None:
    page, deadline = scene.page, 0.0
    if check.url != LAST_PAGE:
        _load(check.url, scene)
        deadline = time.monotonic() + PATIENCE
    page.settle()
    for action in check.prep_actions:
        _evaluate(action, scene)
    while (
        fault := contents_fault(check.required_contents, _read(check.locator, scene))
    ) and time.monotonic() < deadline:
        page.stop.sleep(POLL_SECONDS)
    return fault and f"At {page.driver.current_url}, {check.locator.strip() or 'the page'} {fault}."


def _load(url: str, scene: Scene) -> None:
    address = parse_call(url).result(scene) if url.startswith(FUNC) else url
    try:
        scene.page.driver.get(address)
    except WebDriverException as error:
        cause = first_line(error)
        if "ERR_HTTP_RESPONSE_CODE_FAILURE" in cause:  # The site did answer, with an error and no page.
            return
        if "net::" in cause and LAST_URL not in url:
            raise UnscorableError(f"The check cannot reach {address} ({cause}).") from error
        raise


def _read(locator: str, scene: Scene) -> str:
    if locator.startswith(FUNC):
        return parse_call(locator).result(scene)
    return _evaluate(locator, scene) if locator.strip() else scene.page.dom()


def _evaluate(expression: str, scene: Scene) -> str:
    """The task file's own JavaScript, with its value spelled as Python would."""
    with suppress(JavascriptException):
        return str(scene.page.driver.execute_script(f"return {expression.strip()}"))
    return ""
