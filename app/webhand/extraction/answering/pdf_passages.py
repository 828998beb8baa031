"""The text of a PDF as passages: one for each printed line, with each figure under the caption above it."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.interaction import StopSignal
from webhand.extraction.answering.passages import LONGEST, LONGEST_LABEL, Passage
from webhand.text.dates import looks_like_date

MOST_PAGES = 200
COLUMN_GAP = 0.9
"""In heights of a line. Letters that are further apart belong to different cells."""
CAPTION_GAP = 1.5


class _Cell(NamedTuple):
    text: str
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom


def pdf_pages(file: Path, stop: StopSignal) -> list[list[Passage]]:
    """Raises `StepError` unless the file is a whole, unlocked PDF with text in it."""
    import pypdfium2  # loads a native library

    try:
        with closing(pypdfium2.PdfDocument(file)) as document:
            if len(document) > MOST_PAGES:
                raise StepError(
                    tr("{file} has more than {most} pages, which is too long to read.", file=file.name, most=MOST_PAGES)
                )
            pages = []
            for page in document:
                stop.check()
                with closing(page):
                    pages.append(list(_passages(_lines(_runs(page.get_textpage())))))
    except (pypdfium2.PdfiumError, OSError) as error:
        if getattr(error, "err_code", None) in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            message = tr("{file} is locked with a password, so it cannot be read. Read it yourself.", file=file.name)
        else:
            message = tr("{file} is damaged, or is not a PDF. Open it to see what the site sent.", file=file.name)
        raise StepError(message) from error
    if not any(pages):
        raise StepError(
            tr("{file} has no text in it. It may be a scan, and pictures of text cannot be read.", file=file.name)
        )
    return pages


def _runs(text: Any) -> list[_Cell]:
    """The page's runs of letters, in the order in which they were drawn."""
    from pypdfium2.raw import FPDFText_GetUnicode

    runs: list[_Cell] = []
    space = ""
    for index in range(text.count_chars()):
        letter = chr(min(FPDFText_GetUnicode(text, index), 0x10FFFF))
        if letter.isspace():
            space = " "
        elif letter.isprintable():
            _extend(runs, _Cell(letter, *text.get_charbox(index, loose=True)), space)
            space = ""
    return runs


def _extend(cells: list[_Cell], new: _Cell, space: str) -> None:
    last = cells[-1] if cells else None
    if last and _share_a_line(last, new) and -last.height < new.left - last.right < COLUMN_GAP * last.height:
        cells[-1] = last._replace(text=last.text + space + new.text, right=new.right)
    else:
        cells.append(new)


def _share_a_line(one: _Cell, other: _Cell) -> bool:
    return min(one.top, other.top) - max(one.bottom, other.bottom) > min(one.height, other.height) / 2


def _lines(runs: Sequence[_Cell]) -> Iterator[list[_Cell]]:
    """From top to bottom. A PDF may draw all its labels first, and their values later."""
    lines: list[list[_Cell]] = []
    for run in sorted(runs, key=lambda run: -(run.top + run.bottom)):
        if not (lines and _share_a_line(lines[-1][0], run)):
            lines.append([])
        lines[-1].append(run)
    for line in lines:
        cells: list[_Cell] = []
        for run in sorted(line, key=lambda run: run.left):
            _extend(cells, run, " ")
        yield cells


def _passages(lines: Iterator[list[_Cell]]) -> Iterator[Passage]:
    above: list[_Cell] = []
    for line in lines:
        text = " · ".join(_captioned(cell, above) for cell in line)
        yield from (Passage("", part) for part in textwrap.wrap(text, LONGEST))
        above = line


def _captioned(cell: _Cell, above: Sequence[_Cell]) -> str:
    captions = [
        each.text.rstrip(": ")
        for each in above
        if each.left < cell.right and cell.left < each.right
        if each.bottom - cell.top < CAPTION_GAP * max(each.height, cell.height)
    ]
    digits, letters = (sum(map(test, cell.text)) for test in (str.isdecimal, str.isalpha))
    is_bare_figure = digits >= max(letters, 1) or looks_like_date(cell.text)
    if is_bare_figure and len(captions) == 1 and len(captions[0]) <= LONGEST_LABEL and not _has_digit(captions[0]):
        return f"{captions[0]}: {cell.text}"
    return cell.text


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))
