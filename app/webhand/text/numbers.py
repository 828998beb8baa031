"""Numbers as pages, sheets and people write them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from babel.numbers import get_decimal_symbol

from webhand.core.i18n import tr
from webhand.text.ambiguity import AmbiguousValueError, locale_of, settle_column

DecimalMark = Literal["point", "comma"]
COUNTING = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
LONGEST_NUMBER = 100

_CURRENCY = r"[$£€¥₹₩₽₺₪¢]"
_GAP = r"[ \u00a0\u2009\u202f'’]"
_FIGURE = re.compile(
    rf"(?P<minus>(?<!\w)[-−–])?(?P<before>{_CURRENCY}\s?)?(?P<late_minus>(?<=\W)[-−–](?=\d))?"
    rf"(?P<digits>\d{{1,3}}(?:{_GAP}\d{{3}}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.,])[.,]\d+)"
    rf"(?P<kilo>k\b)?(?P<after>\s?{_CURRENCY}(?!\s?\d))?"
)
# Wherever these signs come first, a comma groups thousands. Brazil's R$ is the exception.
_POINT_PRICE = re.compile(r"(?<!R)[$£¥₹]\s?-?\d+,\d{3}")


class Figure(str):
    """Text that a file held as a number. Its point is a decimal point, whatever the person's language."""


def read_number(text: str, language: str = "", mark: DecimalMark | None = None) -> Decimal | None:
    """The first price in the text, or else its first number. Raises `AmbiguousValueError`, as for a bare `2.375`."""
    return read_numbers("", [text], mark, language)[0]


def read_numbers(
    column: str, cells: Sequence[str], mark: DecimalMark | None = None, language: str = ""
) -> list[Decimal | None]:
    """As `read_number` for each cell of a column, where one cell such as `2.5 kg` settles the others."""
    readings = [next(iter(_amounts_in(cell)), {}) for cell in cells]
    return [None if plain is None else Decimal(plain) for plain in _settle(column, cells, readings, mark, language)]


def plain_numbers(
    column: str, cells: Sequence[str], mark: DecimalMark | None = None, language: str = ""
) -> list[str | None]:
    """Each cell as `1234.50`, with its leading and trailing zeros. None unless it is only a number; a blank stays."""
    numbers = _settle(column, cells, [number_readings(cell) for cell in cells], mark, language)
    return [number if cell else "" for cell, number in zip(cells, numbers, strict=True)]


def number_readings(cell: str) -> dict[DecimalMark, str]:
    """What text that is only a number or price means, with each decimal mark that it can be read with."""
    if isinstance(cell, Figure):
        return {"point": cell, "comma": cell}
    found = len(cell) <= LONGEST_NUMBER and _FIGURE.fullmatch(cell.removeprefix("+"))
    return _figure_readings(found) if found and not found["kilo"] else {}


def all_numbers(text: str, language: str = "") -> list[Decimal]:
    """Every number in the text, in order. Raises `AmbiguousValueError`."""
    figures = list(_FIGURE.finditer(text))
    readings = [_figure_readings(figure) for figure in figures]
    return [Decimal(plain) for plain in _settle("", [each[0] for each in figures], readings, None, language) if plain]


def figures_in(text: str) -> list[str]:
    """Each number or price as it is written. An account's `50.00-`, or `Due: ($50.00)`, gets its minus in front."""
    figures = []
    for figure in _FIGURE.finditer(text):
        before, after = text[: figure.start()], text[figure.end() :]
        is_debit = re.match(r"[-−](\s|$)", after) or (before.endswith((": (", "· (")) and after.startswith(")"))
        is_amount = figure["before"] or figure["after"] or re.search(r"[.,]\d\d$", figure["digits"])
        figures.append(f"-{figure[0]}" if is_debit and is_amount and not figure["minus"] else figure[0])
    return figures


def without_currency(figure: str) -> str:
    return re.sub(rf"\s?{_CURRENCY}\s?", "", figure)


def possible_numbers(text: str, mark: DecimalMark | None = None) -> list[Decimal]:
    """Every reading of the prices in the text or, if it has none, of its numbers."""
    mark = mark or ("point" if _POINT_PRICE.search(text) else None)
    plain = (number for each in _amounts_in(text) for name, number in each.items() if mark in (None, name))
    return list(dict.fromkeys(map(Decimal, plain)))


def decimal_mark(language: str) -> DecimalMark | None:
    locale = locale_of(language)
    return None if locale is None else "comma" if get_decimal_symbol(locale) == "," else "point"


def _settle(
    column: str,
    cells: Sequence[str],
    readings: Sequence[dict[DecimalMark, str]],
    mark: DecimalMark | None,
    language: str,
) -> list[str | None]:
    def error(index: int) -> AmbiguousValueError:
        cure = "" if column else tr("Nothing says whether its mark is for decimals or for thousands.")
        return AmbiguousValueError("decimals", cells[index], readings[index], column, cure)

    usual = decimal_mark(language) or ("point" if any(map(_POINT_PRICE.search, cells)) else None)
    return settle_column(readings, mark, usual, error)


def _amounts_in(text: str) -> list[dict[DecimalMark, str]]:
    figures = [figure for figure in _FIGURE.finditer(text) if len(figure[0]) <= LONGEST_NUMBER]
    prices = [figure for figure in figures if figure["before"] or figure["after"]]
    return [readings for figure in prices or figures if (readings := _figure_readings(figure))]


def _figure_readings(figure: re.Match[str]) -> dict[DecimalMark, str]:
    in_brackets = (figure["before"] or figure["after"]) and figure.string.strip() == f"({figure[0]})"
    sign = "-" if figure["minus"] or (figure["before"] and figure["late_minus"]) or in_brackets else ""
    digits = re.sub(_GAP, "", figure["digits"])
    marks: dict[DecimalMark, tuple[str, str]] = {"point": (".", ","), "comma": (",", ".")}
    readings = {}
    for name, (mark, group) in marks.items():
        whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}"  # India groups by two
        if re.fullmatch(rf"(?:{whole})(?:[{mark}]\d+)?", digits):
            plain = sign + digits.replace(group, "").replace(mark, ".")
            readings[name] = f"{Decimal(plain).scaleb(3):f}" if figure["kilo"] else plain
    return readings
