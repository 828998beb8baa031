"""Screenshots, and printing to PDF."""

from itertools import count

from PySide6.QtCore import QBuffer, QByteArray, QMarginsF, QRect, QRectF, QSizeF
from PySide6.QtGui import QImage, QPageLayout, QPageRanges, QPageSize
from selenium.webdriver.remote.command import Command

from webhand.webview.bitmaps import Bitmap
from webhand.webview.commands.gestures import centre_of, painted
from webhand.webview.driver_state import DriverState, Handler, Params, element_of
from webhand.webview.errors import CommandError
from webhand.webview.frame_scripts import Frame, watch

_QUICK_COMPRESSION = 80
_PRINT_SECONDS = 60
_MOST_WAITING = 8
_LETTER_CM = {"width": 21.59, "height": 27.94}
_numbers = count()


async def screenshot(session: DriverState, _: Params) -> str:
    return await _grab(session, await session.ready_frame(), None)


async def grab(session: DriverState, _: Params) -> int:
    """The number under which the picture waits for `webhand:encode`."""
    await painted(Frame((await session.ready_frame()).page))
    number = next(_numbers)
    session.grabbed[number] = Bitmap.of(session.tab.view.grab().toImage())
    session.grabbed.pop(number - _MOST_WAITING, None)
    return number


async def element_screenshot(session: DriverState, params: Params) -> str:
    frame, element = await session.ready_frame(), element_of(params)
    size = await frame.call("size", element)
    zoom = session.tab.view.zoomFactor()
    box = QRectF(0, 0, size["width"] * zoom, size["height"] * zoom)
    box.moveCenter(await centre_of(frame, element) * zoom)
    return await _grab(session, frame, box.toRect())


async def _grab(session: DriverState, frame: Frame, box: QRect | None) -> str:
    await painted(Frame(frame.page))
    view = session.tab.view
    picture = view.grab(view.rect() & box if box else view.rect()).toImage()
    return _as_png(picture)


def _as_png(picture: QImage) -> str:
    """On Qt's own thread: another would hold Python's lock while it waits for Qt's, and the two can deadlock."""
    buffer = QBuffer()
    picture.save(buffer, "PNG", _QUICK_COMPRESSION)  # type: ignore[call-overload]
    return buffer.data().toBase64().toStdString()


async def print_to_pdf(session: DriverState, params: Params) -> str:
    page = (await session.ready_frame()).page
    printed: list[str] = []

    def keep(pdf: QByteArray) -> None:
        printed.append(pdf.toBase64().toStdString())

    ranges = QPageRanges.fromString(",".join(map(str, params.get("pageRanges", []))))
    page.printToPdf(keep, _layout(params), ranges)
    if not await watch(page, lambda: printed, _PRINT_SECONDS) or not printed[0]:
        raise CommandError("unknown error", "the page could not be printed")
    return printed[0]


def _layout(params: Params) -> QPageLayout:
    """WebDriver measures in centimetres."""
    paper, margins = _LETTER_CM | params.get("page", {}), params.get("margin", {})
    is_wide = params.get("orientation") == "landscape"
    return QPageLayout(
        QPageSize(QSizeF(paper["width"], paper["height"]) * 10, QPageSize.Unit.Millimeter),
        QPageLayout.Orientation.Landscape if is_wide else QPageLayout.Orientation.Portrait,
        QMarginsF(*(margins.get(side, 1) * 10 for side in ("left", "top", "right", "bottom"))),
        QPageLayout.Unit.Millimeter,
    )


HANDLERS: dict[str, Handler] = {
    Command.SCREENSHOT: screenshot,
    "webhand:grab": grab,
    Command.ELEMENT_SCREENSHOT: element_screenshot,
    Command.PRINT_PAGE: print_to_pdf,
}
