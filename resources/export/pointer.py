"""What a mouse does."""

import re
from pathlib import Path

from selenium.common.exceptions import ElementClickInterceptedException
from selenium.webdriver import ActionChains, Chrome
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.expected_conditions import alert_is_present

from .browser import eventually, settle
from .finding import Spot, find

# A styled tick box hides its input, and shows a label in its place.
VISIBLE_PART = """
const [element] = arguments, box = element.getBoundingClientRect();
const hidden = box.width < 3 || box.height < 3
  || !element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
return (hidden && element.labels?.[0]) || element;
"""
# Nothing if the element can be pressed. Otherwise the buttons of whatever covers it.
COVERING_BUTTONS = """
const [element] = arguments;
const onTop = () => {
  const box = element.getClientRects()[0];
  return element.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
};
const free = (top) => top && (element.contains(top) || top.contains(element) && !top.matches("html, body")
  || top.closest("label")?.control === element || element.getRootNode().host?.contains(top)
  || element.parentNode.contains(top) && !layerOf(top));
const layerOf = (node) => !node || node.contains(element) ? null
  : layerOf(node.parentElement) ?? (getComputedStyle(node).position === "fixed" ? node : null);
if (!free(onTop())) element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
if (free(onTop())) return null;
const layers = [layerOf(onTop()), ...document.querySelectorAll("dialog[open], [role=dialog], [role=alertdialog]")];
return layers.filter((layer) => layer && !layer.contains(element))
  .flatMap((layer) => [...layer.querySelectorAll("button, a, [role=button], [type=button]")])
  .filter((button) => button.checkVisibility());
"""
SHOWN_ANCESTOR = """
let node = arguments[0];
while (node.parentElement && !node.checkVisibility({ visibilityProperty: true })) node = node.parentElement;
return node;
"""
WAYS_OUT = (  # the most private first
    r"reject|decline|refuse|deny|necessary|essential|required only|without (accepting|agreeing)",
    r"no,? thank|not now|later|close|dismiss|skip|^\s*[×✕✖x]\s*$",
    r"^\s*(ok|okay|got it|i understand)\b",
)


def ready(driver: Chrome, spot: Spot) -> WebElement:
    """Wait until the element can be acted on. Opens a menu that hides it, and declines a banner that covers it."""

    def usable() -> WebElement | None:
        element = find(driver, spot)
        face: WebElement = driver.execute_script(VISIBLE_PART, element)
        if (shown := driver.execute_script(SHOWN_ANCESTOR, face)) != face:
            if shown.is_displayed():
                ActionChains(driver, duration=0).move_to_element(shown).perform()
        elif (buttons := driver.execute_script(COVERING_BUTTONS, face)) is not None:
            decline(buttons)
        elif element.is_enabled():
            return face
        return None

    element = eventually(usable)
    assert element, f"{spot.label} stayed hidden, covered or switched off."
    return element


def decline(buttons: list[WebElement]) -> None:
    for words in WAYS_OUT:
        for button in buttons:
            if re.search(words, button.accessible_name, re.IGNORECASE):
                button.click()
                return


def press(driver: Chrome, element: WebElement) -> None:
    """Click, even where another part of the same widget lies on top."""
    try:
        element.click()
    except ElementClickInterceptedException:
        ActionChains(driver, duration=0).click(element).perform()
    settle(driver)


def click(driver: Chrome, spot: Spot) -> None:
    """Click, and follow a tab that opens or closes."""
    element, tab, tabs = ready(driver, spot), driver.current_window_handle, driver.window_handles
    press(driver, element)
    now = driver.window_handles
    if opened := [handle for handle in now if handle not in tabs] or (now if tab not in now else []):
        driver.switch_to.window(opened[-1])


def tick(driver: Chrome, spot: Spot, on: bool = True) -> None:
    def is_on() -> bool:
        box = find(driver, spot)
        states = ("aria-checked", "aria-pressed", "aria-selected")
        return box.is_selected() or "true" in map(box.get_dom_attribute, states)

    face = ready(driver, spot)
    if is_on() != on:
        press(driver, face)


def drag(driver: Chrome, source: WebElement, goal: WebElement) -> None:
    # Pages start a drag only once the pointer has moved a little, and drop only where it has hovered.
    moves = ActionChains(driver).click_and_hold(source).move_by_offset(6, 6)
    moves.move_to_element(goal).move_by_offset(1, 1).release().perform()
    settle(driver)


def upload(driver: Chrome, spot: Spot, path: str) -> None:
    """Give the file to a file field, or to the hidden one that a button opens."""
    element = find(driver, spot)
    if element.get_dom_attribute("type") != "file":
        catch = """window.__fileField = null;
            HTMLInputElement.prototype.click = function () {
              if (!this.isConnected) document.body.append(Object.assign(this, { hidden: true }));
              HTMLElement.prototype.click.call(this);
            };
            addEventListener("click", (event) => {
              const [field] = event.composedPath();
              if (field.type === "file") { event.preventDefault(); window.__fileField = field; }
            }, true);"""
        button = ready(driver, spot)
        driver.execute_script(catch)
        press(driver, button)
        element = driver.execute_script("return window.__fileField")
        assert element, f"{spot.label} did not ask for a file."
    assert Path(path).expanduser().is_file(), f"There is no file at {path}."
    element.send_keys(str(Path(path).expanduser().resolve()))
    settle(driver)


def answer_dialog(driver: Chrome, accept: bool, text: str | None = None) -> None:
    assert eventually(lambda: alert_is_present()(driver)), "The page did not ask a question."
    dialog = driver.switch_to.alert
    if text is not None:
        dialog.send_keys(text)
    (dialog.accept if accept else dialog.dismiss)()
    settle(driver)
