"""One page for each thing that webhand keeps, and one for the sites that it may open."""

from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from webhand.core.i18n import tr
from webhand.core.processes import module_command
from webhand.core.sites import SiteRules
from webhand.runtime import user_data
from webhand.storage import profiles
from webhand.storage.history import History
from webhand.storage.private_profile import is_private
from webhand.storage.settings import load_settings
from webhand.storage.vault import SavedSecret, Vault, system_keyring
from webhand.ui.controllers.run_state import State
from webhand.ui.dialogs import ask
from webhand.ui.row_list import Row, RowList
from webhand.ui.settings.page import Page
from webhand.ui.tabs import Tab, Tabs
from webhand.ui.widgets import STRETCH, Label, button, column, drop_down, frame, line_edit, row
from webhand.webview.widget import BrowserWidget

KEPT_FOR = {0: tr("Take none"), 1: tr("A day"), 7: tr("A week"), 30: tr("A month"), 365: tr("A year")}


def privacy_page(browser: BrowserWidget, state: State) -> QWidget:
    pages = [
        Tab(tr("History"), "history", HistoryPage(state)),
        Tab(tr("Cookies"), "cookie-outline", CookiesPage(browser)),
        Tab(tr("Secrets"), "key-outline", SecretsPage()),
        Tab(tr("Sites"), "web", SitesPage()),
    ]
    if is_private():
        about = tr("This window is private. It started signed out, and keeps no cookies, history or screenshots.")
        another = []
    else:
        about = tr("A private window starts signed out, and keeps no cookies, history or screenshots.")
        another = [button(tr("Open a private window"), _open_private_window, "incognito")]
    footer = row(Label(about, "small"), *another, margins=(12, 0, 12, 0))
    footer.setStretch(0, 1)
    return frame(column(Tabs(pages, 0), footer))


class HistoryPage(Page):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._count = state, Label()
        days = load_settings().screenshot_days
        periods = {days: tr("%n day(s)", "", days)} | KEPT_FOR
        choices = dict(sorted(periods.items()))
        kept = drop_down(tr("Keep screenshots for"), choices, days)
        kept.activated.connect(
            lambda index: self._attempt(lambda: user_data.keep_screenshots_for(list(choices)[index]))
        )
        warning = tr("Every past run goes for good, with its screenshots. Your automations stay.")
        erase = button(tr("Erase the history"), lambda: self._confirm(tr("Erase the history?"), warning, self._erase))
        period = row(Label(tr("Keep screenshots for"), wrap=False), kept, STRETCH)
        self._lay_out(self._count, row(erase, STRETCH), period, STRETCH)

    def _refresh(self) -> None:
        runs = History().count()
        self._count.say(tr("Runs in the history: {runs}. They are listed at the left of the window.", runs=f"{runs:,}"))

    def _erase(self) -> None:
        user_data.erase_history()
        self._state.history_grew.send(None)


class CookiesPage(Page):
    def __init__(self, browser: BrowserWidget) -> None:
        super().__init__()
        self._browser = browser
        self._list: RowList[str] = RowList(tr("Sites with cookies"), lambda _: None)
        warning = tr("You will be signed out of every site. What else sites have stored goes when this window closes.")
        erase = button(tr("Erase all cookies"), lambda: self._confirm(tr("Erase all cookies?"), warning, self._erase))
        self._lay_out(Label(tr("Cookies keep you signed in."), "soft"), self._list, row(erase, STRETCH))

    def _refresh(self) -> None:
        kept = {tr("Built-in browser"): self._browser.cookie_hosts(), tr("Chrome"): profiles.cookie_hosts("chrome")}
        rows = [Row(host, host, browser, "cookie-outline") for browser, hosts in kept.items() for host in sorted(hosts)]
        self._list.fill(rows, tr("No site has left a cookie."))

    def _erase(self) -> None:
        self._browser.erase_site_data()
        for browser in ("chrome",) if self._browser.keeps_sign_ins else profiles.BROWSERS:
            profiles.erase_profile(browser)


class SecretsPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self._vault, self._has_keyring = Vault(), system_keyring() is not None
        self._list: RowList[SavedSecret] = RowList(tr("Saved secrets"), self._offer_to_erase)
        add = button(tr("Save a secret…"), self._ask_for_one, "plus")
        add.setEnabled(self._has_keyring)
        about = tr("Write {password} in a step. It is typed only on its own site. Click a secret to erase it.")
        self._lay_out(Label(about if self._has_keyring else "", "soft"), self._list, row(add, STRETCH))

    def _refresh(self) -> None:
        rows = [
            Row(secret, secret.name, tr("For {site}", site=secret.site), "key-outline")
            for secret in self._vault.saved()
        ]
        no_keyring = tr("This computer has no keyring, so no secret is saved. You are asked for them each time.")
        self._list.fill(rows, tr("No secret is saved.") if self._has_keyring else no_keyring)

    def _offer_to_erase(self, secret: SavedSecret) -> None:
        warning = tr("The {name} for {site} is taken out of the keyring.", name=secret.name, site=secret.site)
        self._confirm(tr("Erase this secret?"), warning, lambda: self._vault.erase(secret))

    def _ask_for_one(self) -> None:
        def save() -> None:
            self._vault.save(name.text().strip(), site.text(), text.text())
            self._refresh()

        name, site, text = (
            line_edit(tr("Name"), "password"),
            line_edit(tr("Site"), hint="example.com"),
            line_edit(tr("Secret")),
        )
        text.setEchoMode(QLineEdit.EchoMode.Password)
        form = QFormLayout()
        for field in (name, site, text):
            form.addRow(Label(field.accessibleName(), wrap=False), field)
        ask(
            self,
            tr("Save a secret"),
            [form, Label(tr("It is kept in this computer’s keyring."), "small")],
            tr("Save"),
            save,
        )


class SitesPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self._allowed = _site_list(tr("Allowed sites"), tr("Empty: every site that is not blocked"))
        self._blocked = _site_list(tr("Blocked sites"), "example.com")
        self._saved = Label(look="small", wrap=False)
        lists = row(*(column(Label(box.accessibleName(), "strong"), box) for box in (self._allowed, self._blocked)))
        about = Label(tr("One site a line. This covers pages, redirects, frames and all that a page loads."), "soft")
        save = button(tr("Save the lists"), lambda: self._attempt(self._save))
        self._lay_out(about, lists, row(save, self._saved, STRETCH))

    def _refresh(self) -> None:
        rules = load_settings().sites
        self._allowed.setPlainText("\n".join(rules.allowed))
        self._blocked.setPlainText("\n".join(rules.blocked))

    def _save(self) -> None:
        self._saved.say("")
        allowed, blocked = (
            tuple(box.toPlainText().replace(",", " ").split()) for box in (self._allowed, self._blocked)
        )
        user_data.set_site_rules(SiteRules(allowed=allowed, blocked=blocked))
        self._saved.say(tr("Saved. They take full effect when webhand next starts."))


def _site_list(name: str, hint: str) -> QPlainTextEdit:
    box = QPlainTextEdit(tabChangesFocus=True, placeholderText=hint)
    box.setAccessibleName(name)
    return box


def _open_private_window() -> None:
    program, *arguments = module_command("webhand", "--private", windowless=True)
    QProcess.startDetached(program, arguments)
