"""Whether a condition holds on the live page."""

from webhand.automation.aiming import Aim
from webhand.automation.comparing import UnreadableError, holds
from webhand.automation.format import Condition, Presence
from webhand.automation.page_text import visible_text
from webhand.browser.page import Page
from webhand.core.steps import Reasoning
from webhand.core.targets import Target
from webhand.core.values import Value, Values


class Conditions:
    def __init__(self, page: Page, aim: Aim, values: Values) -> None:
        self._page = page
        self._aim = aim
        self._values = values

    def check(self, condition: Condition, reasoning: Reasoning) -> tuple[bool, str]:
        """A page is given time to come right, and text such as "Loading" is not yet a failure."""

        def passes() -> bool:
            try:
                return self.test(condition, reasoning)[0]
            except UnreadableError:
                return False

        on_the_page = isinstance(condition, Presence) or not isinstance(condition.subject, Value)
        if on_the_page and self._aim.wait_for(passes):
            return True, ""
        passed, seen = self.test(condition, reasoning)
        return passed, "" if passed else f"The check failed: {seen}."

    def test(self, condition: Condition, reasoning: Reasoning) -> tuple[bool, str]:
        """Whether it holds now, and what was seen."""
        if isinstance(condition, Presence):
            there = self._is_there(condition.subject)
            return there == condition.there, "it is there" if there else "it is not there"
        subject = condition.subject
        text = self._values.resolve(subject) if isinstance(subject, Value) else self._aim.text(subject, reasoning)
        return holds(condition, text, self._values.resolve(condition.value)), f'it is "{text[:200]}"'

    def _is_there(self, subject: Target | Value) -> bool:
        if isinstance(subject, Target):
            return self._aim.is_there(subject)
        return bool(visible_text(self._page, self._values.resolve(subject)))
