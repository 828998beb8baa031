"""Setting up Chromium, and the profile that its tabs share."""

import os
import sys
from pathlib import Path

from PySide6.QtWebEngineCore import QWebEngineProfile, QWebEngineProfileBuilder, QWebEngineSettings

from webhand.webview.demo import register_demo_scheme, serve_demo
from webhand.webview.garbage import COLLECTING_FLAG

_FLAGS = (
    "--allow-pre-commit-input",  # or input is dropped until the first paint
    "--site-per-process",  # a busy frame must not block its page
    "--disable-features=PaintHolding",  # or the wheel and screenshots meet the previous page for a moment
    "--disable-smooth-scrolling",
    # A run goes on at full speed behind other windows.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-background-networking",
    "--log-level=3",
    COLLECTING_FLAG,
)


def add_chromium_flags(*flags: str) -> None:
    """Chromium reads them once, when the first profile is made."""
    present = os.environ.get("QTWEBENGINE_CHROMIUM_FLAGS", "").split()
    os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = " ".join(dict.fromkeys([*flags, *present]))


def create_profile(folder: Path | None) -> QWebEngineProfile:
    """With no folder, everything stays in memory."""
    add_chromium_flags(*_FLAGS)
    if sys.platform == "linux" and os.geteuid() == 0:
        add_chromium_flags("--no-sandbox")  # Chromium refuses to start its sandbox as root
    register_demo_scheme()
    profile = _kept_profile(folder) if folder else QWebEngineProfile()
    serve_demo(profile)
    attributes = QWebEngineSettings.WebAttribute
    for attribute in (attributes.PluginsEnabled, attributes.PdfViewerEnabled):
        profile.settings().setAttribute(attribute, True)
    profile.settings().setAttribute(attributes.NavigateOnDropEnabled, False)
    # A saved page that the person opens must not read the files around it.
    profile.settings().setAttribute(attributes.LocalContentCanAccessFileUrls, False)
    # A link must not start another program.
    profile.settings().setUnknownUrlSchemePolicy(QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes)
    return profile


def _kept_profile(folder: Path) -> QWebEngineProfile:
    builder = QWebEngineProfileBuilder()
    builder.setPersistentStoragePath(str(folder))
    builder.setCachePath(str(folder / "cache"))
    builder.setPersistentCookiesPolicy(QWebEngineProfile.PersistentCookiesPolicy.ForcePersistentCookies)
    builder.setPersistentPermissionsPolicy(QWebEngineProfile.PersistentPermissionsPolicy.StoreInMemory)
    return builder.createProfile("webhand")
