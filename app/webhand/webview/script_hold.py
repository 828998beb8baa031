"""Keeping a page's scripts waiting until its viewport has its width.

Qt gives a new renderer its zoom and size only once the page has begun, so the first script could choose a phone layout.
`script-hold.js` adds a style sheet that never arrives, and takes it away when the width is right.
"""

from PySide6.QtCore import QTimer
from PySide6.QtWebEngineCore import (
    QWebEngineProfile,
    QWebEngineUrlRequestJob,
    QWebEngineUrlScheme,
    QWebEngineUrlSchemeHandler,
)

_SCHEME = b"webhand-hold"
_LONGEST_MS = 2000
SHEET_ADDRESS = f"{_SCHEME.decode()}:sheet"


def register_hold_scheme() -> None:
    """Must come before the first profile is made."""
    if QWebEngineUrlScheme.schemeByName(_SCHEME).name().isEmpty():
        scheme, flags = QWebEngineUrlScheme(_SCHEME), QWebEngineUrlScheme.Flag
        scheme.setFlags(flags.SecureScheme | flags.ContentSecurityPolicyIgnored)
        QWebEngineUrlScheme.registerScheme(scheme)


def serve_hold(profile: QWebEngineProfile) -> None:
    profile.installUrlSchemeHandler(_SCHEME, _HoldHandler(profile))


class _HoldHandler(QWebEngineUrlSchemeHandler):
    def requestStarted(self, job: QWebEngineUrlRequestJob) -> None:
        """If the width never comes right, the failure lets the page go on."""
        QTimer.singleShot(_LONGEST_MS, job, lambda: job.fail(QWebEngineUrlRequestJob.Error.RequestAborted))
