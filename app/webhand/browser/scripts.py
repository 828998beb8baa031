"""Calling the functions of `resources/scripts` in a page."""

import json
import re
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from selenium.webdriver.remote.webdriver import WebDriver

from webhand.browser.launcher import add_page_script
from webhand.core.resources import resource_text

ISOLATED = "/* isolated */"
_IMPORT = re.compile(r'\buse\("([\w/-]+)"\)')
_GLOBALS = "{ Map, Set, WeakMap, WeakRef, MutationObserver, CustomEvent, URL, CSS }"
_MISSING = "webhand: the script is not in this document"
_CALL = f"""
const script = document[Symbol.for("webhand.modules")]?.use(arguments[0]);
return script ? script[arguments[1]](...arguments[2]) : "{_MISSING}";
"""

# Nearly every step needs these. As one unchanging text in every document, they are compiled once.
_PRELOADED = (
    "activity",
    "eyes",
    "outline",
    "executor/evidence",
    "executor/payment",
    "executor/reach",
    "executor/shown_file",
)

_added: WeakKeyDictionary[WebDriver, set[str]] = WeakKeyDictionary()


def call(driver: WebDriver, script: str, function: str, *arguments: Any) -> Any:
    """Call a script's function in the current frame, sending the script along if the document lacks it."""
    result = driver.execute_script(ISOLATED + _CALL, script, function, list(arguments))
    if result == _MISSING:
        return driver.execute_script(ISOLATED + bundle(script) + _CALL, script, function, list(arguments))
    return result


def call_in_new_documents(driver: WebDriver, script: str, function: str, *arguments: Any) -> None:
    """Call the function at the start of every document from now on."""
    added = _added.setdefault(driver, set())
    definitions = "" if script in added else bundle(script)
    added.add(script)
    invocation = f"(function () {{{_CALL}}})(...{json.dumps([script, function, arguments])});"
    add_page_script(driver, ISOLATED + definitions + invocation)


def hook_new_documents(driver: WebDriver) -> None:
    added = _added.setdefault(driver, set())
    if "hooks" not in added:
        add_page_script(driver, bundle("hooks"))
        add_page_script(driver, ISOLATED + _definitions(*_PRELOADED))
        add_page_script(driver, _source("executor/consequences"))
        added.add("hooks")


def hook_document(driver: WebDriver) -> None:
    """For a document that was there first. Listeners that it has already added stay unknown."""
    driver.execute_script(bundle("hooks") + _CALL, "hooks", "attend", [])


@cache
def bundle(script: str) -> str:
    """Source that runs the script and all that it uses. It is safe to run twice."""
    return _definitions(script, then=f'use("{script}");')


def _definitions(*wanted: str, then: str = "") -> str:
    names = dict.fromkeys(name for script in wanted for name in scripts_needed_by(script))
    definitions = "".join(f'define("{name}", (use, {_GLOBALS}) => {{\n{_source(name)}}});\n' for name in names)
    return f"(() => {{\n{_source('modules')}{definitions}{then}}})();"


@cache
def scripts_needed_by(script: str) -> tuple[str, ...]:
    """The script, after everything that it uses."""
    used = [name for direct in _IMPORT.findall(_source(script)) for name in scripts_needed_by(direct)]
    return (*dict.fromkeys(used), script)


def _source(script: str) -> str:
    return resource_text(f"scripts/{script}.js")
