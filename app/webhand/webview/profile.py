"""Setting up Chromium, the profile that its tabs share, and the demo shop at webhand://demo/."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from PySide6.QtCore import QFile, QLocale, QMimeDatabase
from PySide6.QtWebEngineCore import (
    QWebEngineProfile,
    QWebEngineProfileBuilder,
    QWebEngineSettings,
    QWebEngineUrlRequestJob,
    QWebEngineUrlScheme,
    QWebEngineUrlSchemeHandler,
)

from webhand.core.errors import SetupError
from webhand.core.resources import resource_path
from webhand.core.sites import FLAG, SiteRules, is_behind_proxy, resolver_rules
from webhand.storage.settings import load_settings
from webhand.webview.garbage_collection import COLLECTING_FLAG
from webhand.webview.script_hold import register_hold_scheme, serve_hold

_SCHEME = b"webhand"
_FLAGS_VARIABLE = "QTWEBENGINE_CHROMIUM_FLAGS"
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
    present = os.environ.get(_FLAGS_VARIABLE, "").split()
    os.environ[_FLAGS_VARIABLE] = " ".join(dict.fromkeys([*flags, *present]))


def create_profile(folder: Path | None) -> QWebEngineProfile:
    """With no folder, everything stays in memory."""
    add_chromium_flags(*_FLAGS)
    if sys.platform == "linux" and os.geteuid() == 0:
        add_chromium_flags("--no-sandbox")  # Chromium refuses to start its sandbox as root
    register_demo_scheme()
    register_hold_scheme()
    with _refusing_sites():
        profile = _kept_profile(folder) if folder else QWebEngineProfile()
    serve_demo(profile)
    serve_hold(profile)
    _introduce_as_chromium(profile)
    attributes = QWebEngineSettings.WebAttribute
    for attribute in (attributes.PluginsEnabled, attributes.PdfViewerEnabled):
        profile.settings().setAttribute(attribute, True)
    profile.settings().setAttribute(attributes.NavigateOnDropEnabled, False)
    # A saved page that the person opens must not read the files around it.
    profile.settings().setAttribute(attributes.LocalContentCanAccessFileUrls, False)
    # A link must not start another program.
    profile.settings().setUnknownUrlSchemePolicy(QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes)
    return profile


def _introduce_as_chromium(profile: QWebEngineProfile) -> None:
    """Qt adds its own name, which some sign-ins refuse, and names no language. Its client hints name only Chromium."""
    user_agent = re.sub(r" QtWebEngine/\S+", "", profile.httpUserAgent())
    profile.setHttpUserAgent(user_agent)
    profile.setHttpAcceptLanguage(accept_language(QLocale.system().uiLanguages()))


def accept_language(tags: Sequence[str]) -> str:
    """As Chrome writes it: each language with its country and without, in falling order."""
    parts = [tag.split("-") for tag in tags if tag != "C"] or [["en", "US"]]
    regional = [(language, [part for part in rest if len(part) < 4]) for language, *rest in parts]  # no script
    names = dict.fromkeys(name for language, rest in regional for name in ("-".join([language, *rest]), language))
    return ",".join(f"{name};q=0.{10 - place}" if place else name for place, name in enumerate([*names][:10]))


@contextmanager
def _refusing_sites() -> Iterator[None]:
    """Qt tells `SiteFilter` of a redirect while it is already following it. This stops that request too."""
    flags = os.environ[_FLAGS_VARIABLE]
    with suppress(SetupError):  # the filter then refuses everything
        rules = load_settings().sites
        # The filter blocks within an allowed site, which these rules can do only by refusing too much.
        mappings = resolver_rules(SiteRules(allowed=rules.allowed) if rules.allowed else rules)
        if mappings and not is_behind_proxy():
            os.environ[_FLAGS_VARIABLE] = f'{flags} "{FLAG}={mappings}"'
    try:
        yield
    finally:
        os.environ[_FLAGS_VARIABLE] = flags  # A child reads the settings for itself.


def _kept_profile(folder: Path) -> QWebEngineProfile:
    builder = QWebEngineProfileBuilder()
    builder.setPersistentStoragePath(str(folder))
    builder.setCachePath(str(folder / "cache"))
    builder.setPersistentCookiesPolicy(QWebEngineProfile.PersistentCookiesPolicy.ForcePersistentCookies)
    builder.setPersistentPermissionsPolicy(QWebEngineProfile.PersistentPermissionsPolicy.StoreInMemory)
    return builder.createProfile("webhand")


def register_demo_scheme() -> None:
    """Must come before the first profile is made."""
    if QWebEngineUrlScheme.schemeByName(_SCHEME).name().isEmpty():
        scheme = QWebEngineUrlScheme(_SCHEME)
        scheme.setSyntax(QWebEngineUrlScheme.Syntax.Host)
        scheme.setFlags(QWebEngineUrlScheme.Flag.SecureScheme)
        QWebEngineUrlScheme.registerScheme(scheme)


def serve_demo(profile: QWebEngineProfile) -> None:
    profile.installUrlSchemeHandler(_SCHEME, _DemoHandler(profile))


class _DemoHandler(QWebEngineUrlSchemeHandler):
    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        url, folder = job.requestUrl(), resource_path("demo")
        files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}
        file = files.get(url.path().lstrip("/") or "index.html")
        if url.host() != "demo" or file is None:
            job.fail(QWebEngineUrlRequestJob.Error.UrlNotFound)
            return
        kind = QMimeDatabase().mimeTypeForFile(file.name, QMimeDatabase.MatchMode.MatchExtension)
        job.reply(kind.name().encode(), QFile(str(file), job))
