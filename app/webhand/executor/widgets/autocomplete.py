"""Fields that suggest values while one types."""

import re
import time

from webhand.core.codegen import literal
from webhand.executor.gestures import LONGEST_WORK, MOMENT, POLL, Gestures, Wanted
from webhand.executor.widgets import keyboard, options
from webhand.executor.widgets.option_matching import Option, OptionError, equal_options
from webhand.executor.widgets.options import SHORTEST_QUERY, Listing
from webhand.executor.widgets.widget import Widget


class Suggestions:
    def __init__(self, gestures: Gestures, widget: Widget, wanted: Wanted) -> None:
        self._gestures = gestures
        self._widget = widget
        self._wanted = wanted
        self._page_worked = False
        self.offered: list[Option] = []
        """Every suggestion seen so far."""

    def take_match(self) -> str | None:
        """Take the suggestion that is the typed text. None if there is none, and the text stays as typed."""
        if not self._wanted.text or self._widget.type == "password":
            return None
        listing = self.await_listing()
        index = listing.find(self._wanted.text)
        # A list that is searched by town finds nothing for "Lyon, France".
        lead = re.split(r",|\s[(–—-]", self._wanted.text)[0]
        if index is None and lead != self._wanted.text and self._may_be_a_search():
            listing = self._search(lead)
            if (index := listing.find(self._wanted.text)) is None:
                keyboard.type_over(self._gestures, self._widget.node, self._wanted)
        namesakes = [at for at in equal_options(self._wanted.text, listing.options) if not listing.options[at].leaves]
        if index is None and namesakes and self._widget.type != "search":
            raise OptionError(self._wanted.text, self._widget.label, listing.options)
        if index is None or listing.options[index].leaves:
            return None
        return options.take(self._gestures, self._widget.node, listing, index)

    def insist(self) -> str:
        """For a field that keeps nothing but its own suggestions."""
        text = self._wanted.text
        for query in dict.fromkeys((text, text[:SHORTEST_QUERY])):
            listing = self._search(query)
            if (index := listing.find(text)) is not None:
                return options.take(self._gestures, self._widget.node, listing, index)
        keyboard.type_over(self._gestures, self._widget.node, Wanted("", '""'))
        raise OptionError(text, self._widget.label, listing.options or self.offered)

    def _may_be_a_search(self) -> bool:
        widget = self._widget
        if widget.suggests or self.offered or (self._page_worked and widget.type == "text"):
            return True
        return bool(self._gestures.ask("options", "suggestsAlone", widget.node))

    def _search(self, query: str) -> Listing:
        self._gestures.improvised = True
        keyboard.type_over(self._gestures, self._widget.node, Wanted(query, literal(query)))
        return self.await_listing()

    def await_listing(self) -> Listing:
        """The suggestions once the page has finished working on them."""
        start = last_busy = time.monotonic()
        while True:
            listing = Listing.read(self._gestures.ask("options", "opened", self._widget.node, True))
            now = time.monotonic()
            self._page_worked |= listing.busy
            last_busy = now if listing.busy else last_busy
            matched = listing.find(self._wanted.text) is not None
            patience = MOMENT if self._widget.suggests and not matched else 0 if last_busy == start else 2 * POLL
            if now > last_busy + patience or now > start + LONGEST_WORK:
                self.offered += listing.options
                return listing
            self._gestures.page.stop.sleep(POLL)
