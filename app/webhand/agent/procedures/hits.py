"""Where a page has a record's name: in a link, in a row, or in a plain line."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlsplit

from webhand.agent.procedures.naming import Fit, fit_of, names_kind
from webhand.agent.procedures.rows import LEADING, Row, lists_of_records
from webhand.agent.procedures.ways import numbers_in
from webhand.agent.view import View, in_frame, label_of, leads_away, page_of
from webhand.browser.records import cells_of
from webhand.core.observations import Element
from webhand.grounding.ordinals import PAGE_FRAME
from webhand.text.matching import fold, holds_phrase
from webhand.text.words import spoken, terms


@dataclass(frozen=True, slots=True)
class Hit:
    text: str
    fit: Fit
    context: str
    """Its whole line, which tells it from a namesake."""
    link: Element | None = None
    row: Row | None = None

    def is_echo(self, view: View) -> bool:
        """A page of results may repeat the query, spelled as an address, in a link that creates a record."""
        queries = [box.value for box in view.search_boxes]
        return any(spoken(self.text) == spoken(query) and fold(self.text) != fold(query) for query in queries)


def hits_on(view: View, name: str, kind: str) -> list[Hit]:
    """One for each row that has the name, and one for each other page that a link with the name leads to."""
    hits = _in_links(view, name, kind)
    linked = {hit.text for hit in hits.values()}
    rows = [row for _, rows in lists_of_records(view)[:1] for row in rows if row.name or not is_results(view, name)]
    for index, row in enumerate(rows):
        fit, text = max(((fit_of(name, text, kind), text) for text in _names_of(row, name)), key=lambda pair: pair[0])
        if fit and text in linked:
            is_own = text == row.name or any(hit.link and hit.link.href == row.link for hit in hits.values())
            hits |= {key: replace(hit, row=row) for key, hit in hits.items() if hit.text == text and is_own}
        elif fit and (text in row.cells.values() or fit is Fit.WHOLE):
            key = page_of(row.link) if page_of(row.link) in hits else index
            if key not in hits or hits[key].fit < fit:
                hits[key] = _in_row(text, fit, row)
    if hits:
        return list(hits.values())
    is_own_table = bool(kind) and view.is_table and names_kind(view, kind)
    return _in_any_cell(rows if is_own_table else (), name) if rows else _in_plain_rows(view, name)


def content_links(view: View) -> list[Element]:
    shown = (one.element for one in view.shown if leads_away(one.element) and not in_frame(one.element))
    return [link for link in shown if page_of(link.href) != view.address]


def is_results(view: View, name: str) -> bool:
    """Whether the page is that of a search for the name."""
    is_typed = any(fold(box.value) == fold(name) for box in view.search_boxes)
    return is_typed or (searches_for(view.address, name) and view.headings[:1] != [name])


def searches_for(address: str, name: str) -> bool:
    return any(fold(value) == fold(name) for _, value in parse_qsl(urlsplit(address).query))


def _in_links(view: View, name: str, kind: str) -> dict[object, Hit]:
    """By the page that each leads to."""
    links = [(fit_of(name, label_of(link), kind), link) for link in content_links(view) if _may_name(link, name)]
    hits: dict[object, Hit] = {}
    for fit, link in sorted((pair for pair in links if pair[0]), key=lambda pair: -pair[0]):
        label = label_of(link)
        same = (key for key in map(str, hits) if re.match(rf"{re.escape(key)}[?&]", link.href))
        hits.setdefault(next(same, page_of(link.href)), Hit(label, fit, f"{label} {link.description.row}", link))
    return hits


def _may_name(link: Element, name: str) -> bool:
    """A number may as well be that of a page, or a count."""
    is_numbered = name in numbers_in(link.href) and not label_of(link).isdigit()
    return not name.isdigit() or bool(link.description.row) or is_numbered


def _names_of(row: Row, name: str) -> list[str]:
    """A code may be in any cell, and a number may have letters before it."""
    cells = [*row.cells.values()]
    is_code = any(map(str.isdigit, name)) and any(map(str.isalpha, name))
    numbered = [cell for cell in cells[:LEADING] if name.isdigit() and re.fullmatch(r"[^\W\d]+\W?\d+", cell)]
    return [row.name, *row.aliases, *numbered, *(cells if is_code else cells[:1])]


def _in_row(text: str, fit: Fit, row: Row) -> Hit:
    return Hit(text, fit, " · ".join(filter(None, row.cells.values())), row=row)


def _in_any_cell(rows: Sequence[Row], name: str) -> list[Hit]:
    having = ([cell for cell in row.cells.values() if holds_phrase(terms(cell), terms(name))] for row in rows)
    found = [_in_row(cells[-1], Fit.WORDS, row) for cells, row in zip(having, rows, strict=True) if cells]
    return [] if name.isdigit() else found


def _in_plain_rows(view: View, name: str) -> list[Hit]:
    """For a list that is too plain or too short to be read as a table."""
    own = (one.element for one in view.shown if not in_frame(one.element))
    controls = Counter((one.description.row, label_of(one)) for one in own)
    lines = Counter(one.text for one in view.passages if one.region not in PAGE_FRAME and len(cells_of(one.text)) > 1)
    for counts in ([(row, count) for (row, _), count in controls.items()], lines.items()):
        cells = ((fit_of(name, cell), cell, line, count) for line, count in counts for cell in cells_of(line)[:2])
        if hits := {cell: [Hit(cell, fit, line)] * count for fit, cell, line, count in cells if fit >= Fit.PART}:
            return [hit for each in hits.values() for hit in each]
    return []
