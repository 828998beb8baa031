"""Lists that a page draws itself: drop-downs with or without roles, list boxes, and those that allow several."""

from contextlib import suppress

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Keys

from webhand.core.errors import StepError
from webhand.engine.code import literal
from webhand.engine.keys import SELECT_ALL
from webhand.engine.skills import calendar, keyboard, long_list, options
from webhand.engine.skills.matching import best_match, exact_match, fold, no_such_option, several
from webhand.engine.skills.moves import NOT_DELIVERED, Moves, Wanted
from webhand.engine.skills.options import SHORTEST_QUERY, Listing
from webhand.engine.skills.widget import Widget


def choose(moves: Moves, widget: Widget, wanted: str) -> str:
    dropdown = _Dropdown(moves, widget)
    if not dropdown.open():
        if fold(widget.label) == fold(wanted) and moves.ask("watch", "changed"):
            return ""  # it was the option itself, as in a row of buttons
        raise StepError(f"{widget.label} takes no text and shows nothing to choose from. Name another control.")
    if calendar.is_open(moves, widget):
        return calendar.pick(moves, widget, wanted)
    try:
        said = dropdown.pick(wanted) or dropdown.pick_each(several(wanted))
        if said is None:
            raise no_such_option(wanted, widget.label, dropdown.seen)
    except StepError:
        dropdown.close()
        raise
    dropdown.close()
    return said


def glimpse(moves: Moves, widget: Widget) -> list[str]:
    """The options that it draws when opened. It is closed again, with nothing chosen."""
    moves.watch()
    dropdown = _Dropdown(moves, widget)
    if dropdown.open() and moves.ask("options", "isStillOpen"):
        with suppress(*NOT_DELIVERED):
            moves.click(widget.face)  # Escape could also close a box that the list is in.
        dropdown.close()
    return list(dict.fromkeys(dropdown.seen))


class _Dropdown:
    def __init__(self, moves: Moves, widget: Widget) -> None:
        self._moves = moves
        self._widget = widget
        self._standing = False
        self.seen: list[str] = []

    def open(self) -> bool:
        moves, face = self._moves, self._widget.face
        if calendar.is_open(moves, self._widget) or self._listing().options:
            return True
        if moves.ask("options", "standing", face)["options"]:
            self._standing = True
            return True
        moves.click(face)
        if self._appears():
            return True
        # Pressing a button twice could do its work twice, so only if the first click just closed an open list.
        if moves.attempts > 1 and (moves.ask("watch", "onlyLostText") or self._widget.type):
            moves.watch()
            moves.click(face)
            if self._appears():
                return True
        if moves.attempts > 1 and not moves.ask("watch", "changed"):
            moves.chord(Keys.DOWN)
            if self._appears():
                return True
        return calendar.open_by_button(moves, self._widget)

    def pick(self, wanted: str) -> str | None:
        """None if no option fits."""
        try:
            return self._pick(wanted)
        except StaleElementReferenceException:  # scrolling the option into view made the list draw itself anew
            return self._pick(wanted)

    def _pick(self, wanted: str) -> str | None:
        listing = self._settled_listing()
        if not any(fold(label) == fold(wanted) for label in listing.labels):
            listing = self._look_further(wanted, listing)
        index = listing.find(wanted, best_match)
        return None if index is None else options.take(self._moves, self._widget.node, listing, index)

    def pick_each(self, items: list[str]) -> str | None:
        known = [[label] for label in self.seen]
        if len(items) < 2 or any(best_match(item, known) is None for item in items):
            return None
        for item in items:
            if not (self.open() and self.pick(item)):
                return None
        if missing := [item for item in items if not self._moves.ask("options", "isHeld", item)]:
            raise StepError(f'{self._widget.label} did not keep "{missing[0]}". It may allow only one choice.')
        return f"Chose {', '.join(items)}."

    def close(self) -> None:
        """A list that allows several stays open, over whatever comes next."""
        moves = self._moves
        if self._standing or moves.page.dialog() or not moves.ask("options", "isStillOpen"):
            return
        if not moves.until(lambda: not moves.ask("options", "isStillOpen"), 0.3):
            moves.chord(Keys.ESCAPE)

    def _appears(self) -> bool:
        moves = self._moves
        return moves.eventually(lambda: bool(self._listing().options) or calendar.is_open(moves, self._widget))

    def _listing(self) -> Listing:
        found = self._moves.ask("options", "standing" if self._standing else "opened", self._widget.node)
        listing = Listing.read(found)
        self.seen += listing.labels
        return listing

    def _settled_listing(self) -> Listing:
        self._moves.await_work()
        return self._listing()

    def _look_further(self, wanted: str, listing: Listing) -> Listing:
        """Search or scroll for an option that is not drawn yet."""
        if listing.search:
            box = self._moves.part(listing.search)
            for query in dict.fromkeys((wanted, wanted[:SHORTEST_QUERY])):
                keyboard.type_over(self._moves, box, Wanted(query, literal(query)))
                self._moves.eventually(lambda: self._listing().find(wanted, exact_match) is not None)
                if (found := self._settled_listing()).find(wanted, best_match) is not None:
                    return found
            self._moves.keys(box, *SELECT_ALL, Keys.BACKSPACE)
        elif listing.scroller and not self._scroll_to(wanted, listing):
            known = list(dict.fromkeys(self.seen))
            if (index := best_match(wanted, [[label] for label in known])) is None:
                return Listing((), busy=False) if known != listing.labels else self._listing()
            self._scroll_to(known[index], listing)
        return self._settled_listing()

    def _scroll_to(self, label: str, listing: Listing) -> bool:
        assert listing.scroller

        def is_drawn() -> bool:
            return any(fold(label) in map(fold, option.names) for option in self._listing().options)

        return long_list.scroll_until(self._moves, listing.scroller, is_drawn)
