"""The button in the status bar, and the dialog that it opens."""

import sys

from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QPushButton, QWidget

from webhand.runtime.state import State
from webhand.storage.private import is_private
from webhand.ui.dialogs import show_dialog
from webhand.ui.parts import STRETCH, Label, button, column, row
from webhand.ui.privacy.pages import CookiesPage, HistoryPage, SecretsPage, SitesPage
from webhand.ui.tabs import Tabs
from webhand.webview.widget import BrowserWidget

WIDTH = 560
PRIVATE = "This window is private. It started signed out, and keeps no cookies, history or screenshots."
NOT_PRIVATE = "A private window starts signed out, and keeps no cookies, history or screenshots."


def privacy_button(browser: BrowserWidget, state: State) -> QPushButton:
    words, glyph = ("Private window", "incognito") if is_private() else ("Privacy", "shield-lock-outline")
    opener: QPushButton = button(words, state.guarded(lambda: _show(opener, browser, state)), glyph, "link")
    opener.setToolTip("See and erase what webhand keeps")
    return opener


def _show(parent: QWidget, browser: BrowserWidget, state: State) -> None:
    pages: dict[str, QWidget] = {
        "History": HistoryPage(state),
        "Cookies": CookiesPage(browser),
        "Secrets": SecretsPage(),
        "Sites": SitesPage(),
    }
    about = Label(PRIVATE if is_private() else NOT_PRIVATE, "small")
    another = [] if is_private() else [button("Open a private window", _open_private_window, "incognito")]
    footer = row(about, *another, button("Close", lambda: dialog.accept(), look="primary"), margins=(12, 8, 12, 0))
    footer.setStretch(0, 1)
    heading = row(Label("Privacy", "title"), STRETCH, margins=(12, 0, 0, 0))
    dialog = show_dialog(parent, "Privacy", column(heading, Tabs(pages, 0), footer, margins=(8, 16, 8, 16)), WIDTH)


def _open_private_window() -> None:
    QProcess.startDetached(sys.executable, ["-P", "-m", "webhand", "--private"])
