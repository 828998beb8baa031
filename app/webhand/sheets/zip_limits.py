"""A workbook is packed XML, which can be far larger than its file. It is measured before any of it is parsed."""

import io
import re
from zipfile import ZipFile

from webhand.core.errors import SetupError
from webhand.core.i18n import tr, translatable

MOST_UNPACKED_MEGABYTES = 50
MOST_TAGS = 5_000_000
MOST_TAGS_AT_ONCE = 500_000
"""Cells are parsed row by row and shared texts one by one, but every other part whole."""
_READ_ALONE = re.compile(rb"<(?:\w{1,20}:)?(?:row|table-row|si)[ >]")
CURE = translatable("Copy the rows to a new workbook.")


def check_zip_limits(content: bytes, source: str) -> list[str]:
    """Returns the names of the parts."""
    archive, tags = ZipFile(io.BytesIO(content)), 0
    if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_MEGABYTES * 1_000_000:
        raise SetupError(
            tr(
                "{source} unpacks to more than {most_unpacked_megabytes} MB. {cure}",
                source=source,
                most_unpacked_megabytes=MOST_UNPACKED_MEGABYTES,
                cure=tr(CURE),
            )
        )
    for entry in archive.infolist():
        with archive.open(entry) as file:
            part = file.read(entry.file_size)  # and no more, even if that is understated
        tags += part.count(b"<")
        if tags > MOST_TAGS or _holds_too_much_at_once(part) or b"<!ENTITY" in part:
            raise SetupError(
                tr("{source} holds too many cells or too much formatting. {cure}", source=source, cure=tr(CURE))
            )
    return archive.namelist()


def _holds_too_much_at_once(part: bytes) -> bool:
    start = 0
    while start < len(part):
        # Short rows are counted many at a time.
        found = _READ_ALONE.search(part, start + MOST_TAGS_AT_ONCE // 10)
        end = found.start() if found else len(part)
        if part.count(b"<", start, end) > MOST_TAGS_AT_ONCE:
            return True
        start = end
    return False
