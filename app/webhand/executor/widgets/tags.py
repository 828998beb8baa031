"""Tag pickers: a field whose choices show as chips. Each is added or removed by itself, and the others stay."""

from contextlib import suppress
from typing import Any

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import Keys

from webhand.core.codegen import literal
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import SECOND_THOUGHTS, Gestures, Wanted
from webhand.executor.widgets import keyboard, options
from webhand.executor.widgets.autocomplete import Suggestions
from webhand.executor.widgets.option_matching import OptionError, items_of
from webhand.executor.widgets.options import Listing
from webhand.executor.widgets.widget import Widget
from webhand.text.matching import equal_texts

PROBE = "q"
"""A letter added to the query. The one option that repeats it offers to make a new tag."""


class TagPicker:
    def __init__(self, gestures: Gestures, widget: Widget) -> None:
        self._gestures = gestures
        self._widget = widget

    def holds(self, item: str) -> bool:
        return self._chip(item) is not None

    def add(self, wanted: str) -> str:
        if self.holds(wanted):
            return tr('"{item}" was already chosen.', item=wanted)
        items = items_of(wanted)
        try:
            # A comma would end a tag, so an option that has one is sought by its start.
            if len(items) > 1 and self._search(items[0]).find(wanted) is not None:
                return self._add_one(wanted, query=items[0])
            for item in items:
                self._add_one(item, query=item)
        finally:
            self._leave()
        return tr("Added {items}.", items=", ".join(items))

    def clear(self) -> str:
        for item in self._texts():
            self.remove(item)
        return ""

    def remove(self, item: str) -> None:
        gestures, chip = self._gestures, self._chip(item)
        assert chip
        others = [text for text in self._texts() if text != chip["text"]]
        if chip["remover"]:
            gestures.hover(gestures.part(chip["chip"]))
            gestures.click(gestures.part(chip["remover"]))
        else:
            gestures.click(gestures.part(chip["chip"]))
            if not gestures.eventually(lambda: not self.holds(item), moment=0.1):
                gestures.chord(Keys.DELETE)  # Backspace would take the last chip, if the click chose none.
        gestures.await_work(SECOND_THOUGHTS)
        is_gone = gestures.eventually(lambda: not self.holds(item))
        self._leave()
        if not is_gone or not set(others) <= set(self._texts()):
            raise StepError(
                tr('I could not take just "{item}" out of {label}. Check it.', item=item, label=self._widget.label)
            )

    def _add_one(self, item: str, query: str) -> str:
        gestures, field = self._gestures, self._widget.node
        if self.holds(item):
            return ""
        listing = self._search(query)
        if (index := listing.find(item)) is not None:
            return options.take(gestures, field, listing, index)
        if gestures.ask("options", "isNote"):
            listing = Listing([], busy=False)
        if (maker := self._maker(item, listing)) is not None:
            gestures.click(gestures.part(gestures.ask("options", "take", maker, field)))
        elif not listing.options:  # Otherwise, Enter would take the nearest option.
            keyboard.enter_in_place(gestures, field)
        gestures.await_work(SECOND_THOUGHTS)
        if not gestures.eventually(lambda: self.holds(item)):
            raise OptionError(item, self._widget.label, listing.options)
        return ""

    def _maker(self, item: str, listing: Listing) -> int | None:
        """The place of the option that makes a new tag of the query, as "Add …" does."""
        if not any(item in label for label in listing.labels):
            return None
        echoes = [
            label.replace(item + PROBE, item) for label in self._search(item + PROBE).labels if item + PROBE in label
        ]
        labels = self._search(item).labels
        return labels.index(echoes[0]) if len(echoes) == 1 and echoes[0] in labels else None

    def _search(self, query: str) -> Listing:
        gestures, wanted = self._gestures, Wanted(query, literal(query))
        gestures.improvised = True
        self._empty()
        if not gestures.ask("widgets", "hasFocus", self._widget.node):
            gestures.click(self._widget.face)
        gestures.keys(self._widget.node, wanted)
        return Suggestions(gestures, self._widget, wanted).await_listing()

    def _empty(self) -> None:
        """Selecting all, or one Backspace too many, would reach the chips."""
        if typed := self._gestures.ask("widgets", "typedIn", self._widget.node):
            self._gestures.repeat_key(self._widget.node, Keys.BACKSPACE, len(typed))

    def _leave(self) -> None:
        """The list stays open, over whatever comes next, for as long as the field has the focus."""
        gestures = self._gestures
        with suppress(StaleElementReferenceException):
            self._empty()
            keyboard.leave(gestures, self._widget.node)
        if not gestures.until(lambda: not gestures.ask("options", "isStillOpen"), 0.3):
            gestures.chord(Keys.ESCAPE)

    def _texts(self) -> list[str]:
        return [chip["text"] for chip in self._gestures.ask("widgets", "chips", self._widget.node)]

    def _chip(self, item: str) -> dict[str, Any] | None:
        chips = self._gestures.ask("widgets", "chips", self._widget.node)
        found = equal_texts(item, [chip["text"] for chip in chips])
        return chips[found[0]] if found else None
