"""Date pickers and sliders."""

from datetime import date
from decimal import Decimal

from selenium.webdriver import ActionChains, Chrome, Keys

from webhand.automation.readings import read_dates, read_numbers

from .browser import eventually, settle
from .fields import WATCH, fill, set_value
from .finding import Spot
from .pointer import press, ready

# The open calendar's cell for the day or, if it shows another month, the arrow that leads towards it.
CALENDAR_MOVE = """
const [year, month, day] = arguments, shown = window.__appeared();
const own = (node) => node.matches("select") ? node.selectedOptions[0]?.text ?? ""
  : node.matches("input") ? node.value
  : [...node.childNodes].map((child) => (child.nodeType === Node.TEXT_NODE ? child.data : "")).join("").trim();
const words = shown.filter((node) => !node.matches("option")).map(own).join(" ").toLowerCase();
const names = (index) => ["en", document.documentElement.lang || "en"].flatMap((language) => ["long", "short"].map(
  (length) => new Date(2000, index).toLocaleString(language, { month: length }).toLowerCase().replace(".", "")));
const said = words.split(/[^\\p{L}]+/u), months = [...Array(12).keys()];
const shownMonth = said.map((word) => months.findIndex((index) => names(index).includes(word)))
  .find((index) => index >= 0);
const shownYear = words.match(/\\b\\d{4}\\b/);
if (shownMonth === undefined || !shownYear) return null;
const away = (year - shownYear[0]) * 12 + month - 1 - shownMonth;
if (!away) {
  const cells = shown.filter((node) => /^\\d\\d?$/.test(own(node)) && !node.matches("input, select, option"));
  const cell = cells.slice(cells.findIndex((node) => +own(node) === 1)).find((node) => +own(node) === day);
  return cell ? { cell } : null;
}
const about = (node) => `${["aria-label", "title", "class"].map((name) => node.getAttribute(name) ?? "")} ${own(node)}`;
const way = away > 0 ? /next|forward|later|right|[›>»→▶]/i : /prev|back|earlier|left|[‹<«←◀]/i;
const arrows = shown.filter((node) => way.test(about(node)) && !/\\d/.test(node.textContent));
const yearly = (node) => /year|[«»]/i.test(about(node));
const arrow = arrows.find((node) => yearly(node) === Math.abs(away) >= 12) ?? arrows[0];
return arrow ? { arrow } : null;
"""


def one_date(text: str) -> date:
    days = read_dates(text)
    assert len(days) == 1, f'"{text}" is not one clear date. Write it as in 2030-01-31.'
    return days[0]


def set_date(driver: Chrome, spot: Spot, text: str) -> None:
    """Type into the browser's own date field, in the order of the browser's language."""
    if text:
        day, field = one_date(text), ready(driver, spot)
        order = driver.execute_script("return new Intl.DateTimeFormat().formatToParts().map((part) => part.type)")
        digits = {"year": f"{day:%Y}", "month": f"{day:%m}", "day": f"{day:%d}"}
        driver.execute_script("arguments[0].blur()", field)
        field.send_keys("".join(digits.get(part, "") for part in order))
        text = day.isoformat()
        if field.get_property("value") == text:
            return
    set_value(driver, spot, text)


def pick_date(driver: Chrome, spot: Spot, text: str) -> None:
    """Go through the calendar that the field opens. A field that opens none is typed into."""
    field = ready(driver, spot)
    driver.execute_script(WATCH, field)
    press(driver, field)
    day, *others = read_dates(text) or [date.min]
    if others or day == date.min or not driver.execute_script(CALENDAR_MOVE, day.year, day.month, day.day):
        return fill(driver, spot, text)
    for _ in range(1500):
        move = eventually(lambda: driver.execute_script(CALENDAR_MOVE, day.year, day.month, day.day))
        assert move, f"The calendar of {spot.label} does not offer {text}."
        press(driver, move.get("cell") or move["arrow"])
        if "cell" in move:
            return None
    raise AssertionError(f"The calendar of {spot.label} does not reach {text}.")


def set_slider(driver: Chrome, spot: Spot, text: str) -> None:
    """Drag the handle until the number that it shows is the one wanted."""
    handle, (wanted, *_) = ready(driver, spot), read_numbers(text)
    texts_around = """const [handle] = arguments, own = handle.getAttribute("aria-valuenow") ?? handle.value;
        let box = handle;
        for (let level = 0; level < 3; level++) box = box.parentElement ?? box;
        return own ? [own] : [box, ...box.querySelectorAll("*")].flatMap((node) => [...node.childNodes])
          .filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data);"""
    low, high = driver.execute_script(
        """const [handle] = arguments, own = handle.getBoundingClientRect();
        let rail = handle;
        while (rail.parentElement && rail.getBoundingClientRect().width < 3 * own.height) rail = rail.parentElement;
        const box = rail.getBoundingClientRect(), middle = own.x + own.width / 2;
        return [Math.max(Math.floor(box.left - middle), -Math.floor(middle)), Math.ceil(box.right - middle)];""",
        handle,
    )
    offset = 0

    def texts_at(place: int) -> list[str]:
        nonlocal offset
        ActionChains(driver, duration=0).move_by_offset(place - offset, 0).perform()
        offset = place
        return list(driver.execute_script(texts_around, handle))

    ActionChains(driver, duration=0).click_and_hold(handle).perform()
    # The text that differs between the two ends is the one that shows the value.
    ends = zip(texts_at(low), texts_at(high), strict=False)
    caption = next((index for index, (left, right) in enumerate(ends) if left != right), 0)

    def value(texts: list[str]) -> Decimal:
        return read_numbers(texts[caption])[0]

    while low <= high and (now := value(texts_at(middle := (low + high) // 2))) != wanted:
        low, high = (middle + 1, high) if now < wanted else (low, middle - 1)
    ActionChains(driver).release().perform()
    for _ in range(200):  # a step may be finer than a pixel
        if (now := value(driver.execute_script(texts_around, handle))) == wanted:
            return settle(driver)
        ActionChains(driver).send_keys(Keys.RIGHT if now < wanted else Keys.LEFT).perform()
    raise AssertionError(f"{spot.label} cannot be set to {text}.")
