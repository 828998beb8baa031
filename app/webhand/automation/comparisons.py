"""Comparing what a page shows with a value, as text, as a number or as a date."""

import operator
from typing import Any

from webhand.core.i18n import tr
from webhand.text.dates import DateOrder, possible_dates
from webhand.text.matching import fold
from webhand.text.numbers import DecimalMark, possible_numbers

MARKS: dict[str | None, DecimalMark] = {"decimal_point": "point", "decimal_comma": "comma"}
ORDERS: dict[str | None, DateOrder] = {"day_first": "dmy", "month_first": "mdy"}


def read_list(text: str) -> list[str]:
    """The lines of the text or, if it has only one, its comma-separated parts."""
    lines = text.strip().splitlines()
    return [item.strip() for item in (lines if len(lines) > 1 else text.split(",")) if item.strip()]


def compare_text(left: str, relation: str, right: str) -> bool:
    """Compare without regard to letter case or spacing."""
    return compare_exactly(fold(left, accents=True), relation, fold(right, accents=True))


def compare_exactly(left: str, relation: str, right: str) -> bool:
    if relation in ("contains", "lacks"):
        return (right in left) == (relation == "contains")
    return related(left, relation, right)


def compare_numbers(left: str, relation: str, right: str, spelling: str | None = None) -> bool:
    mark = MARKS.get(spelling)
    # The page's spelling need not be the person's, whose "49.99" has one reading anyway.
    wanted = possible_numbers(right, mark) or possible_numbers(right)
    return one_answer("number", (left, possible_numbers(left, mark)), relation, (right, wanted))


def compare_dates(left: str, relation: str, right: str, spelling: str | None = None) -> bool:
    order = ORDERS.get(spelling)
    wanted = possible_dates(right, order) or possible_dates(right)
    return one_answer("date", (left, possible_dates(left, order)), relation, (right, wanted))


def one_answer(kind: str, left: tuple[str, list[Any]], relation: str, right: tuple[str, list[Any]]) -> bool:
    """Whether the relation holds, provided that every reading of the two texts agrees."""
    answers = {related(one, relation, other) for one in left[1] for other in right[1]}
    for text, readings in (left, right):
        if not readings:
            raise ValueError(
                tr('There is no date in "{text}".', text=text)
                if kind == "date"
                else tr('There is no number in "{text}".', text=text)
            )
        if len(answers) > 1 and len(readings) > 1:
            raise ValueError(
                tr('"{cell}" could mean {meanings}.', cell=text, meanings=f" {tr('or')} ".join(map(str, readings)))
            )
    return answers.pop()


def related(left: Any, relation: str, right: Any) -> bool:
    if relation == "same_month":
        return bool((left.year, left.month) == (right.year, right.month))
    tests = {"below": operator.lt, "at_most": operator.le, "above": operator.gt, "at_least": operator.ge}
    return bool(
        tests[relation](left, right) if relation in tests else (left == right) == (relation in ("is", "contains"))
    )
