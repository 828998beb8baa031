"""Lists that a page draws itself: drop-downs with or without roles, list boxes, and those that allow several."""

from contextlib import suppress

from selenium.common.exceptions import StaleElementReferenceException, UnexpectedAlertPresentException
from selenium.webdriver import Keys

from webhand.core.codegen import SELECT_ALL, literal
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.dialogs import refuse_if_open
from webhand.executor.gestures import NOT_DELIVERED, SECOND_THOUGHTS, Gestures, Wanted
from webhand.executor.widgets import calendar, keyboard, long_list, options
from webhand.executor.widgets.option_matching import Option, OptionError, equal_options, items_of
from webhand.executor.widgets.options import SHORTEST_QUERY, Listing
from webhand.executor.widgets.widget import Widget
from webhand.text.matching import equal_texts, same_text


def choose(gestures: Gestures, widget: Widget, wanted: str) -> str:
    dropdown = _Dropdown(gestures, widget)
    is_option = same_text(widget.label, wanted)
    if not (dropdown.open() if is_option else dropdown.opens_in_place()):
        if is_option and gestures.ask("watch", "changed"):
            return ""  # it was the option itself, as in a row of buttons
        raise StepError(
            tr("{label} takes no text and shows nothing to choose from. Name another control.", label=widget.label)
        )
    if calendar.is_open(gestures, widget):
        return calendar.pick(gestures, widget, wanted)
    try:
        said = dropdown.pick(wanted) or dropdown.pick_each(items_of(wanted))
        if said is None:
            raise OptionError(wanted, widget.label, dropdown.offered)
    except StepError:
        dropdown.close()
        raise
    if buttons := dropdown.awaited_buttons():
        more = tr("The list is still open. Press one of its buttons to finish: {names}.", names="; ".join(buttons))
        return f"{said} {more}"
    dropdown.close()
    return said


def remove(gestures: Gestures, widget: Widget, item: str) -> str:
    """Untick an option of a list that allows several."""
    dropdown = _Dropdown(gestures, widget)
    try:
        said = dropdown.untick(item) if dropdown.open() else None
        if said is None and gestures.ask("options", "isTickList") and widget.kind == "other":
            raise OptionError(item, widget.label, dropdown.offered)
        if said is None:
            raise StepError(tr('{label} has no choice "{item}" to take out.', label=widget.label, item=item))
    except StepError:
        dropdown.close()
        raise
    if not dropdown.awaited_buttons():
        dropdown.close()
    return said


def glimpse(gestures: Gestures, widget: Widget) -> list[str]:
    """The options that it draws when opened. It is closed again, with nothing chosen."""
    gestures.watch()
    dropdown = _Dropdown(gestures, widget)
    if dropdown.open() and gestures.ask("options", "isStillOpen"):
        with suppress(*NOT_DELIVERED):
            gestures.click(widget.face)  # Escape could also close a box that the list is in.
        dropdown.close()
    return list(dict.fromkeys(option.label for option in dropdown.offered))


class _Dropdown:
    def __init__(self, gestures: Gestures, widget: Widget) -> None:
        self._gestures = gestures
        self._widget = widget
        self._standing = False
        self._was_open = gestures.ask("trees", "isOpen", widget.node) is True
        self.offered: list[Option] = []
        """The options of the latest listing, after those with other labels that were drawn earlier."""

    def open(self) -> bool:
        gestures, face = self._gestures, self._widget.face
        if calendar.is_open(gestures, self._widget) or self._listing().options:
            return True
        if gestures.ask("options", "standing", face)["options"]:
            self._standing = True
            return True
        gestures.click(face)
        if self._appears():
            return True
        # Pressing a button twice could do its work twice, so only if the first click just closed an open list.
        if gestures.attempts > 1 and (gestures.ask("watch", "onlyLostText") or self._widget.type):
            gestures.watch()
            gestures.click(face)
            if self._appears():
                return True
        if gestures.attempts > 1 and not gestures.ask("watch", "changed"):
            gestures.chord(Keys.DOWN)
            if self._appears():
                return True
        return calendar.open_by_button(gestures, self._widget)

    def opens_in_place(self) -> bool:
        """As `open`. A dialog or another page in place of the list must not pass for the result of a choice."""
        try:
            return self.open()
        except UnexpectedAlertPresentException:
            refuse_if_open(self._gestures.page)
        except StaleElementReferenceException:
            self._gestures.page.settle()
            if not self._gestures.ask("watch", "isNewPage"):
                raise
        return False

    def pick(self, wanted: str) -> str | None:
        """None if no option fits."""
        try:
            return self._pick(wanted)
        except StaleElementReferenceException:  # scrolling the option into view made the list draw itself anew
            return self._pick(wanted)

    def untick(self, item: str) -> str | None:
        """None if no option fits, or if it is not chosen and no empty box shows that."""
        gestures, listing = self._gestures, self._listing_for(item)
        if (index := listing.find(item)) is None:
            return None
        label, option = listing.labels[index], gestures.ask("options", "take", index, self._widget.node)
        if not gestures.ask("options", "isTicked", label):
            has_box = self._widget.kind == "other" and gestures.ask("options", "isTickList")
            return tr('"{item}" was not chosen.', item=label) if has_box else None
        gestures.click(gestures.part(option))
        gestures.await_work(SECOND_THOUGHTS)
        if not gestures.eventually(lambda: not gestures.ask("options", "isTicked", label)):
            raise StepError(
                tr('{label} still has "{item}". Choose another option instead.', label=self._widget.label, item=label)
            )
        return ""

    def awaited_buttons(self) -> list[str]:
        """Those of an open list of tick boxes. Closing it without them may throw the ticks away."""
        if self._standing or self._gestures.page.dialog():
            return []
        return list(self._gestures.ask("options", "awaitedButtons"))

    def _listing_for(self, wanted: str) -> Listing:
        listing = self._settled_listing()
        return listing if equal_texts(wanted, listing.labels) else self._look_further(wanted, listing)

    def _pick(self, wanted: str) -> str | None:
        listing = self._listing_for(wanted)
        index = listing.find(wanted)
        return None if index is None else options.take(self._gestures, self._widget.node, listing, index)

    def pick_each(self, items: list[str]) -> str | None:
        if len(items) < 2:
            return None
        for item in items:  # Nothing is ticked unless all are there.
            if not equal_options(item, self.offered) and self._listing_for(item).find(item) is None:
                raise OptionError(item, self._widget.label, self.offered)
        for item in items:
            if not (self.open() and self.pick(item)):
                return None
        if missing := [item for item in items if not self._gestures.ask("options", "isHeld", item)]:
            raise StepError(
                tr(
                    '{label} did not keep "{missing}". It may allow only one choice.',
                    label=self._widget.label,
                    missing=missing[0],
                )
            )
        return tr("Chose {what}.", what=", ".join(items))

    def close(self) -> None:
        """A list that allows several stays open, over whatever comes next. One that was open stays so."""
        gestures = self._gestures

        def is_closed() -> bool:
            return not gestures.ask("options", "isStillOpen")

        if self._standing or self._was_open or gestures.page.dialog() or gestures.until(is_closed, 0.3):
            return
        gestures.chord(Keys.ESCAPE)
        if gestures.ask("options", "isTickList") and not gestures.eventually(is_closed):
            with suppress(*NOT_DELIVERED):
                gestures.click_over(self._widget.face)

    def _appears(self) -> bool:
        gestures = self._gestures
        return gestures.eventually(lambda: bool(self._listing().options) or calendar.is_open(gestures, self._widget))

    def _listing(self) -> Listing:
        found = self._gestures.ask("options", "standing" if self._standing else "opened", self._widget.node)
        listing = Listing.read(found)
        drawn = set(listing.labels)
        self.offered = [*(option for option in self.offered if option.label not in drawn), *listing.options]
        return listing

    def _settled_listing(self) -> Listing:
        self._gestures.await_work()
        return self._listing()

    def _look_further(self, wanted: str, listing: Listing) -> Listing:
        """Search or scroll for an option that is not drawn yet."""

        def is_drawn() -> bool:
            return bool(equal_options(wanted, self._listing().options))

        if listing.search:
            box = self._gestures.part(listing.search)
            for query in dict.fromkeys((wanted, wanted[:SHORTEST_QUERY])):
                keyboard.type_over(self._gestures, box, Wanted(query, literal(query)))
                if self._gestures.eventually(is_drawn):
                    return self._settled_listing()
            self._gestures.keys(box, *SELECT_ALL, Keys.BACKSPACE)
        elif listing.scroller:
            long_list.scroll_until(self._gestures, listing.scroller, is_drawn)
        return self._settled_listing()
