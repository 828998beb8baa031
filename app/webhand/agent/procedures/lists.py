"""The records of a kind that meet conditions, from every page of their list, and the figures over them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from itertools import compress

from webhand.agent.actor import AbsentError, Actor, Doing, NoSuchKindError
from webhand.agent.matcher import SURE, clear_leader, field_likeness, likeness, says
from webhand.agent.plan import ANYWHERE, VAGUE, Term
from webhand.agent.procedures.conditions import cells_meant, meets, with_days
from webhand.agent.procedures.exploring import WHOLE_SITE, explore
from webhand.agent.procedures.facts import facts_of
from webhand.agent.procedures.filters import clear_search, filter_by, is_all, narrowing, tabs_of, widen
from webhand.agent.procedures.naming import is_scope, parts_of, uncounted
from webhand.agent.procedures.reading import Answer
from webhand.agent.procedures.rows import Row, linked_records, lists_of_records, rows_of
from webhand.agent.procedures.ways import Goal
from webhand.agent.view import View, in_frame, label_of, leads_away, page_of, words_of_address
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.steps import Source
from webhand.core.tables import Listing
from webhand.extraction import every_page
from webhand.extraction.answering.columns import CURRENCY, UNNAMED, Column
from webhand.text.matching import holds_phrase
from webhand.text.words import terms

MOST_OPENED = 60
"""Records whose own pages are read for a field that the list lacks."""
MOST_QUOTED = 12


@dataclass(slots=True)
class Selection:
    rows: list[Row]
    address: str
    language: str
    listed: int
    """How many rows the list had."""
    has_headings: bool
    default_filter: str = ""
    """What the site left other records out by, though the plan did not ask for that."""
    is_opened: bool = False
    """The rows have the facts of their own pages too."""

    def column(self, name: str) -> Column:
        return Column(name, tuple(row.cells.get(name, "") for row in self.rows), self.language)

    def answer(self, text: str, rows: Sequence[Row] | None = None) -> Answer:
        rows = self.rows if rows is None else rows
        names = "; ".join(row.name for row in rows[:MOST_QUOTED]) + "…" * (len(rows) > MOST_QUOTED)
        counted = tr("{count} of {listed} in the list", count=len(rows), listed=self.listed)
        counted += f" ({self.default_filter})" * bool(self.default_filter)
        return Answer(text, Source(self.address, f"{counted}: {names}".rstrip(": ")))


def select(actor: Actor, kind: str, conditions: Sequence[Term], measure: str = "") -> Doing[Selection]:
    """`measure` is a column that is wanted of the rows, which helps to know their list."""

    wanted = [*conditions, *[Term(measure, "", "")] * bool(measure)]

    def arrive(view: View) -> Doing[bool | None]:
        yield from ()
        return _lists(actor, view, kind, [term for term in wanted if not _is_scope(view, term)]) or None

    goal = Goal(f"the list of {kind}s", [kind], "list", WHOLE_SITE, [term.field for term in wanted])
    if not (yield from explore(actor, goal, arrive)):
        raise NoSuchKindError(tr("I found no list of each {kind}.", kind=kind))
    yield from clear_search(actor)
    _, rows = _main_list(view := actor.look())
    conditions = [one for one in conditions if _listed_column(one, rows) or not _is_scope(view, one)]
    conditions += _overlooked(actor, view, rows)
    if any(one.relation != "=" and _listed_column(one, rows) in narrowing(view) for one in conditions):
        yield from widen(actor)  # "Not closed" is more than the "Open" that the list starts with.
    remaining = []
    for condition in conditions:
        _, rows = _main_list(actor.look())
        needs_filter = (
            condition.relation == "=" and condition.field != ANYWHERE and not _column_with(condition.value, rows)
        )
        if not (
            needs_filter and (yield from filter_by(actor, condition, is_listed=bool(_listed_column(condition, rows))))
        ):
            remaining.append(condition)
    listing, rows = _main_list(view := actor.look())
    # A second filter may have undone the first.
    remaining += [one for one in conditions if one not in remaining and _is_undone(one, rows)]
    asked = {_listed_column(condition, rows) for condition in conditions}
    is_filtered = len(remaining) < len(conditions)
    unasked = [f"{name}: {one.value}" for name, one in narrowing(view).items() if name not in asked and not is_filtered]
    language = actor.page.language()
    if listing:
        table = yield from every_page(actor.stepper, listing, actor.values)
        rows = _without_commands(rows_of(table, view), listing, view)
    selection = Selection(
        [*rows], view.observation.url, language, len(rows), bool(listing and listing.headings), ", ".join(unasked)
    )
    telling = _column_with(kind, rows, whole=True) or (ANYWHERE if _is_sort_of_row(kind, rows) else None)
    is_named = any(says(name, kind) for name in view.names) if telling == ANYWHERE else _goes_by(kind, view.names)
    if telling and not is_named:
        remaining.insert(0, Term(telling, "=", kind))
    for condition in sorted(remaining, key=lambda each: _listed_column(each, rows) is None):
        if selection.rows or condition.field == ANYWHERE:
            kept = yield from _meeting(actor, selection, condition, rows)
            selection.rows = list(compress(selection.rows, kept))
    return selection


def _meeting(actor: Actor, selection: Selection, condition: Term, listed: list[Row]) -> Doing[list[bool]]:
    """For each row that is still selected. A value that is in no field of that name may be anywhere in the record."""
    absent = AbsentError(tr("No record in the list mentions “{words}”.", words=condition.value))
    if condition.field != ANYWHERE:
        try:
            name = _column_meant(actor, condition, listed) or (yield from column_for(actor, selection, condition))
        except AbsentError as error:
            if condition.relation != "=" or _column_with(condition.value, listed):
                raise
            absent = error
        else:
            # Judged over the whole list, where one date or figure can settle how the others are written.
            among = selection.rows if selection.is_opened else listed
            fitting = list(compress(among, meets(actor, condition, replace(selection, rows=among).column(name))))
            return [row in fitting for row in selection.rows]
    cells = [[*row.cells.values()] for row in selection.rows]
    if condition.field in VAGUE:  # A state is a cell of its own, and not a word of a title.
        kept = [any(terms(cell) == terms(condition.value) for cell in own) for own in cells]
    else:
        kept = [holds_phrase(terms(" ".join(own)), terms(condition.value)) for own in cells]
    if not any(kept):
        raise absent
    return kept


def _is_undone(condition: Term, rows: Sequence[Row]) -> bool:
    name = _column_with(condition.value, rows, whole=True)
    return name is not None and len({row.cells[name] for row in rows}) > 1 and likeness(condition.field, name) >= SURE


def _is_scope(view: View, condition: Term) -> bool:
    return (
        condition.relation == "=" and condition.field not in VAGUE and is_scope(view, condition.value, condition.field)
    )


def _overlooked(actor: Actor, view: View, rows: Sequence[Row]) -> list[Term]:
    """Conditions that the request gives in the list's own words, and the plan has dropped."""
    counts = Counter((name, cell) for row in rows for name, cell in row.cells.items() if cell != row.name)
    values = [pair for pair, count in counts.items() if 1 < count < len(rows) and not UNNAMED.fullmatch(pair[0])]
    tabs = [label_of(tab) for tab in tabs_of(view) if not tab.current]
    values += [(VAGUE[0], uncounted(tab)) for tab in tabs if not is_all(tab)]
    found = {terms(value): (name, value) for name, value in reversed(values) if actor.has_spare(value)}
    is_wanted = partial(actor.matcher.is_ticked, actor.plain(actor.request))
    return [Term(name, "=" if is_wanted(value) else "!=", value) for name, value in found.values()]


def column_for(actor: Actor, selection: Selection, term: Term) -> Doing[str]:
    """The name of the field's column. If the list lacks it, each row gains the facts of its own page."""
    rows, field = selection.rows, term.field
    if name := _listed_column(Term(field, "", ""), rows):
        return name
    has_figures = term.relation not in ("=", "!=")  # A column with a condition's value would have been found by now.
    if has_figures and selection.has_headings and not selection.is_opened:
        names = [name for name in rows[0].cells if selection.column(name).measure != "text"]
        if name := _column_named(actor, field, names):
            return name
    if all(row.link for row in rows) and len(rows) <= MOST_OPENED and not selection.is_opened:
        selection.is_opened = True
        for at, row in enumerate(rows):
            actor.steps_left += 1  # Reading a list's records is one step of the plan, however long the list.
            rows[at] = replace(row, cells=facts_of((yield from actor.visit(row.link))) | row.cells)
    if name := _column_named(actor, field, [*dict.fromkeys(name for row in rows for name in row.cells)]):
        return name
    is_seen_whole = selection.is_opened or not any(row.link for row in rows)
    raise (AbsentError if is_seen_whole else StepError)(tr("These records show no “{field}”.", field=field))


def _column_named(actor: Actor, field: str, names: Sequence[str]) -> str | None:
    names = [name for name in names if not UNNAMED.fullmatch(name)]
    index = actor.matcher.pick("field", field, names)
    return None if index is None else names[index]


def total(actor: Actor, selection: Selection, field: str, *, mean: bool) -> Doing[Answer]:
    column = yield from _figures(actor, selection, field)
    amounts = [amount for amount in column.amounts if amount is not None]
    figure = sum(amounts, Decimal()) / (len(amounts) if mean else 1)
    if column.measure == "duration":
        return selection.answer("{}:{:02}".format(*divmod(round(figure / 60), 60)))
    sign = CURRENCY.search(" ".join(column.cells))
    return selection.answer(f"{figure:.2f} {sign[0]}" if sign else f"{round(figure, 4).normalize():f}")


def extreme(actor: Actor, selection: Selection, field: str, *, most: bool) -> Doing[tuple[list[Row], Answer]]:
    """The rows with the highest or the lowest figure: several if they tie."""
    column = yield from _figures(actor, selection, field)
    best = (max if most else min)(amount for amount in column.amounts if amount is not None)
    rows = [row for row, amount in zip(selection.rows, column.amounts, strict=True) if amount == best]
    return rows, selection.answer("; ".join(f"{row.name}, {row.cells[column.name]}" for row in rows), rows)


def _figures(actor: Actor, selection: Selection, field: str) -> Doing[Column]:
    if not selection.rows:
        raise AbsentError(tr("No record in the list meets the conditions."))
    column = with_days(selection.column((yield from column_for(actor, selection, Term(field, "", "")))))
    if column.measure == "text":
        raise StepError(tr("{field} holds no figures to compare or add up.", field=column.name))
    return column


def _main_list(view: View) -> tuple[Listing | None, list[Row]]:
    for listing, rows in lists_of_records(view)[:1]:
        return listing, _without_commands(rows, listing, view)
    return None, linked_records(view)


def _without_commands(rows: list[Row], listing: Listing, view: View) -> list[Row]:
    """A table's column of buttons has no heading, and its "Lock" does not say that a record is locked."""
    labels = set(terms(" ".join(label_of(one) for one in view.buttons if one.description.row)))
    unnamed = [name for name in rows[0].cells if UNNAMED.fullmatch(name)] if rows and listing.headings else []
    idle = {name for name in unnamed if not labels.isdisjoint(terms(rows[0].cells[name])[:1])}
    return [replace(row, cells={name: row.cells[name] for name in row.cells if name not in idle}) for row in rows]


def _lists(actor: Actor, view: View, kind: str, wanted: Sequence[Term]) -> bool:
    """Whether the page, a column or the wanted fields show its main list to be of this kind."""
    listing, rows = _main_list(view)
    caption = listing.label if listing else ""
    elsewhere = [label_of(one) for one in view.buttons if leads_away(one) and page_of(one.href) != view.address]
    if listing and not listing.headings and not rows[0].link and view.address != page_of(actor.home):
        return False  # The parts of one record's page can look alike too.
    is_excerpt = " " in caption and terms(uncounted(caption)) in map(terms, elsewhere)
    if not rows or _is_bar(view, rows) or (is_excerpt and not says(view.observation.title, caption)):
        return False
    current = [label_of(one) for one in view.buttons if one.current or page_of(one.href) == view.address]
    names = [*filter(None, [caption, *view.names, *current])]
    is_own_page = says(words_of_address(view.address), kind) or _goes_by(kind, names)
    if not is_own_page and terms(kind) in map(terms, elsewhere) and not _column_with(kind, rows, whole=True):
        return False  # As a dashboard's "Recent orders" are, where the menu has "Orders".
    if any(holds_phrase(terms(name), terms(kind)) for name in names) or _column_with(kind, rows, whole=True):
        return True
    if _is_sort_of_row(kind, rows):
        return True
    shorter = (name for name in names if set(terms(name)) < set(terms(kind)))
    if any(actor.matcher.is_same(kind, name, "kind") for name in shorter):
        return True
    if any(likeness(kind, label) >= SURE for label in elsewhere):
        return False
    is_telling = any(term.field not in VAGUE or _column_with(term.value, rows) for term in wanted)
    if listing and listing.headings and is_telling and all(_listed_column(term, rows) for term in wanted):
        return True
    menu = [label_of(one) for one in view.buttons if in_frame(one) or one.description.role == "menuitem"]
    index = actor.matcher.pick("kind", kind, [*names, *menu])
    return index is not None and index < len(names)


def _goes_by(kind: str, names: Sequence[str]) -> bool:
    """Whether a part of a page's name is just the kind."""
    return any(terms(uncounted(part)) == terms(kind) for name in names for part in parts_of(name))


def _is_bar(view: View, rows: Sequence[Row]) -> bool:
    """Short links side by side are a menu, however alike they are."""
    links = [one.element for one in view.shown if one.element.href in {row.link for row in rows} - {""}]
    is_terse = all(len(label_of(link).split()) <= 2 for link in links)
    is_one_line = len({round(link.box.y) for link in links}) == 1
    return not view.is_table and len(links) == len(rows) > 1 and is_terse and is_one_line


def _is_sort_of_row(kind: str, rows: Sequence[Row]) -> bool:
    """Whether it ends several of their names, as "lamp" does among a shop's goods."""
    return sum(terms(row.name)[-len(terms(kind)) :] == terms(kind) for row in rows) > 1


def _listed_column(term: Term, rows: Sequence[Row]) -> str | None:
    """By spelling alone: the column with the term's name, or else the one with its value."""
    names = [*rows[0].cells] if rows else []
    index = clear_leader([field_likeness(term.field, name) for name in names])
    if index is not None:
        return names[index]
    return _column_with(term.value, rows) if term.relation in ("=", "!=") and term.value not in ("yes", "no") else None


def _column_meant(actor: Actor, term: Term, rows: Sequence[Row]) -> str | None:
    """A column that only has the value may be another field, as Author is for an assignee."""
    name = _listed_column(term, rows)
    is_meant = name and (
        UNNAMED.fullmatch(name)
        or term.field in VAGUE
        or likeness(term.field, name) >= SURE
        or actor.matcher.is_same(term.field, name)
    )
    return name if is_meant else None


def _column_with(value: str, rows: Sequence[Row], *, whole: bool = False) -> str | None:
    """The one column, other than the records' names, in which the value stands."""

    def has_it(name: str) -> bool:
        meant = cells_meant(value, [row.cells[name] for row in rows if row.cells[name] != row.name])
        return any(terms(cell) == terms(value) or not whole for cell in meant)

    found = [name for name in (rows[0].cells if rows and value else ()) if has_it(name)]
    return found[0] if len(found) == 1 else None
