"""A person at the browser, played with real mouse and key events."""

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE = 30


def once_seen(driver, look, what):
    """The first true result of `look`. A page that has come to rest may still draw more, on a timer."""
    wait = WebDriverWait(driver, PATIENCE, 0.05, [StaleElementReferenceException])
    return wait.until(lambda _: look(), f"{what} never appeared")


def element_at(page, css):
    page.driver.switch_to.default_content()
    return once_seen(page.driver, lambda: page.inspect(page.driver.find_element(By.CSS_SELECTOR, css)), css)


def elements_named(page, name):
    return [each for each in page.observe().elements if each.description.name == name]


class User:
    def __init__(self, page):
        self._page = page
        self.driver = page.driver

    def find(self, what):
        """Once it is in sight: by CSS if it starts like a selector, otherwise by its text."""
        by = (By.CSS_SELECTOR, what) if what[0] in "#.[" else (By.XPATH, f"//body//*[normalize-space(text())='{what}']")
        shown = once_seen(self.driver, lambda: [e for e in self.driver.find_elements(*by) if e.is_displayed()], what)
        return shown[0]

    def hover(self, what):
        self._do(self._moved_to(what))

    def click(self, *things):
        for what in things:
            self._do(self._moved_to(what).click())

    def double_click(self, what):
        self._do(self._moved_to(what).double_click())

    def type(self, what, *keys):
        self.click(what)
        self.press(*keys)

    def press(self, *keys):
        self._do(ActionChains(self.driver, duration=0).send_keys(*keys))

    def drag(self, what, x, y):
        grip = self._moved_to(what).click_and_hold()
        self._do(grip.move_by_offset(x // 2, y // 2).move_by_offset(x - x // 2, y - y // 2).release())

    def _moved_to(self, what):
        return ActionChains(self.driver, duration=0).move_to_element(self.find(what))

    def _do(self, chain):
        chain.perform()
        self._page.settle()
