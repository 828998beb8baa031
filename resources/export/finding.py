"""Finding elements and text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from selenium.webdriver import Chrome
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement

from .browser import eventually, settle

STILL_FITS = """
const [element, says, row] = arguments;
const squeezed = (text) => text.toLowerCase().replace(/[^\\p{L}\\p{N}]/gu, "");
const isField = element.matches("select, textarea, input:not([type=submit], [type=button])");
const own = isField ? [...element.labels ?? []].map((label) => label.textContent)
  : [element.textContent, element.innerText, element.getAttribute("title"), element.getAttribute("value")];
const names = [...own, element.getAttribute("aria-label")].map((text) => squeezed(text ?? "")).filter(Boolean);
const namedElsewhere = !names.length || element.matches("[aria-labelledby], :has(img, svg, slot)");
const agrees = (name) => (isField || says.length > 60 ? name.includes(squeezed(says)) : name === squeezed(says));
const around = element.closest("tr, li, article, [role=row]");
const inRow = !around || row.split(" · ").every((cell) => squeezed(around.textContent).includes(squeezed(cell)));
return (!says || namedElsewhere || names.some(agrees)) && inRow;
"""
SCROLL_LISTS = """
for (const box of document.querySelectorAll("body *")) {
  if (box.scrollHeight <= box.clientHeight + 1 || !/auto|scroll/.test(getComputedStyle(box).overflowY)) continue;
  const before = box.scrollTop;
  box.scrollTop += box.clientHeight;
  if (box.scrollTop === before) box.scrollTop = 0;
}
"""


@dataclass(frozen=True)
class Spot:
    """Where an element is. Locators are tried in order: XPath if they start with `/`, `./` or `(`, otherwise CSS."""

    label: str
    locators: Sequence[str]
    says: str = ""  # so that another control in the same place is never taken for it
    row: str = ""
    frames: Sequence[Sequence[str]] = ()  # for each frame, its shadow hosts and then the frame itself
    shadows: Sequence[str] = ()
    item: Callable[[], WebElement] | None = None

    def inside(self, item: Callable[[], WebElement]) -> "Spot":
        return replace(self, item=item)


def matches(driver: Chrome, spot: Spot, locator: str) -> list[WebElement]:
    """What the locator finds now. Leaves the driver in the spot's frame."""
    driver.switch_to.default_content()
    for *hosts, frame in spot.frames:
        driver.switch_to.frame(shadow_root(driver, hosts).find_element(By.CSS_SELECTOR, frame))
    root = spot.item() if spot.item else shadow_root(driver, spot.shadows)
    found = root.find_elements(By.XPATH if locator.startswith(("/", "./", "(")) else By.CSS_SELECTOR, locator)
    unchecked = not (spot.says or spot.row)
    return [
        element for element in found if unchecked or driver.execute_script(STILL_FITS, element, spot.says, spot.row)
    ]


def shadow_root(driver: Chrome, hosts: Sequence[str]) -> Any:
    root: Any = driver
    for host in hosts:
        root = root.find_element(By.CSS_SELECTOR, host).shadow_root
    return root


def look_for(driver: Chrome, spot: Spot) -> WebElement | None:
    for locator in spot.locators:
        if len(found := matches(driver, spot, locator)) == 1:
            return found[0]
    return None


def find(driver: Chrome, spot: Spot) -> WebElement:
    """Wait for the element. Long lists, which hold only the rows in view, are scrolled through."""
    element = eventually(lambda: look_for(driver, spot), seconds=1)
    element = element or eventually(lambda: look_for(driver, spot) or driver.execute_script(SCROLL_LISTS))
    assert element, f"{spot.label} is not on the page."
    return element


def is_there(driver: Chrome, spot: Spot) -> bool:
    element = eventually(lambda: look_for(driver, spot), seconds=0)
    return element is not None and element.is_displayed()


def text_of(driver: Chrome, spot: Spot) -> str:
    """What the element says, or what the field holds."""
    read = """const [element] = arguments;
        if (element.matches("[type=checkbox], [type=radio]")) return element.checked ? "yes" : "no";
        if (element.matches("select")) return [...element.selectedOptions].map((option) => option.text).join(", ");
        return element.matches("input, textarea") ? element.value : element.innerText ?? element.textContent;"""
    return " ".join(driver.execute_script(read, find(driver, spot)).split())


def shows(driver: Chrome, text: str) -> bool:
    """Whether the text can be seen on the page or in one of its frames."""
    driver.switch_to.default_content()
    return " ".join(text.casefold().split()) in " ".join(visible_text(driver).casefold().split())


def visible_text(driver: Chrome) -> str:
    texts = [driver.find_element(By.TAG_NAME, "body").text]
    for frame in filter(WebElement.is_displayed, driver.find_elements(By.TAG_NAME, "iframe")):
        driver.switch_to.frame(frame)
        texts.append(visible_text(driver))
        driver.switch_to.parent_frame()
    return "\n".join(texts)


def items_of(driver: Chrome, spot: Spot) -> Iterator[tuple[str, Callable[[], WebElement]]]:
    """Each item's text, and a way to find it again after the page has been redrawn or items have gone."""

    def listed() -> list[tuple[str, WebElement]]:
        texts = ((" ".join(item.text.split()), item) for item in matches(driver, spot, spot.locators[0]))
        return [(text, item) for text, item in texts if text]

    def item_at(index: int) -> WebElement:
        now = eventually(listed) or []
        alike = [item for text, item in now if text == texts[index]]
        later = texts[index + 1 :].count(texts[index])
        if len(alike) > later:
            seen[index] = alike[-1 - later]
        assert index in seen, f'"{texts[index]}" is no longer in {spot.label}.'
        return seen[index]

    settle(driver)
    seen: dict[int, WebElement] = {}
    texts = [text for text, _ in eventually(listed, seconds=3) or []]
    for index, text in enumerate(texts):
        yield text, partial(item_at, index)
