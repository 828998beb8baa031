"""Lists on the page, for steps that repeat for each item."""

from collections.abc import Sequence
from contextlib import suppress

from selenium.webdriver.remote.webelement import WebElement

from webhand.automation.format import PageList
from webhand.browser.frames import FRAME_LOST
from webhand.browser.page import Page
from webhand.core.observations import Element
from webhand.core.targets import Locator, Target


def list_around(page: Page, element: Element) -> PageList | None:
    """The list, table or grid of which the element is, or is inside, one item."""
    target = page.target(element)
    found = page.call("lists", "listAround", page.handle(element))
    label = element.description.group or element.description.section
    return PageList(**found, label=label, tab=target.tab, frames=target.frames) if found else None


def within_item(page: Page, items: PageList, element: Element) -> Target:
    """A target for a step that repeats. If the element is in one of the items, each item's own is meant."""
    target = page.target(element)
    path = target.frames == items.frames and page.call(
        "lists", "pathWithin", page.handle(element), items.shadows, items.selector
    )
    if not path:
        return target
    about = target.description.model_copy(update={"row": ""})
    return target.model_copy(update={"description": about, "locators": (Locator(by="xpath", value=path),)})


def item_path(target: Target) -> str | None:
    """The way from the current item to the target, if it is in the item."""
    return next((locator.value for locator in target.locators if locator.value.startswith("./")), None)


def listed_items(page: Page, items: PageList) -> list[tuple[str, WebElement]]:
    """The text and node of each item that can be seen now."""
    with suppress(*FRAME_LOST):
        if page.enter(items.frames):
            return [(text, node) for text, node in page.call("lists", "items", items.shadows, items.selector)]
    return []


def list_remains(page: Page, items: PageList) -> bool:
    """Whether what held the items is there: that tells an empty list from one that is gone."""
    holder = items.selector.rpartition(" > ")[0] or items.selector
    return page.enter(items.frames) and bool(page.call("lists", "exists", items.shadows, holder))


class Item:
    """One item of a list. It is found by its text, since steps may redraw the list or take earlier items away."""

    def __init__(self, page: Page, items: PageList, texts: Sequence[str], index: int) -> None:
        self.text = texts[index]
        self._page = page
        self._items = items
        self._later_twins = texts[index + 1 :].count(self.text)
        self._node: WebElement | None = None

    def node_among(self, listed: Sequence[tuple[str, WebElement]]) -> WebElement | None:
        twins = [node for text, node in listed if text == self.text]
        return twins[-1 - self._later_twins] if len(twins) > self._later_twins else None

    def part(self, target: Target) -> Element | None:
        listed = listed_items(self._page, self._items)
        # A step may change the item's text, so once its node is known, that comes first.
        if self._node not in [node for _, node in listed]:
            self._node = self.node_among(listed)
        with suppress(*FRAME_LOST):
            if self._node and (node := self._page.call("lists", "within", self._node, item_path(target))):
                element = self._page.inspect(node)
                return element if element.description.role == target.description.role else None
        return None
