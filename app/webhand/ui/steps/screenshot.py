"""A step's screenshot, small in its card."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton

from webhand.core.errors import WebhandError
from webhand.ui.theme import colour
from webhand.webview.translation import tr

Read = Callable[[], bytes | None]
SIZE, RADIUS = QSize(84, 58), 6


def read_picture(read: Read) -> QImage:
    """A null image if there is none, as after the history was erased."""
    picture = QImage()
    with suppress(OSError, WebhandError):
        picture.loadFromData(read() or b"")
    return picture


class Thumbnail(QAbstractButton):
    def __init__(self, read: Read, enlarge: Callable[[], object]) -> None:
        super().__init__()
        self._unread: Read | None = read
        self._small = QImage()
        self.setFixedSize(SIZE)
        self.setAccessibleName(tr("Enlarge the screenshot"))
        self.setToolTip(self.accessibleName())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: enlarge())

    def paintEvent(self, event: QPaintEvent) -> None:
        if read := self._unread:  # Only now, so that a long run's unseen pictures cost nothing.
            self._unread, density = None, self.devicePixelRatioF()
            QTimer.singleShot(0, self, lambda: self._show(_shrunk(read_picture(read), density)))
        border = QPainterPath()
        border.addRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipPath(border)
            painter.drawImage(0, 0, self._small)
            painter.setClipping(False)
            painter.strokePath(border, QPen(colour("accent"), 3) if self.hasFocus() else QPen(colour("edge")))

    def _show(self, small: QImage) -> None:
        self._small = small
        self.update()


def _shrunk(picture: QImage, density: float) -> QImage:
    if not picture.isNull():
        filling, smooth = Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
        picture = picture.scaled(SIZE * density, filling, smooth)
        picture.setDevicePixelRatio(density)
    return picture
