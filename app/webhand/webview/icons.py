"""Material Design icons, drawn from the font that QtAwesome ships. Importing that package costs half a second."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap

SIZES = (16, 24, 32, 48)
"""A button's icon, on screens of one to three pixels to the point."""


def font_icon(name: str, colour: QColor, disabled: QColor) -> QIcon:
    icon = QIcon()
    for size in SIZES:
        icon.addPixmap(_drawn(name, size, colour))
        icon.addPixmap(_drawn(name, size, disabled), QIcon.Mode.Disabled)
    return icon


def draw_glyph(painter: QPainter, place: QRect, name: str, colour: QColor) -> None:
    family, codes = _font()
    font = QFont(family)
    font.setPixelSize(place.height())
    painter.setFont(font)
    painter.setPen(colour)
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))


def _drawn(name: str, size: int, colour: QColor) -> QPixmap:
    picture = QPixmap(size, size)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        draw_glyph(painter, picture.rect(), name, colour)
    return picture


@cache
def _font() -> tuple[str, dict[str, str]]:
    package = find_spec("qtawesome")
    assert package is not None
    folder = Path(str(package.origin)).with_name("fonts")
    number = QFontDatabase.addApplicationFont(str(next(folder.glob("materialdesignicons6-*.ttf"))))
    codes = json.loads(next(folder.glob("materialdesignicons6-*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], codes
