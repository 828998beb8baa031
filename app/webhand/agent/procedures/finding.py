"""Finding a record by its name: on the open page, by a search, or in a list. Its own page has to confirm it."""

from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from webhand.agent.actor import AbsentError, Actor, Doing, Focus
from webhand.agent.procedures.exploring import WHOLE_SITE, explore
from webhand.agent.procedures.filters import clear_search, narrowing, search_in, tabs_of, widen
from webhand.agent.procedures.hits import Hit, content_links, hits_on, is_results, searches_for
from webhand.agent.procedures.naming import (
    Fit,
    fit_of,
    is_namesake,
    is_page_of,
    is_page_of_row,
    names_kind,
    own_part,
    uncounted,
)
from webhand.agent.procedures.rows import Row, lists_of_records
from webhand.agent.procedures.ways import Goal
from webhand.agent.view import View, in_frame, label_of
from webhand.core.errors import AmbiguousStepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.values import spell
from webhand.extraction.lists import LiveList
from webhand.extraction.pagination import Paginator
from webhand.text.matching import holds_phrase
from webhand.text.numbers import possible_numbers
from webhand.text.words import spoken, terms

MOST_PAGES = 40
MOST_FACETS = 3
MOST_RESULTS = 2


class NoRecordError(AbsentError):
    def __init__(self, name: str) -> None:
        super().__init__(tr("I searched the site, and no record is called “{name}”.", name=name))
        self.name = name


class Finder:
    def __init__(self, actor: Actor, name: str, kind: str, *, to_read: bool, fields: Sequence[str] = ()) -> None:
        """A record that is only `to_read` may be a page that mentions the name, and has another itself."""
        self._actor, self._name, self._kind, self._to_read = actor, name, kind, to_read
        self._fields = fields
        self._cells: dict[str, str] = {}
        self._searched: set[str] = set()
        self._has_looked_through = False
        self._is_of_kind = bool(kind) and holds_phrase(terms(actor.briefing.objective), terms(kind))
        """The person named its kind, so a namesake of another kind will do only if the site has no such list."""
        self._start = self._other_kind_at = ""
        self._has_seen_kind = False

    def find(self, *, is_another: bool = False) -> Doing[Focus]:
        """If it `is_another` record than the last, the open page is not its page, even under the same name."""
        name, kind, view = self._name, self._kind, self._actor.look()
        self._start = view.address
        if not is_another and self._is_headed(view, 1 if self._is_linked(view) else 3):
            return Focus(name, view.address)
        purpose = f"find a {kind}" if kind else f"find {name}"
        goal = Goal(purpose, [kind] * bool(kind), "record", WHOLE_SITE, self._fields, self._plain_name)
        with suppress(AbsentError):
            if focus := (yield from explore(self._actor, goal, self._from_page)):
                return focus
        if self._other_kind_at and not self._has_seen_kind:
            self._is_of_kind = False
            if focus := (yield from self._open_best((yield from self._actor.visit(self._other_kind_at)), Fit.WORDS)):
                return focus
        sketches = filter(None, self._actor.sketches.values())
        naming = [one for one in sketches if any(spoken(text) == spoken(self._plain_name) for text in one.texts)]
        if naming and not self._has_seen_kind:
            said = {"name": self._plain_name, "page": naming[0].title}
            raise TargetMissingError(tr("I saw “{name}” on “{page}”, but found no way to open it.", **said))
        if self._has_looked_through:
            raise NoRecordError(self._plain_name)
        raise TargetMissingError(tr("I found no search and no list in which to look for “{name}”.", name=name))

    def find_row(self, row: Row) -> Doing[Focus]:
        """In the open list alone. Its cells tell it from a namesake."""
        view, self._cells = self._actor.look_when_loaded(), row.cells
        if focus := (yield from self._open_best(view, Fit.WHOLE)) or (yield from self._in_list(view)):
            return focus
        raise TargetMissingError(tr("The list no longer has “{name}”.", name=self._plain_name))

    def _from_page(self, view: View) -> Doing[Focus | None]:
        actor = self._actor
        self._has_seen_kind |= view.is_table and names_kind(view, self._kind)
        if view.address != self._start and not self._is_linked(view) and self._is_headed(view, 2):
            return Focus(self._name, view.address)
        if focus := (yield from self._open_best(view, Fit.WHOLE)):
            return focus
        is_shown = view.lists and actor.stepper.executor.seek(self._plain_name)
        if is_shown and (focus := (yield from self._open_best(view := actor.look(), Fit.WHOLE))):
            return focus
        if focus := (yield from self._in_list(view)):
            return focus
        if narrowing(view):
            yield from actor.visit(view.address)
            self._searched = {key for key in self._searched if "://" not in key}  # The site's search is not repeated.
            if (yield from widen(actor)) and (focus := (yield from self._in_list(actor.look_when_loaded()))):
                return focus
        is_its_list = self._is_of_kind and view.is_table and names_kind(view, self._kind)
        tabs = [tab.href for tab in tabs_of(view) if not tab.current and uncounted(label_of(tab)).isalpha()]
        for address in tabs[:MOST_FACETS] if is_its_list else ():
            if focus := (yield from self._open_best((yield from actor.visit(address)), Fit.WHOLE)):
                return focus
        if is_its_list and self._has_looked_through:
            raise NoRecordError(self._plain_name)
        return None

    def _is_linked(self, view: View) -> bool:
        elsewhere = (link for link in content_links(view) if link.href.partition("?")[0] != view.address)
        return any(fit_of(self._plain_name, label_of(link)) is Fit.WHOLE for link in elsewhere)

    def _is_headed(self, view: View, headings: int) -> bool:
        is_named = any(fit_of(self._name, text, self._kind) is Fit.WHOLE for text in view.headings[:headings])
        return is_named and not is_results(view, self._plain_name)

    def _in_list(self, view: View) -> Doing[Focus | None]:
        """By the page's own search or else its pages. The site's search comes first, but may leave some kinds out."""
        is_table = view.is_table
        for box in view.search_boxes[:1]:
            key = label_of(box) + ("" if in_frame(box) else f"{view.address.partition('?')[0]} {view.names[:1]}")
            if key not in self._searched:
                self._searched.add(key)
                if focus := (yield from self._by_search(box)):
                    return focus
                may_miss = not self._name.isalpha()  # A number, or words from two cells.
                if may_miss and is_table and not in_frame(box):
                    yield from clear_search(self._actor)
                    return (yield from self._by_paging((yield from self._actor.visit(view.observation.url))))
                view = (yield from self._actor.visit(view.address)) if is_table and in_frame(box) else view
            if not (in_frame(box) and is_table):
                return None
        return (yield from self._by_paging(view))

    def _is_other_kind(self, hit: Hit, view: View) -> bool:
        """Results of a search may be of any kind, and are ranked by it."""
        if not (self._is_of_kind and view.is_table and view.names) or names_kind(view, self._kind):
            return False
        first = next(filter(None, view.lists[0].headings), "")  # A later column of that name only refers to one.
        is_said = holds_phrase(terms(f"{hit.context} {view.lists[0].label} {first}"), terms(self._kind))
        return not (is_said or self._actor.matcher.is_same(self._kind, view.names[0], "kind"))

    def _by_search(self, box: Element) -> Doing[Focus | None]:
        actor, before = self._actor, self._actor.look()
        self._has_looked_through |= yield from search_in(actor, box, self._name)
        view = actor.look_when_loaded()
        is_list = is_results(view, self._plain_name) or (view.is_table and any(hit.row for hit in self._hits(view)))
        if view.address != before.address and not is_list and is_page_of(view, self._plain_name):
            return Focus(self._name, view.address)  # The search went straight to it.
        if focus := (yield from self._open_best(view, Fit.WORDS)):
            return focus
        for facet in self._facets(view):
            if focus := (yield from self._open_best((yield from actor.visit(facet)), Fit.WORDS)):
                return focus
        return (yield from self._by_mention(view, before)) if self._to_read and not self._name.isdigit() else None

    def _by_paging(self, view: View, least: Fit = Fit.WHOLE) -> Doing[Focus | None]:
        """A lesser fit will do on a second pass, if just one page has it."""
        actor, fits = self._actor, []
        for listing, _ in lists_of_records(view)[:1]:
            paginator = Paginator(actor.stepper, LiveList(actor.page, listing), actor.values)
            yield from paginator.rewind()
            while paginator.pages <= MOST_PAGES:
                actor.stepper.executor.seek(self._plain_name)
                if focus := (yield from self._open_best(last := actor.look(), least)):
                    return focus
                fits.append(max((hit.fit for hit in self._hits(last)), default=Fit.NONE))
                if not ((turn := paginator.onward()) and (yield from paginator.turn(turn))):
                    self._has_looked_through = True
                    break
            if least is Fit.WHOLE and Fit.NONE < max(fits) < least:
                if fits.count(max(fits)) > 1:
                    raise AmbiguousStepError(tr("Which one do you mean by “{name}”?", name=self._name))
                return (yield from self._by_paging((yield from actor.visit(view.observation.url)), max(fits)))
        return (yield from self._open_best(view, Fit.PART)) if not view.lists else None

    def _by_mention(self, results: View, before: View) -> Doing[Focus | None]:
        known = {element.href for element in before.buttons}
        links = (one for one in content_links(results) if one.href not in known and results.is_harmless(one))
        links = (one for one in links if not fit_of(self._plain_name, urlsplit(one.href).query.partition("&")[0]))
        for address in list(dict.fromkeys(link.href for link in links))[:MOST_RESULTS]:
            view = yield from self._actor.visit(address)
            if not is_results(view, self._plain_name) and fit_of(
                self._name, " ".join(one.text for one in view.passages)
            ):
                return Focus(self._name, view.address, is_mention=True)
        return None

    def _open_best(self, view: View, least: Fit) -> Doing[Focus | None]:
        hits = [hit for hit in self._hits(view) if hit.fit >= least]
        hits = [hit for hit in hits if not hit.row or self._cells.items() <= hit.row.cells.items()]
        if (hit := self._best(hits, view)) is None:
            return None
        if self._is_other_kind(hit, view):
            self._other_kind_at = self._other_kind_at or view.observation.url
            return None
        facts, link = (hit.row.cells, hit.row.link) if hit.row else ({}, "")
        if hit.link is None:
            return Focus(hit.text, view.address, in_row=True, facts=facts, link=link)
        yield from self._actor.open(hit.link)
        opened = self._actor.look_when_loaded()
        name = self._plain_name if hit.fit > Fit.WORDS else max(hit.text.split(": "), key=len)
        is_titled = fit_of(name, opened.observation.title) and not hit.is_echo(view)
        if headed := [text for text in opened.headings[:2] if fit_of(self._plain_name, text) is Fit.WHOLE]:
            name = name if is_page_of(opened, name) else headed[0]  # The link had more words than the name.
        is_confirmed = is_titled or is_page_of(opened, name) or is_page_of_row(opened, facts.values())
        if opened.address != view.address and is_confirmed:
            listed_at = view.address if hit.link.description.row else ""
            return Focus(name, opened.address, facts=facts, title=hit.text, listed_at=listed_at)
        if opened.address == view.address and opened.new_since(view):  # It opened in place.
            return Focus(name, view.address, facts=facts)
        yield from self._actor.visit(view.observation.url)
        return Focus(hit.text, view.address, in_row=True, facts=facts) if hit.row else None

    def _hits(self, view: View) -> list[Hit]:
        return hits_on(view, self._plain_name, self._kind)

    def _best(self, hits: Sequence[Hit], view: View) -> Hit | None:
        def rank(hit: Hit) -> tuple[bool, bool, bool, Fit]:
            is_of_kind = holds_phrase(terms(hit.context), terms(self._kind))
            return not hit.is_echo(view), hit.fit > Fit.WORDS, is_of_kind, hit.fit

        best = [hit for hit in hits if rank(hit) == max(map(rank, hits))]
        if len(best) == 1 and self._is_meant(best[0]):
            return best[0]
        question = tr("Which one do you mean by “{name}”?", name=self._name)
        if best and (picked := self._actor.person.pick(question, [hit.context for hit in best])) is not None:
            return best[picked]
        if len(best) > 1:
            raise AmbiguousStepError(f"{question} {'; '.join(hit.context.strip() for hit in best[:5])}")
        return None

    def _is_meant(self, hit: Hit) -> bool:
        """People shorten names, and only their meaning tells a shortened one from a namesake's."""
        name = self._plain_name
        if not is_namesake(name, hit.text, hit.fit, strict=not self._to_read):
            return True
        return self._actor.matcher.is_same(name, own_part(name, hit.text), "short")

    def _facets(self, view: View) -> list[str]:
        """Other tabs of the same search that say they have results, such as "2 closed"."""
        links = (one for one in content_links(view) if not one.current and searches_for(one.href, self._plain_name))
        counted = (link.href for link in links if any(possible_numbers(label_of(link))) and " " in label_of(link))
        return list(dict.fromkeys(counted))[:MOST_FACETS]

    @property
    def _plain_name(self) -> str:
        return self._actor.plain(self._name)


def find(actor: Actor, name: str, kind: str, fields: Sequence[str], *, to_read: bool, is_another: bool) -> Doing[Focus]:
    """A name may hold its kind, as in "lease 31" or "boiler service job". The site has to bear that out.

    `fields` are what is wanted of the record, which helps to know its list.
    """
    start = actor.look()
    texts = [one.text for one in start.passages] if to_read else start.headings
    is_mentioned = not is_another and any(fit_of(name, text) for text in texts)
    is_mentioned = is_mentioned and (to_read or not any(listing.headings for listing in start.lists))
    try:
        return (yield from Finder(actor, name, kind, to_read=to_read, fields=fields).find(is_another=is_another))
    except AbsentError as absent:
        if is_mentioned:
            # The site has no such record, so it is what the page that the person had open is about.
            shown = name if to_read else next(text for text in texts if fit_of(name, text))
            return Focus(shown, (yield from actor.visit(start.address)).address, is_mention=True)
        before, _, last = name.rpartition(" ")
        is_known_kind = bool(split := _with_known_kind(actor, start, name))
        shorter, kind = split or ((last, before) if last.isdigit() else (before, last))
        if not (is_known_kind or (kind and " " not in kind and (" " in shorter or last.isdigit()))):
            raise
        with suppress(AbsentError, AmbiguousStepError):
            yield from actor.visit(start.address)
            found = yield from Finder(actor, shorter, kind, to_read=False).find(is_another=True)
            is_borne_out = names_kind(actor.look(), kind)
            is_whole = is_known_kind and fit_of(shorter, found.title or found.name) is Fit.WHOLE
            if is_borne_out or is_whole or (last.isdigit() and to_read):
                return found
        raise absent from None


def _with_known_kind(actor: Actor, start: View, name: str) -> tuple[str, str] | None:
    """The name apart from its last word or two, if those are what the site calls a section, or the start of that."""
    labels = [label_of(one) for one in start.buttons if not one.description.row]
    links = (link for sketch in filter(None, actor.sketches.values()) for link in sketch.links)
    labels += [link.label for link in links if link.place != "row"]
    sections, words = {" ".join(terms(uncounted(label))) for label in labels}, name.split()
    for count in (2, 1):
        shorter, kind = " ".join(words[:-count]), " ".join(words[-count:])
        if shorter and len(kind) > 3 and any(section.startswith(" ".join(terms(kind))) for section in sections):
            return shorter, kind
    return None


def open_row(actor: Actor, row: Row, listed_at: str) -> Doing[None]:
    """Make a row of a list that was read the open record."""
    if row.link:
        view = yield from actor.visit(row.link)
        actor.focus = Focus(row.name, view.address, facts=row.cells)
    else:
        yield from actor.visit(listed_at)
        actor.focus = None
        actor.focus = yield from Finder(actor, spell(row.name), "", to_read=False).find_row(row)
