"""The dialog, with a tab for each subject."""

from typing import Literal, TypeAlias

from PySide6.QtWidgets import QWidget

from webhand.core.i18n import tr
from webhand.storage.settings import load_settings
from webhand.ui.controllers.runner import Runner
from webhand.ui.dialogs import show_dialog
from webhand.ui.settings.browser import BrowserPage
from webhand.ui.settings.general import AppearancePage, RunsPage
from webhand.ui.settings.models import ModelsPage, VisionPage
from webhand.ui.settings.privacy import privacy_page
from webhand.ui.tabs import Tab, Tabs
from webhand.ui.widgets import STRETCH, Label, button, column, row
from webhand.webview.widget import BrowserWidget

Subject: TypeAlias = Literal["models", "vision", "browser", "runs", "privacy", "appearance"]
WIDTH, PAGES_HEIGHT = 680, 470


def show_settings(parent: QWidget, runner: Runner, browser: BrowserWidget, subject: Subject) -> None:
    """Raises `SetupError` if the settings are damaged."""
    settings = load_settings()
    pages: dict[Subject, Tab] = {
        "models": Tab(tr("Models"), "brain", ModelsPage(runner.models)),
        "vision": Tab(tr("Vision"), "eye-outline", VisionPage(runner.models)),
        "browser": Tab(tr("Browser and search"), "web", BrowserPage(runner)),
        "runs": Tab(tr("Pace and approvals"), "speedometer", RunsPage(settings)),
        "privacy": Tab(tr("Privacy"), "shield-lock-outline", privacy_page(browser, runner.state)),
        "appearance": Tab(tr("Appearance"), "palette-outline", AppearancePage(settings)),
    }
    tabs = Tabs(list(pages.values()), 0)
    tabs.setMinimumHeight(PAGES_HEIGHT)
    heading = row(Label(tr("Settings"), "title"), STRETCH, margins=(12, 0, 0, 0))
    footer = row(STRETCH, button(tr("Close"), lambda: dialog.accept(), look="primary"), margins=(12, 0, 12, 0))
    dialog = show_dialog(parent, tr("Settings"), column(heading, tabs, footer, margins=(8, 16, 8, 16)), WIDTH)
    tabs.enter(pages[subject].page)
