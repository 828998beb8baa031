"""Whether a comparison holds between two texts."""

from webhand.automation.date_rules import rule_in
from webhand.automation.format import Comparison
from webhand.automation.readings import compare_dates, compare_numbers, compare_text, read_dates, relative_date
from webhand.core.errors import StepError


class UnreadableError(StepError):
    """The text holds no number or date, or one whose readings give different answers."""


def holds(comparison: Comparison, left: str, right: str) -> bool:
    relation, spelling = comparison.relation, comparison.spelling
    try:
        if comparison.kind == "number":
            return compare_numbers(left, relation, right, spelling if spelling and "decimal" in spelling else None)
        if comparison.kind == "date":
            return compare_dates(_readable_date(left), relation, _readable_date(right), spelling)
    except ValueError as error:
        raise UnreadableError(
            f"{error} Point at just the {comparison.kind}, or say in this step how it is written."
        ) from error
    return compare_text(left, relation, right)


def _readable_date(text: str) -> str:
    """Dates in other languages, and words such as "yesterday", rewritten in figures."""
    if read_dates(text) or not any(map(str.isalpha, text)):
        return text
    if rule := rule_in(text):
        return relative_date(*rule).isoformat()
    import dateparser  # slow to import, and seldom needed

    settings = {"STRICT_PARSING": True, "PARSERS": ["relative-time", "absolute-time"]}
    moment = dateparser.parse(text[:100], settings=settings)
    return moment.date().isoformat() if moment else text
