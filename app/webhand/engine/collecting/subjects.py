"""An item's own page or dialog, and the ways into and out of it."""

from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter

from webhand.browser.frames import FRAME_LOST
from webhand.browser.page import Page
from webhand.core.observations import Element
from webhand.engine.collecting.fields import Item, Piece


class Subject:
    """A page that is between two documents says nothing."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._pieces = TypeAdapter(list[Piece])

    def opener_of(self, item: Item) -> Element | None:
        """What to click in an item that has no link."""
        element = self._page.element(item.key)
        return element and self._page.inspect(
            self._page.call("collecting/subject", "openerIn", self._page.handle(element))
        )

    def closer(self) -> Element | None:
        node = self._ask("closer")
        return self._page.inspect(node) if node else None

    def read(self, *, in_dialog: bool) -> list[Piece]:
        return self._pieces.validate_json(self._ask("read", in_dialog) or "[]")

    def is_in_dialog(self) -> bool:
        return bool(self._ask("showsDialog"))

    def is_loading(self) -> bool:
        return bool(self._ask("saysBusy"))

    def asks_to_sign_in(self) -> bool:
        return bool(self._ask("asksToSignIn"))

    def _ask(self, function: str, *arguments: Any) -> Any:
        with suppress(*FRAME_LOST):
            return self._page.call("collecting/subject", function, *arguments)
        return None
