"""Light and dark colours, which follow the system."""

from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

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
SMALLEST_POINTS = 10


@cache
def colour(tone: str) -> QColor:
    """One shared object for each tone. It changes in place, so icons follow the theme without being rebuilt."""
    return QColor(TONES[tone][0])


@cache
def icon(name: str, tone: str = "soft") -> QIcon:
    return font_icon(name, colour(tone), colour("faint"))


def app_icon() -> QIcon:
    return QIcon(str(resource_path("icons/webhand.svg")))


def follow_system_theme(app: QApplication) -> None:
    def paint(scheme: Qt.ColorScheme) -> None:
        apply_theme(app, dark=scheme == Qt.ColorScheme.Dark)

    app.setStyle("Fusion")
    font = app.font()
    font.setPointSize(max(font.pointSize(), SMALLEST_POINTS))
    app.setFont(font)
    paint(app.styleHints().colorScheme())
    app.styleHints().colorSchemeChanged.connect(paint)


def apply_theme(app: QApplication, *, dark: bool) -> None:
    shades = {tone: pair[dark] for tone, pair in TONES.items()}
    for tone, shade in shades.items():
        colour(tone).setRgba(QColor(shade).rgba())
    palette = QPalette(colour("surface"), colour("window"))
    for tone, roles in ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], colour(tone))
    for role in ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], colour("faint"))
    app.setPalette(palette)
    app.setStyleSheet(Template(resource_text("window.qss")).substitute(shades, icons=resource_path("icons").as_posix()))
