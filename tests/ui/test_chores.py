"""Downloading invoices and watching a price, built with the mouse."""

from datetime import date, timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from support.automations import target
from webhand.automation.format import Act, Automation
from webhand.automation.library import Library
from webhand.core.actions import Download, Type
from webhand.core.file_patterns import Filing
from webhand.sheets.reader import read_sheet
from webhand.storage.single_instance import SingleInstance
from webhand.ui import tray

STEPS = "The automation’s steps"
ATTACHED = {"Content-Disposition": "attachment"}


def add_step(user, kind, selector):
    user.menu("Add a step", kind)
    user.see("It will not be pressed")
    user.click_page(selector)
    user.wait(lambda: user.state.phase.value == "idle")


def open_automation(launch, name, address, *steps):
    Library().add(Automation(name=name, start=address, steps=steps))
    user = launch(address)
    user.pick_row("Automations", name)
    let_minutes_pass(user, 0)  # From here on, only the test moves the schedules' clock.
    return user


def close_as_a_person_does(window):
    QApplication.sendEvent(window.windowHandle(), QCloseEvent())


def let_minutes_pass(user, minutes):
    schedules = user.window.workspace.schedules
    now = schedules.clock() + timedelta(minutes=minutes)
    schedules.clock = lambda: now
    schedules.tick()


def await_scheduled_run(user):
    running = user.window.workspace.schedules.running
    assert running.value
    user.wait(lambda: not running.value)


@pytest.mark.usefixtures("midday")
def test_download_last_months_invoices_and_name_them(launch, site, tmp_path):
    def invoice(request):
        fetched.append(request.path[-1])
        return 200, ATTACHED, request.path[-1].encode()

    end = date.today().replace(day=1) - timedelta(1)
    days = [end + timedelta(1), end, end.replace(day=1), end.replace(day=1) - timedelta(1)]
    rows = [f"<tr><td>R/{n}<td>{day:%d %b %Y}<td><a href=/file.pdf?{n}>PDF</a>" for n, day in enumerate(days)]
    fetched, folder = [], tmp_path / "Invoices"
    folder.mkdir()
    (folder / (taken := f"{end:%Y-%m} R-2.pdf")).write_text("mine")
    site.route("/file.pdf", invoice)
    user = open_automation(launch, "Invoices", site.page(f"<table cellpadding=9>{''.join(rows)}</table>"))

    add_step(user, "Repeat", "td")
    add_step(user, "Only if something", "td + td")
    user.find("How it compares").setCurrentText("is in the same month as")
    assert user.find("Compared with").text() == "last month"
    user.press("Save")
    add_step(user, "Remember", "td")
    user.fill("Name", "number")
    user.press("Save")
    add_step(user, "Download", "a")
    user.press("Choose…")
    user.pick_file(folder)
    user.fill("File name", "{last month} {numbr}")
    user.press("Save")
    user.see("{numbr} cannot be part of the name")
    user.fill("File name", "{last month} ")
    user.menu("Insert", "number")
    user.press("Save")

    user.press("Run automation")
    assert user.ending() == "done"
    user.see(f"Saved {end:%Y-%m} R-1.pdf and 1 more")
    user.press("Automation")
    user.press("Run automation")
    assert user.ending() == "done"
    saved = {file.name: file.read_text() for file in folder.iterdir()}
    assert saved == {f"{end:%Y-%m} R-1.pdf": "1", taken: "mine", f"{end:%Y-%m} R-2 (1).pdf": "2"}
    assert fetched == ["1", "2"]


def test_watch_a_price(launch, site, tmp_path):
    def shop(request):
        cookies.append(request.headers.get("Cookie"))
        html = f"<h1>Kettle</h1><p>Price: <b id=price>{prices[-1]}</b><p><input id=note>"
        return 200 if prices[-1] else 500, {"Content-Type": "text/html", "Set-Cookie": "member=1"}, html.encode()

    prices, cookies, told, sheet = ["$64.00"], [], [], tmp_path / "prices.xlsx"
    user = open_automation(launch, "Kettle", site.route("/kettle", shop))
    user.window.workspace.schedules.news.listen(told.append)
    add_step(user, "Remember", "#price")
    user.fill("Name", "price")
    user.press("Save")
    user.press("Schedule…")
    user.find("How often").setCurrentText("Every few minutes")
    user.fill("Minutes", "15")
    user.press("Choose…")
    user.pick_file(sheet)
    user.find("Value to watch").setCurrentText("price")
    user.fill("Compared with", "50")
    user.press("Save")
    user.see("Runs every 15 minutes")

    user.type_on_page("#note", "half written")
    let_minutes_pass(user, 15)
    await_scheduled_run(user)
    assert (told, cookies) == ([], [None, "member=1"])
    assert user.script("note.value + document.activeElement.id") == "half writtennote"

    prices.append("$48.50")
    user.press("Record")
    let_minutes_pass(user, 15)
    assert not user.window.workspace.schedules.running.value
    user.see("Each thing you do appears here")
    user.press("Finish recording")
    user.see("Kettle: price is below 50: $48.50")
    let_minutes_pass(user, 600)
    await_scheduled_run(user)
    assert len(told) == 1

    prices.append("")
    (open_in_excel := tmp_path / "~$prices.xlsx").touch()
    user.press("Automation")
    user.press("Run now")
    await_scheduled_run(user)
    user.see("Kettle: It was not done.")
    user.see("prices.xlsx is open in another program")
    open_in_excel.unlink()
    let_minutes_pass(user, 1)
    user.wait(lambda: len(read_sheet(sheet).rows) == 4)
    results = read_sheet(sheet)
    assert results.column("price") == ["$64.00", "$48.50", "$48.50", ""]
    assert results.column("Status") == ["done", "done", "done", "failed"]
    assert all(map(date.fromisoformat, (moment[:10] for moment in results.column("Date"))))


def test_be_told_each_month_what_has_changed(launch, site, tmp_path):
    def shop(_):
        html = f"<h1>Kettle</h1><p>Price: <b id=price>{prices[-1]}</b>"
        return 200 if prices[-1] else 500, {"Content-Type": "text/html"}, html.encode()

    def a_month_later(price):
        prices.append(price)
        let_minutes_pass(user, 32 * 24 * 60)
        await_scheduled_run(user)
        return told.pop().text if told else None

    prices, told, sheet = ["$64.00"], [], tmp_path / "prices.csv"
    user = open_automation(launch, "Kettle", site.route("/kettle", shop))
    add_step(user, "Remember", "#price")
    user.fill("Name", "price")
    user.press("Save")
    user.window.workspace.schedules.news.listen(told.append)
    user.press("Schedule…")
    user.find("How often").setCurrentText("Every month")
    user.find("Day of the month").setCurrentText("on day 30")
    user.see("In a month without that day")
    user.fill("Add results to", str(sheet))
    user.find("Value to watch").setCurrentText("price")
    user.find("How it compares").setCurrentText("changes")
    user.press("Save")
    user.see("Runs on day 30 of every month at 09:00")

    difference = "price changed from “$64.00” to “$48.50” (-15.50)."
    assert a_month_later("$64.00") is None
    assert a_month_later("").startswith("It was not done.")
    assert a_month_later("$48.50") == difference
    assert a_month_later("$48.50") is None
    user.see("Last change, ")
    assert read_sheet(sheet).column("Difference") == ["", "", difference, ""]


def test_schedules_go_on_once_the_window_is_closed(launch, site, tmp_path, monkeypatch):
    site.file(b"figures", "/report.csv", ATTACHED)
    address = site.page("<label>Who <input id=who onchange=report(this.value)></label> <a href=/report.csv>Report</a>")
    fetch = Download(target=target("Report", "link", "a"), filing=Filing(folder=str(tmp_path / "reports")))
    user = open_automation(
        launch, "Report", address, Act(action=Type(target=target("Who", css="#who"), value="Ada")), Act(action=fetch)
    )
    user.press("Schedule…")
    user.find("How often").setCurrentText("Every week")
    QTest.keyClick(user.find("Friday"), Qt.Key.Key_Space)
    user.fill("Time of day", "5:15 pm")
    user.press("Save")
    user.see("Runs every Monday, Friday at 17:15")

    monkeypatch.setattr(tray, "has_tray", lambda: False)
    close_as_a_person_does(user.window)
    user.press("Keep webhand open")
    user.wait(user.window.isMinimized)

    monkeypatch.setattr(tray, "has_tray", lambda: True)
    monkeypatch.setattr(QSystemTrayIcon, "showMessage", lambda *_: None)
    close_as_a_person_does(user.window)
    assert user.window.isHidden()
    let_minutes_pass(user, 7 * 24 * 60)
    await_scheduled_run(user)
    assert site.wait_for_reports() == ["Ada"]
    assert (tmp_path / "reports" / "report.csv").read_bytes() == b"figures"

    assert SingleInstance().activate_other()
    user.wait(user.window.isVisible)
    assert not SingleInstance().activate_other()
