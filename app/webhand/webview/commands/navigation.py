"""Going to pages, and their addresses, titles and cookies."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QUrl
from selenium.webdriver.remote.command import Command

from webhand.webview.driver_state import DriverState, Handler, Params, ignoring
from webhand.webview.errors import CommandError
from webhand.webview.frame_scripts import Frame, watch
from webhand.webview.frozen_pages import end_if_frozen
from webhand.webview.loading import Stage

_STOP_SECONDS = 3


async def go_to(session: DriverState, params: Params) -> None:
    url = QUrl(params["url"])
    if not url.isValid() or url.scheme() in ("", "javascript"):
        raise CommandError("invalid argument", "that is not an address")
    tab = session.tab
    await _navigate(session, lambda: tab.load(params["url"]))
    if error := tab.page.progress.error:
        raise CommandError("unknown error", error)


async def go_back(session: DriverState, _: Params) -> None:
    history = session.tab.page.history()
    if history.canGoBack():
        await _navigate(session, history.back)


async def go_forward(session: DriverState, _: Params) -> None:
    history = session.tab.page.history()
    if history.canGoForward():
        await _navigate(session, history.forward)


async def refresh(session: DriverState, _: Params) -> None:
    await _navigate(session, session.tab.view.reload)


async def _navigate(session: DriverState, start: Callable[[], None]) -> None:
    session.refuse_if_dialog()
    was_driven, session.context.driven = session.context.driven, True
    session.enter(None)
    page = session.tab.page
    if page.progress.stage != Stage.READY:  # or the end of that navigation would pass for the end of this one
        session.stop_loading()
        await watch(page, lambda: not page.isLoading(), _STOP_SECONDS)
    await end_if_frozen(page)
    page.progress.expect()
    page.is_abandoned = was_driven  # Work that the person has just done there is theirs to give up.
    try:
        start()
        with ignoring("unexpected alert open"):
            await session.wait_for_document()
    finally:
        page.is_abandoned = False


async def address(session: DriverState, _: Params) -> str:
    page = (await session.ready_frame()).page
    text: str = await Frame(page).call("address")
    return page.url().toEncoded().toStdString() if text.startswith("chrome-error:") else text


async def title(session: DriverState, _: Params) -> Any:
    return await Frame((await session.ready_frame()).page).call("title")


async def _frame_url(session: DriverState) -> QUrl:
    return QUrl(await (await session.ready_frame()).call("address"))


async def all_cookies(session: DriverState, _: Params) -> list[dict[str, Any]]:
    return await session.context.cookies.read(await _frame_url(session))


async def named_cookie(session: DriverState, params: Params) -> dict[str, Any]:
    for cookie in await all_cookies(session, params):
        if cookie["name"] == params["name"]:
            return cookie
    raise CommandError("no such cookie", params["name"])


async def add_cookie(session: DriverState, params: Params) -> None:
    await session.context.cookies.add(await _frame_url(session), params["cookie"])


async def delete_cookies(session: DriverState, params: Params) -> None:
    await session.context.cookies.delete(await _frame_url(session), params.get("name"))


HANDLERS: dict[str, Handler] = {
    Command.GET: go_to,
    Command.GO_BACK: go_back,
    Command.GO_FORWARD: go_forward,
    Command.REFRESH: refresh,
    Command.GET_CURRENT_URL: address,
    Command.GET_TITLE: title,
    Command.GET_ALL_COOKIES: all_cookies,
    Command.GET_COOKIE: named_cookie,
    Command.ADD_COOKIE: add_cookie,
    Command.DELETE_COOKIE: delete_cookies,
    Command.DELETE_ALL_COOKIES: delete_cookies,
}
