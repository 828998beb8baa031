"""Numbers and dates as pages write them.

Exported scripts carry these functions too, so they use the standard library alone.
"""

import calendar
import operator
import re
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def read_numbers(text: str, spelling: str | None = None) -> list[Decimal]:
    """The price or number in the text. `1.234` has two readings unless the spelling is given."""
    digits = r"\d{1,3}(?:[\s'’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+"
    currency = r"[$£€¥₹₩₽₺₪¢]"
    numbers = list(re.finditer(rf"((?<!\w)[-−–])?({currency}\s?)?([-−–])?({digits})(\s?{currency}(?!\s?\d))?", text))
    priced = [number for number in numbers if number[2] or number[5]]
    readings = []
    for number in priced or numbers:
        bracketed = number[2] and text.strip() == f"({number[0]})"
        sign = "-" if number[1] or (number[2] and number[3]) or bracketed else ""
        written = re.sub(r"[\s'’]", "", number[4])
        # A comma is never the decimal mark after these signs.
        english = (number[2] or "").strip() in ("$", "£", "¥", "₹") and re.fullmatch(r"\d+,\d{3}", written)
        for name, mark, group in (("decimal_point", ".", ","), ("decimal_comma", ",", ".")):
            whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"
            allowed = (spelling or ("decimal_point" if english else name)) == name
            if allowed and re.fullmatch(rf"(?:{whole})(?:[{mark}]\d+)?", written):
                readings.append(Decimal(sign + written.replace(group, "").replace(mark, ".")))
    return list(dict.fromkeys(readings))


def read_dates(text: str, spelling: str | None = None) -> list[date]:
    """The dates in the text. `01/02/2030` has two readings unless the spelling is given."""
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b(?: of\b)?", "", text.lower())
    month = rf"\b({'|'.join(MONTHS)})[a-z]*"
    parts = re.findall(r"(?<!\d)(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)", text)
    for first, second, year in re.findall(r"(?<![\d/.-])(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)", text):
        parts += [(year, second, first)] if spelling != "month_first" else []
        parts += [(year, first, second)] if spelling != "day_first" else []
    worded = [(y, m, d) for d, m, y in re.findall(rf"\b(\d\d?)[\s.-]+{month}[\s.,-]+(\d{{4}})\b", text)]
    worded += [(y, m, d) for m, d, y in re.findall(rf"{month}[\s.]+(\d\d?)[\s,]+(\d{{4}})\b", text)]
    parts += [(year, MONTHS.index(name) + 1, day) for year, name, day in worded]
    readings = []
    for year, number, day in parts:
        with suppress(ValueError):
            readings.append(date(int(year) + (2000 if len(year) == 2 else 0), int(number), int(day)))
    return list(dict.fromkeys(readings))


def read_list(text: str) -> list[str]:
    """The lines of the text or, if it has only one, its comma-separated parts."""
    lines = text.strip().splitlines()
    return [item.strip() for item in (lines if len(lines) > 1 else text.split(",")) if item.strip()]


def compare_text(left: str, relation: str, right: str) -> bool:
    """Compare without regard to letter case or spacing."""
    left, right = (" ".join(text.casefold().split()) for text in (left, right))
    if relation in ("contains", "lacks"):
        return (right in left) == (relation == "contains")
    return related(left, relation, right)


def compare_numbers(left: str, relation: str, right: str, spelling: str | None = None) -> bool:
    # The page's spelling need not be the person's, whose "49.99" has one reading anyway.
    wanted = read_numbers(right, spelling) or read_numbers(right)
    return one_answer("number", (left, read_numbers(left, spelling)), relation, (right, wanted))


def compare_dates(left: str, relation: str, right: str, spelling: str | None = None) -> bool:
    wanted = read_dates(right, spelling) or read_dates(right)
    return one_answer("date", (left, read_dates(left, spelling)), relation, (right, wanted))


def one_answer(kind: str, left: tuple[str, list[Any]], relation: str, right: tuple[str, list[Any]]) -> bool:
    """Whether the relation holds, provided that every reading of the two texts agrees."""
    answers = {related(one, relation, other) for one in left[1] for other in right[1]}
    for text, readings in (left, right):
        if not readings:
            raise ValueError(f'There is no {kind} in "{text}".')
        if len(answers) > 1 and len(readings) > 1:
            raise ValueError(f'"{text}" could mean {" or ".join(map(str, readings))}.')
    return answers.pop()


def related(left: Any, relation: str, right: Any) -> bool:
    if relation == "same_month":
        return bool((left.year, left.month) == (right.year, right.month))
    tests = {"below": operator.lt, "at_most": operator.le, "above": operator.gt, "at_least": operator.ge}
    return bool(
        tests[relation](left, right) if relation in tests else (left == right) == (relation in ("is", "contains"))
    )


def relative_date(unit: str, shift: int, day: int | None = None, today: date | None = None) -> date:
    """Move by days, weeks, months or years, then to a day of that period: 1 is its first, and -1 its last."""
    today = today or date.today()
    if unit == "weekday":  # the nearest such day before or after today
        return today + timedelta(shift * ((shift * ((day or 1) - today.isoweekday()) - 1) % 7 + 1))
    if unit == "day":
        return today + timedelta(shift)
    if unit == "week":
        return today + timedelta(7 * shift + ((7 if day == -1 else day) - today.isoweekday() if day else 0))
    if unit == "year" and day:
        return date(today.year + shift, 1, 1) if day == 1 else date(today.year + shift, 12, 31)
    year, month = divmod(today.year * 12 + today.month - 1 + shift * (12 if unit == "year" else 1), 12)
    length = calendar.monthrange(year, month + 1)[1]
    return date(year, month + 1, length if day == -1 else min(day or today.day, length))
