"""A step's screenshot: small in its card, and large when clicked."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPaintEvent, QPixmap
from PySide6.QtWidgets import QAbstractButton, QLabel

from webhand.core.errors import WebhandError
from webhand.ui.dialogs import show_dialog
from webhand.ui.parts import column
from webhand.ui.theme import colour

WIDTH, HEIGHT, RADIUS = 84, 58, 6
SHARE_OF_WINDOW = 0.85
SMOOTH = Qt.TransformationMode.SmoothTransformation


class Thumbnail(QAbstractButton):
    def __init__(self, read: Callable[[], bytes | None]) -> None:
        super().__init__()
        self._read = read
        self.setFixedSize(WIDTH, HEIGHT)
        self.setAccessibleName("Enlarge the screenshot")
        self.setToolTip(self.accessibleName())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._enlarge)

    @cached_property
    def _small(self) -> QPixmap:
        """Read when first painted, so that a long run's unseen pictures cost nothing."""
        return self._scaled(WIDTH, HEIGHT, Qt.AspectRatioMode.KeepAspectRatioByExpanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        border = QPainterPath()
        border.addRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipPath(border)
            painter.drawPixmap(0, 0, self._small)
            painter.setClipping(False)
            painter.strokePath(border, colour("accent" if self.hasFocus() else "edge"))

    def _enlarge(self) -> None:
        room = self.window().size() * SHARE_OF_WINDOW
        picture = QLabel()
        picture.setAccessibleName("The page after this step")
        picture.setPixmap(self._scaled(room.width(), room.height(), Qt.AspectRatioMode.KeepAspectRatio))
        show_dialog(self, picture.accessibleName(), column(picture))

    def _scaled(self, width: int, height: int, mode: Qt.AspectRatioMode) -> QPixmap:
        density = self.devicePixelRatioF()
        picture = QPixmap()
        with suppress(OSError, WebhandError):
            if picture.loadFromData(self._read() or b""):
                picture = picture.scaled(round(width * density), round(height * density), mode, SMOOTH)
        picture.setDevicePixelRatio(density)
        return picture
