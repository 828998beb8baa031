"""Values that are read by their label or their column's heading, so that the target fits every record."""

from collections.abc import Sequence
from contextlib import suppress

from webhand.browser.frames import FRAME_LOST
from webhand.browser.page import Page
from webhand.browser.records import Hit, hits_in, key_from, rows_named
from webhand.core.observations import Element
from webhand.core.targets import Description, RecordKey, Target
from webhand.core.values import Value

LABELLED, IN_COLUMN = "labelled_value", "column_value"
"""The roles of such targets. The name is the label or the heading, and there are no locators."""


def target_to_read(page: Page, element: Element, typed: Sequence[str]) -> Target:
    """`typed` is what the steps type. A table's row that repeats it is the record that was looked up."""
    target = page.target(element)
    if element.description.role not in ("text", "link", "clickable"):
        return target

    def known_by(role: str, name: str, record: RecordKey | None = None) -> Target:
        about = Description(role=role, name=name)
        return Target(description=about, locators=(), tab=target.tab, frames=target.frames, record=record)

    if column := page.call("labelled", "columnOf", page.handle(element)):
        heading, cells = column
        found = zip(typed, hits_in(cells, typed), strict=True)
        hits: dict[Value, Hit] = {text: hit for text, hit in found if hit and hit.fit != "words"}
        return known_by(IN_COLUMN, heading, key_from(hits, own_name=False)) if hits else target
    label = page.call("labelled", "labelOf", page.handle(element))
    return known_by(LABELLED, label) if label else target


def labelled_values(page: Page, target: Target) -> list[str]:
    """The different texts that follow the label now."""
    with suppress(*FRAME_LOST):
        if page.enter(target.frames):
            return list(page.call("labelled", "values", target.description.name))
    return []


def column_values(page: Page, target: Target, key: RecordKey, names: Sequence[str]) -> list[str]:
    """The column's text in each row that shows the names."""
    with suppress(*FRAME_LOST):
        if page.enter(target.frames):
            rows = page.call("labelled", "column", target.description.name)
            cells = {index: row[0] for index, row in enumerate(rows)}
            return [rows[index][1] for index in rows_named(cells, names, key.fit, leading=key.leading)]
    return []
