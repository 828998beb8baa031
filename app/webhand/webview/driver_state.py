"""The driver's current tab, frame and held keys, which every command handler is given."""

import math
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from webhand.core.addresses import BLANK_PAGE
from webhand.webview.bitmaps import Bitmap
from webhand.webview.errors import CommandError, DialogOpenError
from webhand.webview.frame_scripts import ELEMENT, Frame, Reference, watch
from webhand.webview.keyboard import Keyboard
from webhand.webview.loading import Stage
from webhand.webview.mouse import Mouse
from webhand.webview.tab import Tab
from webhand.webview.tabs import Tabs
from webhand.webview.tasks import until

_NAVIGATION_START_SECONDS = 3


class DriverState:
    def __init__(self, tabs: Tabs) -> None:
        self.tabs = tabs
        self.context = tabs.context
        self.keyboard = Keyboard()
        self.mouse = Mouse(self.keyboard)
        self.timeouts = {"pageLoad": 300_000, "script": 30_000, "implicit": 0}
        self.grabbed: dict[int, Bitmap] = {}
        self._frame: Frame | None = None
        self._frame_document = 0

    def seconds_for(self, kind: str) -> float:
        return self.timeouts[kind] / 1000

    @property
    def tab(self) -> Tab:
        if self.tabs.driver_is_lost:
            raise CommandError("no such window", "target window already closed")
        return self.tabs.shown

    @property
    def frame(self) -> Frame:
        """The top frame again, once the tab or its document has changed."""
        page = self.tab.page
        if self._frame and self._frame.page is page and self._frame_document == page.progress.documents:
            return self._frame
        return Frame(page)

    def enter(self, frame: Frame | None) -> None:
        self._frame = frame
        self._frame_document = frame.page.progress.documents if frame else 0

    def refuse_if_dialog(self) -> None:
        """Scripts stall in every tab while a dialog is open."""
        if alert := self.context.dialogs.alert:
            raise DialogOpenError(alert.text)

    async def ready_frame(self) -> Frame:
        """The current frame, once it can be used."""
        await until(lambda: not self.context.dialogs.is_signing_in, math.inf)  # The run waits for the person.
        self.refuse_if_dialog()
        await self.wait_for_document()  # A new tab's first page may be on the way.
        if self.tab.page.url().isEmpty() and not self.tab.opener:  # Otherwise it has no document until it needs one.
            self.tab.load(BLANK_PAGE)
            await self.wait_for_document()
        if self.tab.page.progress.crashed:
            raise CommandError("unknown error", "tab crashed")
        return self.frame

    async def wait_for_document(self) -> None:
        page = self.tab.page
        progress = page.progress
        if not await watch(page, lambda: progress.stage != Stage.EXPECTED, _NAVIGATION_START_SECONDS):
            progress.reach(Stage.READY)  # it came to nothing
        if not await watch(page, lambda: progress.stage == Stage.READY, self.seconds_for("pageLoad")):
            self.stop_loading()
            raise CommandError("timeout", "the page took too long to load")

    def stop_loading(self) -> None:
        page = self.tabs.shown.page
        if page.progress.stage != Stage.READY:
            page.triggerAction(page.WebAction.Stop)
            page.progress.reach(Stage.READY)


@contextmanager
def ignoring(*codes: str) -> Iterator[None]:
    try:
        yield
    except CommandError as error:
        if error.code not in codes:
            raise


Params = dict[str, Any]
Handler = Callable[[DriverState, Params], Coroutine[Any, Any, Any]]


def element_of(params: Params) -> Reference:
    return {ELEMENT: params["id"]}
