"""Making fields and lists hold a value."""

import re
import sys
from functools import partial

from selenium.webdriver import ActionChains, Chrome, Keys
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.select import Select

from .browser import eventually, settle
from .finding import Spot, find
from .pointer import VISIBLE_PART, press, ready

# Leaves a function that lists the elements which have come into sight since.
WATCH = """
const roots = new Set([document, arguments[0].getRootNode()]);
const shown = () => [...roots].flatMap((root) => [...root.querySelectorAll("*")])
  .filter((node) => Element.prototype.checkVisibility.call(node, { visibilityProperty: true }));
const before = new Set(shown());
window.__appeared = () => shown().filter((node) => !before.has(node));
"""
OFFERED = """
const [wanted, floatingOnly] = arguments;
const plain = (text) => text.toLowerCase().replace(/\\s+/g, " ").trim();
const floats = (node) => node && (/absolute|fixed/.test(getComputedStyle(node).position) || floats(node.parentElement));
const options = [...document.querySelectorAll("[role=option]")].filter((node) => node.checkVisibility());
const offered = [...window.__appeared().filter((node) => !floatingOnly || floats(node)), ...options];
const exact = offered.filter((node) => plain(node.innerText ?? "") === plain(wanted));
const partly = floatingOnly ? [] : offered.filter((node) => plain(node.innerText ?? "").includes(plain(wanted)));
const innermost = (nodes) => [...new Set(nodes)]
  .filter((node) => !nodes.some((other) => other !== node && node.contains(other)));
return innermost(exact).at(-1) ?? (innermost(partly).length === 1 ? innermost(partly)[0] : null);
"""


def type_text(driver: Chrome, text: str) -> None:
    """Type wherever the focus is. Characters that are keys to Selenium, such as Tab, are inserted as text."""
    for index, piece in enumerate(re.split("([\t\n\ue000-\uf8ff\U00010000-\U0010ffff]+)", text)):
        if index % 2:
            driver.execute_cdp_cmd("Input.insertText", {"text": piece})
        elif piece:
            ActionChains(driver).send_keys(piece).perform()


def fill(driver: Chrome, spot: Spot, text: str, enter: bool = False) -> None:
    """Replace what the field holds. If it then suggests that very text, take the suggestion."""
    field = ready(driver, spot)
    driver.execute_script(WATCH, field)
    press(driver, field)
    assert not field.get_property("readOnly"), f'{spot.label} cannot be typed into, and does not offer "{text}".'
    command = Keys.COMMAND if sys.platform == "darwin" else Keys.CONTROL
    ActionChains(driver).key_down(command).send_keys("a").key_up(command).send_keys(Keys.BACKSPACE).perform()
    type_text(driver, text)
    if enter:
        ActionChains(driver).send_keys(Keys.ENTER).perform()
    settle(driver)
    if text and not enter and (option := driver.execute_script(f"if (window.__appeared) {{{OFFERED}}}", text, True)):
        press(driver, option)


def pick_option(driver: Chrome, spot: Spot, text: str) -> None:
    """Open a list that the page draws itself, and pick from it, searching if it has a search box."""
    face = ready(driver, spot)
    driver.execute_script(WATCH, face)
    press(driver, face)
    option = driver.execute_script(OFFERED, text, False)
    if not option and driver.execute_script("return document.activeElement.matches('input:not([readonly])')"):
        driver.execute_script("document.activeElement.select()")
        type_text(driver, text)
        settle(driver)
    option = option or eventually(lambda: driver.execute_script(OFFERED, text, False))
    assert option, f'{spot.label} does not offer "{text}".'
    press(driver, option)


def select_option(driver: Chrome, spot: Spot, text: str) -> None:
    """Pick from a standard list, by an option's words or its value. Commas separate several choices."""
    named = """const [list, wanted] = arguments, plain = (text) => text.toLowerCase().replace(/\\s+/g, " ").trim();
        const where = (test) => [...list.options].filter(test);
        const partly = where((option) => plain(option.text).includes(plain(wanted)));
        const exact = where((option) => plain(option.text) === plain(wanted));
        return exact[0] ?? where((option) => option.value === wanted)[0] ?? (partly.length === 1 ? partly[0] : null);"""
    field = ready(driver, spot)
    several = Select(field).is_multiple and not driver.execute_script(named, field, text)
    for wanted in text.split(",") if several else [text]:
        option = eventually(partial(driver.execute_script, named, field, wanted))
        assert option, f'{spot.label} does not offer "{wanted}".'
        if not option.is_selected():
            option.click()
    settle(driver)


def pick_radio(driver: Chrome, spot: Spot, text: str) -> None:
    """Pick among the radio buttons of the spot's group."""
    group = """const [one] = arguments, all = "[type=radio], [role=radio]";
        if (one.name) return [...one.getRootNode().querySelectorAll(all)]
          .filter((radio) => radio.name === one.name && radio.form === one.form);
        let box = one.parentElement;
        while (box.parentElement && box.querySelectorAll(all).length < 2) box = box.parentElement;
        return [...box.querySelectorAll(all)];"""

    def names(radio: WebElement) -> list[str]:
        beside = driver.execute_script(
            "return (arguments[0].labels?.[0] ?? arguments[0].nextSibling)?.textContent", radio
        )
        written = (radio.accessible_name, beside, radio.get_dom_attribute("value"))
        return [" ".join(name.casefold().split()) for name in written if name]

    ready(driver, spot)
    radios, wanted = driver.execute_script(group, find(driver, spot)), text.casefold().strip()
    fitting = [radio for radio in radios if wanted in names(radio)]
    fitting = fitting or [radio for radio in radios if any(wanted in name for name in names(radio))]
    assert len(fitting) == 1, f'{spot.label} does not offer "{text}".'
    press(driver, driver.execute_script(VISIBLE_PART, fitting[0]))


def set_value(driver: Chrome, spot: Spot, text: str) -> None:
    """For fields that the browser draws itself, such as a time or a colour."""
    assign = """const [field, value] = arguments;
        Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(field, value);
        for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
        return field.value;"""
    assert driver.execute_script(assign, ready(driver, spot), text) or not text, f'{spot.label} refuses "{text}".'
    settle(driver)
