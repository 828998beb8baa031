"""Whether a condition holds on the live page."""

from webhand.automation.comparisons import compare_dates, compare_exactly, compare_numbers, compare_text
from webhand.automation.format import Comparison, Condition, Presence
from webhand.automation.healing.healer import POLL
from webhand.automation.page_text import visible_text
from webhand.automation.targeting import Aim
from webhand.browser.page import Page
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.steps import Reasoning
from webhand.core.targets import Target
from webhand.core.values import Value, Values
from webhand.text.dates import dates_in, possible_dates, relative_day
from webhand.text.relative_dates import relative_date, rule_in


class UnreadableError(StepError):
    """The text holds no number or date, or one whose readings give different answers."""


def holds(comparison: Comparison, left: str, right: str) -> bool:
    relation, spelling = comparison.relation, comparison.spelling
    try:
        if comparison.kind == "number":
            return compare_numbers(left, relation, right, spelling)
        if comparison.kind == "date":
            return compare_dates(_readable_date(left), relation, _readable_date(right), spelling)
    except ValueError as error:
        raise UnreadableError(
            tr(
                "{error} Point at just the {kind}, or say in this step how it is written.",
                error=error,
                kind=comparison.kind,
            )
        ) from error
    return (compare_exactly if comparison.kind == "exact" else compare_text)(left, relation, right)


def _readable_date(text: str) -> str:
    """Dates in other languages, and words such as "yesterday", rewritten in figures."""
    if possible_dates(text) or not any(map(str.isalpha, text)):
        return text
    if rule := rule_in(text):
        return relative_date(*rule).isoformat()
    return " ".join(map(str, dates_in(text))) or str(relative_day(text) or text)


class Conditions:
    def __init__(self, page: Page, aim: Aim, values: Values) -> None:
        self._page = page
        self._aim = aim
        self._values = values

    def check(self, condition: Condition, reasoning: Reasoning, seconds: float | None = None) -> tuple[bool, str]:
        """A page is given time to come right, and text such as "Loading" is not yet a failure."""

        def passes() -> bool:
            try:
                return self.test(condition, reasoning)[0]
            except UnreadableError:
                return False

        on_the_page = isinstance(condition, Presence) or not isinstance(condition.subject, Value)
        if on_the_page and (
            self._aim.wait_for(passes) if seconds is None else self._page.stop.until(passes, seconds, POLL)
        ):
            return True, ""
        passed, seen = self.test(condition, reasoning)
        return passed, "" if passed else tr("The check failed: {seen}.", seen=seen)

    def test(self, condition: Condition, reasoning: Reasoning) -> tuple[bool, str]:
        """Whether it holds now, and what was seen."""
        if isinstance(condition, Presence):
            there = self._is_there(condition.subject)
            return there == condition.there, tr("it is there") if there else tr("it is not there")
        subject = condition.subject
        text = self._values.resolve(subject) if isinstance(subject, Value) else self._aim.text(subject, reasoning)
        return holds(condition, text, self._values.resolve(condition.value)), tr('it is "{text}"', text=text[:200])

    def _is_there(self, subject: Target | Value) -> bool:
        if isinstance(subject, Target):
            return self._aim.is_there(subject)
        return bool(visible_text(self._page, self._values.resolve(subject)))
