"""Check this installation, in the window."""

from PySide6.QtWidgets import QApplication

from support.audit import faults_in
from webhand.runtime.doctor import self_test
from webhand.storage.history import History
from webhand.storage.settings import Settings, load_settings, settings_file

CASES = [
    self_test.Case("index.html", "Click Repairs", "location.pathname == '/repairs.html'"),
    self_test.Case("index.html", "Click Account", "location.pathname == '/basket.html'"),
    self_test.Case("index.html", "Wait 50 minutes", "true"),
]


def test_it_mends_damaged_settings_scores_as_it_goes_and_can_be_stopped(launch, site, home, monkeypatch):
    monkeypatch.setattr(self_test, "cases", lambda: CASES)
    user = launch(address := site.page("Here"))
    settings_file().write_text("{")
    user.press("Settings")
    user.see("settings.json is damaged")
    user.press("Check this installation")
    user.find("Settings: Needs mending")
    user.press("Start afresh with the usual settings…")
    user.press("Start afresh")

    user.find("Settings: Fine")
    user.find("Built-in browser: Fine")
    user.see("The models got 1 of 2 loosely worded instructions right (50%)")
    user.press("Stop")
    user.see("Stopped. Nothing was wrong so far.")
    assert list(faults_in(user, QApplication.activeModalWidget())) == []
    user.press("Copy the report")
    assert "wrong    Click Account" in QApplication.clipboard().text()
    user.press("Close")
    assert (load_settings(), (home / "settings.old.json").read_text()) == (Settings(), "{")
    assert (History().count(), list(home.rglob("*.png")), user.view.url().toString()) == (0, [], address)
