"""Targets that have selectors and no description, found and read as Selenium would."""

from collections.abc import Callable
from contextlib import suppress

from selenium.common.exceptions import InvalidSelectorException, NoSuchWindowException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from webhand.browser.frames import FRAME_LOST
from webhand.browser.page import Page
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.targets import Query, Selector
from webhand.core.values import Value
from webhand.executor import Executor
from webhand.executor.dialogs import refuse_if_open

_STRATEGIES = {"css": By.CSS_SELECTOR, "xpath": By.XPATH, "link": By.LINK_TEXT, "partial_link": By.PARTIAL_LINK_TEXT}


class Queries:
    """Its methods leave the driver in the query's frame."""

    def __init__(self, page: Page, executor: Executor, resolve: Callable[[Value], str]) -> None:
        self._page = page
        self._executor = executor
        self._resolve = resolve

    def matches(self, query: Query) -> list[WebElement]:
        """What its own selector finds now."""
        self._executor.follow_tabs()
        refuse_if_open(self._page)
        driver = self._page.driver
        with suppress(*FRAME_LOST, NoSuchWindowException):
            driver.switch_to.default_content()
            if all(map(self._enter, query.frames)):
                found = self._find(driver, query.selector)
                return self._find(found[0], query.inside) if found and query.inside else found
        return []

    def by_fallback(self, query: Query) -> Query | None:
        """The query, led by its first fallback that finds just one element."""
        for fallback in query.fallbacks:
            others = tuple(each for each in (query.selector, *query.fallbacks) if each != fallback)
            other = query.model_copy(update={"selector": fallback, "fallbacks": others})
            with suppress(StepError):
                if len(self.matches(other.model_copy(update={"inside": None}))) == 1 and self.matches(other):
                    return other
        return None

    def _enter(self, frame: Selector) -> bool:
        driver = self._page.driver
        if frame.by != "index":
            if found := self._find(driver, frame):
                driver.switch_to.frame(found[0])
            return bool(found)
        if not (index := self._resolve(frame.value)).isdecimal():
            raise StepError(tr('"{text}" is not the number of a frame.', text=index))
        driver.switch_to.frame(int(index))
        return True

    def _find(self, within: WebDriver | WebElement, selector: Selector) -> list[WebElement]:
        text = self._resolve(selector.value)
        try:
            if selector.by in _STRATEGIES:
                return within.find_elements(_STRATEGIES[selector.by], text)
            escaped = "".join(letter if letter.isalnum() else f"\\{ord(letter):x} " for letter in text)
            return within.find_elements(By.CSS_SELECTOR, f'[{selector.by}="{escaped}"]')
        except InvalidSelectorException as error:
            raise StepError(tr('"{text}" is not a valid locator. Point at the element again.', text=text)) from error


def reading_of(query: Query, element: WebElement) -> str:
    match query.reads:
        case "attribute":
            return element.get_attribute(query.attribute) or ""
        case "checked":
            return "yes" if element.is_selected() else "no"
        case "editable":
            return "yes" if element.is_enabled() and not element.get_property("readOnly") else "no"
    return element.text
