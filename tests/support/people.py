"""A person at the browser, played with real mouse and key events."""

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By


class User:
    def __init__(self, page):
        self._page = page
        self.driver = page.driver

    def find(self, what):
        """By CSS if it starts like a selector, otherwise by its text."""
        if what[0] in "#.[":
            return self.driver.find_element(By.CSS_SELECTOR, what)
        return self.driver.find_element(By.XPATH, f"//body//*[normalize-space(text())='{what}']")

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
