"""One page for each thing that webhand keeps, and one for the sites that it may open."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QFrame, QLineEdit, QPlainTextEdit

from webhand.core.errors import WebhandError
from webhand.core.sites import SiteRules
from webhand.runtime import privacy
from webhand.runtime.state import State
from webhand.storage import site_data
from webhand.storage.history import History
from webhand.storage.settings import load_settings
from webhand.storage.vault import SavedSecret, Vault, system_keyring
from webhand.ui.dialogs import ask
from webhand.ui.parts import STRETCH, Item, Label, button, column, drop_down, line_edit, row
from webhand.ui.rows import Row, RowList
from webhand.webview.widget import BrowserWidget

KEPT_FOR = {0: "Take none", 1: "A day", 7: "A week", 30: "A month", 365: "A year"}


class _Page(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._problem = Label(look="bad")

    def _lay_out(self, *items: Item) -> None:
        self.setLayout(column(*items, self._problem, margins=(12, 4, 12, 0), spacing=10))
        self._refresh()

    def _refresh(self) -> None:
        """Show what is stored now."""

    def _attempt(self, change: Callable[[], object]) -> None:
        self._problem.say("")
        try:
            change()
            self._refresh()
        except WebhandError as error:
            self._problem.say(str(error))

    def _confirm(self, title: str, warning: str, erase: Callable[[], object]) -> None:
        ask(self, title, [Label(warning, "soft")], "Erase", lambda: self._attempt(erase))


class HistoryPage(_Page):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._count = state, Label()
        days = load_settings().screenshot_days
        periods = {days: f"{days} days"} | KEPT_FOR
        choices = dict(sorted(periods.items()))
        kept = drop_down("Keep screenshots for", choices, days)
        kept.activated.connect(lambda index: self._attempt(lambda: privacy.keep_screenshots_for(list(choices)[index])))
        warning = "Every past run goes for good, with its screenshots. Your automations stay."
        erase = button("Erase the history", lambda: self._confirm("Erase the history?", warning, self._erase))
        period = row(Label("Keep screenshots for", wrap=False), kept, STRETCH)
        self._lay_out(self._count, row(erase, STRETCH), period, STRETCH)

    def _refresh(self) -> None:
        runs = History().count()
        self._count.say(f"Runs in the history: {runs:,}. They are listed at the left of the window.")

    def _erase(self) -> None:
        privacy.erase_history()
        self._state.history_grew.send(None)


class CookiesPage(_Page):
    def __init__(self, browser: BrowserWidget) -> None:
        super().__init__()
        self._browser = browser
        self._list: RowList[str] = RowList("Sites with cookies", lambda _: None)
        warning = "You will be signed out of every site. What else sites have stored goes when this window closes."
        erase = button("Erase all cookies", lambda: self._confirm("Erase all cookies?", warning, self._erase))
        self._lay_out(Label("Cookies keep you signed in.", "soft"), self._list, row(erase, STRETCH))

    def _refresh(self) -> None:
        kept = {"Built-in browser": self._browser.cookie_hosts(), "Chrome": site_data.cookie_hosts("chrome")}
        rows = [Row(host, host, browser, "cookie-outline") for browser, hosts in kept.items() for host in sorted(hosts)]
        self._list.fill(rows, "No site has left a cookie.")

    def _erase(self) -> None:
        self._browser.erase_site_data()
        for browser in ("chrome",) if self._browser.keeps_sign_ins else site_data.BROWSERS:
            site_data.erase_profile(browser)


class SecretsPage(_Page):
    def __init__(self) -> None:
        super().__init__()
        self._vault, self._has_keyring = Vault(), system_keyring() is not None
        self._list: RowList[SavedSecret] = RowList("Saved secrets", self._offer_to_erase)
        add = button("Save a secret…", self._ask_for_one, "plus")
        add.setEnabled(self._has_keyring)
        about = "Write {password} in a step. It is typed only on its own site. Click a secret to erase it."
        self._lay_out(Label(about if self._has_keyring else "", "soft"), self._list, row(add, STRETCH))

    def _refresh(self) -> None:
        rows = [Row(secret, secret.name, f"For {secret.site}", "key-outline") for secret in self._vault.saved()]
        no_keyring = "This computer has no keyring, so no secret is saved. You are asked for them each time."
        self._list.fill(rows, "No secret is saved." if self._has_keyring else no_keyring)

    def _offer_to_erase(self, secret: SavedSecret) -> None:
        warning = f"The {secret.name} for {secret.site} is taken out of the keyring."
        self._confirm("Erase this secret?", warning, lambda: self._vault.erase(secret))

    def _ask_for_one(self) -> None:
        def save() -> None:
            self._vault.save(name.text().strip(), site.text(), text.text())
            self._refresh()

        name, site, text = line_edit("Name", "password"), line_edit("Site", hint="example.com"), line_edit("Secret")
        text.setEchoMode(QLineEdit.EchoMode.Password)
        form = QFormLayout()
        for field in (name, site, text):
            form.addRow(Label(field.accessibleName(), wrap=False), field)
        ask(self, "Save a secret", [form, Label("It is kept in this computer’s keyring.", "small")], "Save", save)


class SitesPage(_Page):
    def __init__(self) -> None:
        super().__init__()
        self._allowed = _site_list("Allowed sites", "Empty: every site that is not blocked")
        self._blocked = _site_list("Blocked sites", "example.com")
        self._saved = Label(look="small", wrap=False)
        lists = row(*(column(Label(box.accessibleName(), "strong"), box) for box in (self._allowed, self._blocked)))
        about = Label("One site a line. This covers pages, redirects, frames and all that a page loads.", "soft")
        save = button("Save the lists", lambda: self._attempt(self._save))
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
        privacy.set_site_rules(SiteRules(allowed=allowed, blocked=blocked))
        self._saved.say("Saved. They take full effect when webhand next starts.")


def _site_list(name: str, hint: str) -> QPlainTextEdit:
    box = QPlainTextEdit(tabChangesFocus=True, placeholderText=hint)
    box.setAccessibleName(name)
    return box
