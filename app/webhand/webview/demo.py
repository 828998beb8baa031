"""Serves the demo shop at webhand://demo/, with no port and no network."""

from PySide6.QtCore import QFile, QMimeDatabase
from PySide6.QtWebEngineCore import (
    QWebEngineProfile,
    QWebEngineUrlRequestJob,
    QWebEngineUrlScheme,
    QWebEngineUrlSchemeHandler,
)

from webhand.core.resources import resource_path

_SCHEME = b"webhand"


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
