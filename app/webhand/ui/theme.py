"""Light and dark colours, and icons in them."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication, QListWidget, QListWidgetItem, QTreeWidget, QWidget

from webhand.core.resources import resource_path, resource_text
from webhand.webview.icons import font_icon

TONES = {  # name: (light, dark)
    "window": ("#f5f6f9", "#17181d"),
    "surface": ("#ffffff", "#202229"),
    "hover": ("#eceef3", "#2b2e38"),
    "line": ("#e1e4eb", "#30333d"),
    "edge": ("#cdd1dc", "#444856"),
    "text": ("#1c1f2a", "#e9eaf0"),
    "soft": ("#5f6678", "#a0a5b5"),
    "faint": ("#a3a8b6", "#646a7a"),
    "accent": ("#4a4dd6", "#a3a6ff"),
    "tint": ("#ebecfe", "#292b4a"),
    "fill": ("#5558e3", "#5d60e8"),
    "fill_hover": ("#4649cf", "#6e71f0"),
    "on_fill": ("#ffffff", "#ffffff"),
    "good": ("#187d4b", "#5fd199"),
    "warn": ("#955c00", "#eab657"),
    "bad": ("#c4322b", "#ff8d85"),
}
ROLES = {
    "window": ("Window", "AlternateBase"),
    "surface": ("Base", "Button", "Light"),
    "line": ("Mid", "Midlight"),
    "edge": ("Dark",),
    "text": ("WindowText", "Text", "ButtonText"),
    "soft": ("PlaceholderText",),
    "accent": ("Link",),
    "fill": ("Highlight", "Accent"),
    "on_fill": ("HighlightedText",),
}
SCHEMES = {"system": Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
SMALLEST_POINTS = 10
_EVERY_ITEM = Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive


@dataclass(slots=True)
class _Look:
    appearance: str = "system"
    dark: bool | None = None
    """None until the application has been styled."""


_look = _Look()
_drawn: dict[int, tuple[str, str]] = {}
"""The name and tone of each icon, by its cache key."""


def colour(tone: str) -> QColor:
    return QColor(TONES[tone][bool(_look.dark)])


@cache
def icon(name: str, tone: str = "soft") -> QIcon:
    made = font_icon(name, colour(tone), colour("faint"))
    _drawn[made.cacheKey()] = name, tone
    return made


@cache
def app_icon() -> QIcon:
    return QIcon(str(resource_path("icons/webhand.svg")))


def apply(appearance: str = "system") -> None:
    """Make the application "light", "dark", or as the "system" is from now on."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if _look.dark is None:
        app.setStyle("Fusion")
        font = app.font()
        font.setPointSize(max(font.pointSize(), SMALLEST_POINTS))
        app.setFont(font)
        app.styleHints().colorSchemeChanged.connect(lambda _: _paint(app))
    _look.appearance = appearance
    app.styleHints().setColorScheme(SCHEMES[appearance])  # for title bars and the system's own dialogs
    _paint(app)


def _paint(app: QApplication) -> None:
    scheme = app.styleHints().colorScheme() if _look.appearance == "system" else SCHEMES[_look.appearance]
    if (dark := scheme == Qt.ColorScheme.Dark) == _look.dark:
        return
    _look.dark = dark
    palette = QPalette(colour("surface"), colour("window"))
    for tone, roles in ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], colour(tone))
    for role in ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], colour("faint"))
    app.setPalette(palette)
    shades = {tone: pair[dark] for tone, pair in TONES.items()}
    app.setStyleSheet(Template(resource_text("window.qss")).substitute(shades, icons=resource_path("icons").as_posix()))
    icon.cache_clear()
    for widget in app.allWidgets():
        _redraw_icons(widget)


def _redraw_icons(widget: QWidget) -> None:
    holders: list[QAction | QAbstractButton | QListWidgetItem] = [*widget.actions()]
    if isinstance(widget, QAbstractButton):
        holders.append(widget)
    elif isinstance(widget, QListWidget):
        holders += map(widget.item, range(widget.count()))
    elif isinstance(widget, QTreeWidget):
        for item, column in product(widget.findItems("", _EVERY_ITEM), range(widget.columnCount())):
            if drawn := _drawn.get(item.icon(column).cacheKey()):
                item.setIcon(column, icon(*drawn))
    for holder in holders:
        if drawn := _drawn.get(holder.icon().cacheKey()):
            holder.setIcon(icon(*drawn))
