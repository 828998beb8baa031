"""Menus and keys, themes, the remembered layout, dropped files, and past runs."""

import base64
from datetime import time

import pytest
from PySide6.QtCore import QPoint, QSettings, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from support.school import HEADINGS, enrolment
from webhand.automation.files import save_automation
from webhand.automation.library import Library
from webhand.automation.schedules.schedule import At, Every
from webhand.storage.history import History
from webhand.ui import panes, theme
from webhand.ui.time_formats import runs_when

BOX = "What should I do?"
FORM = """<p>Fare <b>42 kr</b><p><label>Town <input id=town></label> <label>Key <input id=key type=password></label>
<p><button onclick="report(town.value); this.append('!')">Apply</button>"""


def press_keys(keys):
    QTest.keySequence(QApplication.focusWidget(), QKeySequence(keys))


def focused():
    widget = QApplication.focusWidget()
    return widget.accessibleName() or widget.parent().accessibleName()


def test_a_job_is_done_by_keys_alone(launch, site):
    user = launch(site.page(FORM))
    user.activate(user.window)
    press_keys("Ctrl+K")
    QTest.keyClicks(QApplication.focusWidget(), "Type Oslo into Town")
    press_keys("F5")
    assert user.ending() == "done"
    press_keys("Ctrl+4")
    user.tab_to("Save as automation")
    press_keys("Space")

    user.menu("Add a step", "Remember some text…")
    user.wait(lambda: user.state.phase.value == "pointing")
    user.activate(user.window)
    assert focused() == "Web page"
    for keys in ("Down", "Down", "Down", "Up", "Return"):
        press_keys(keys)
    user.see("Give “Fare” a name")
    user.activate(QApplication.activeModalWidget())
    press_keys("Return")
    assert len(user.window.workspace.library_model.editor.automation.steps) == 2

    user.activate(user.window)
    press_keys("Ctrl+4")
    user.tab_to("Move up")
    press_keys("Space")
    assert focused() == "The automation’s steps"  # It is at the top now.
    user.tab_to("Move down")
    press_keys("Space")
    for _ in range(3):
        press_keys(QKeySequence.StandardKey.Undo)
    assert len(user.window.workspace.library_model.editor.automation.steps) == 1
    user.tab_to("The automation’s steps")
    press_keys("Home")
    user.tab_to("Value")
    QTest.keyClicks(QApplication.focusWidget(), "Bergen\t")
    assert focused() == "Make it a variable"
    press_keys("Ctrl+F5")
    assert not user.window.editor.menu_items[0].isEnabled()
    assert (user.ending(), user.script("town.value")) == ("done", "Bergen")
    for keys in ("Ctrl+2", "Home", "Return"):
        press_keys(keys)
    user.find("Step through")


def test_the_page_can_be_left_by_tab_and_by_a_shortcut(launch, site):
    user = launch(site.page("<button id=only>Only</button>"))
    user.activate(user.window)
    press_keys("Ctrl+L")
    press_keys("Tab")
    user.wait(lambda: user.script("document.activeElement.id") == "only")
    press_keys("Tab")
    user.wait(lambda: focused() != "Web page")
    press_keys("Ctrl+3")
    assert focused() == "Web page"
    press_keys("Ctrl+K")
    assert focused() == BOX


def test_the_menus_edit_what_has_the_focus_and_no_keys_clash(launch, site):
    user = launch(site.page(FORM))
    user.activate(user.window)
    user.fill(BOX, "Bergen").setFocus()
    for words in ("Select all", "Cut"):
        user.choose_in_menu_bar(words)
    assert (user.find(BOX).toPlainText(), QGuiApplication.clipboard().text()) == ("", "Bergen")
    user.click_page("#town")
    user.wait(lambda: user.script("document.activeElement.id") == "town")
    user.choose_in_menu_bar("Paste")
    user.wait(lambda: user.script("town.value") == "Bergen")

    items = [item for menu in user.window.menuBar().findChildren(QMenu) for item in menu.actions()]
    everywhere = [item for item in items if item.shortcutContext() == Qt.ShortcutContext.WindowShortcut]
    keys = [each.toString() for item in everywhere for each in item.shortcuts()]
    assert len(keys) == len(set(keys))
    roles = {item.menuRole(): item.text() for item in items if item.text()}
    expected = {"QuitRole": "Quit", "AboutRole": "About webhand", "PreferencesRole": "Settings…"}
    assert {name: roles[QAction.MenuRole[name]] for name in expected} == expected


def test_a_change_of_theme_reaches_the_whole_window_and_its_icons(launch, site):
    def ink():
        picture = user.find("Collect").icon().pixmap(48).toImage()
        return max((picture.pixelColor(x, 24) for x in range(48)), key=lambda colour: colour.alpha())

    user = launch(site.page(FORM))
    try:
        theme.apply("light")
        assert ink() == theme.colour("soft")
        theme.apply("dark")
        assert ink() == theme.colour("soft")
        picture = user.window.grab().toImage()
    finally:
        theme.apply()
    assert all(picture.pixelColor(x, y).lightness() < 60 for x, y in ((900, 8), (4, 400), (1276, 560), (640, 716)))


def test_the_layout_is_remembered_unless_it_no_longer_fits_or_is_too_new(launch, site, home):
    def sides_when_restored(**changes):
        for key, value in changes.items():
            stored.setValue(key, value)
        panes.restore_layout(user.window, user.window.panes, stored)
        QApplication.processEvents()
        return user.window.panes.sizes()[::2]

    user = launch(site.page(FORM))
    stored = QSettings(str(home / "window.ini"), QSettings.Format.IniFormat)
    user.activate(user.window)
    usual = sides_when_restored()
    user.window.resize(1280, 720)
    user.window.move(QPoint(30_000, 30_000))  # on a screen that will be gone
    user.choose_in_menu_bar("Go to the automations")
    user.choose_in_menu_bar("Widen this side panel")
    assert user.window.panes.sizes()[0] == usual[0] + panes.STEP
    user.window.close()
    stored.sync()
    assert [int(stored.value(key)) for key in ("version", "left")] == [1, usual[0] + panes.STEP]

    user = launch(site.page(FORM))
    assert user.window.screen().geometry().intersects(user.window.frameGeometry())
    assert sides_when_restored(left=5000) == sides_when_restored(left="wide", geometry="junk") == usual
    assert sides_when_restored(version=2, left=usual[0] + 1) == usual
    user.window.close()
    stored.sync()
    assert int(stored.value("version")) == 2


def test_dropped_files_go_to_the_window_unless_the_page_wants_them(launch, site, tmp_path):
    (sheet := tmp_path / "pupils.csv").write_text(f"{HEADINGS}Ada,,,1,,")
    (photo := tmp_path / "photo.png").write_bytes(b"")
    (broken := tmp_path / "broken.json").write_text("{")
    save_automation(enrolment(), shared := tmp_path / "shared.json")
    user = launch(site.page("<input type=file style='position: fixed; inset: 0; width: 200px; height: 100px'>"))

    user.drop(user.find(BOX), sheet)
    user.see("A sheet needs an automation")
    user.drop(user.window, photo)
    user.see("photo.png is neither a sheet")
    user.drop(user.window, broken)
    user.see("broken.json")
    user.drop(user.view, shared)
    user.find("Run automation")
    assert [entry.name for entry in Library().entries()] == ["Enrol a pupil"]

    user.window.workspace.library_model.open(None)
    user.drop(user.window, sheet)
    user.see("Which automation should run for every row of pupils.csv?")
    user.press("Next")
    user.see("What will be entered: 1 row")
    user.press("Cancel")

    user.drop(user.view, sheet, QPoint(50, 20), page_wants_it=True)
    user.wait(lambda: user.script("document.querySelector('input').files[0]?.name") == "pupils.csv")
    assert (user.state.phase.value, QApplication.activeModalWidget()) == ("idle", None)


@pytest.mark.parametrize(
    ("when", "words"),
    [
        (Every(minutes=1), "Runs every minute"),
        (Every(minutes=90), "Runs every 90 minutes"),
        (Every(minutes=120), "Runs every 2 hours"),
        (At(at=time(7)), "Runs every day at 07:00"),
    ],
)
def test_a_schedule_in_words(when, words):
    assert runs_when(when) == words


@pytest.fixture
def past_run(launch, site):
    """Its second step shows markup, and its last makes the page repeat a secret."""
    echo = "<button onclick='this.after(key.value)'>Show</button>"
    markup = "<button onclick='this.append(1)'>&lt;img src=x onerror=document.title=1></button>"
    user = launch(site.page(FORM + echo + markup))
    user.instruct(
        'Type Oslo into Town\nClick "<img src=x onerror=document.title=1>"\nType Wren-42 into Key\nClick Show'
    )
    assert user.ending() == "done"
    user.press("History")
    user.pick_row("Past runs", "Oslo")
    return user


def test_a_past_run_is_stepped_through_and_saved_as_one_page(past_run, tmp_path):
    user = past_run
    user.press("Step through")
    user.activate(QApplication.activeModalWidget())
    picture = user.find("The page after this step")
    for keys, number in (("Left", 1), ("Right", 2), ("End", 4), ("Right", 4), ("Left", 3), ("Home", 1)):
        press_keys(keys)
        assert f"Step {number} of 4" in user.words()
        assert ("no screenshot" in picture.accessibleDescription()) == (number == 4)
    press_keys("Escape")

    user.choose_in_menu_bar("Save the past run as a web page…")
    user.pick_file(saved := tmp_path / "run.html")
    user.see("Saved run.html")
    assert "Wren-42" not in saved.read_text(encoding="utf-8")
    user.window.browser.open(saved.as_uri())
    user.wait(
        lambda: user.script("document.querySelectorAll('section').length == 4 && document.readyState") == "complete"
    )
    assert "<img src=x onerror=document.title=1>" in user.script("document.querySelector('#step-2 h2').textContent")
    assert user.script("[...document.images].map((each) => each.naturalWidth > 0).join()") == "true,true,true"
    first = base64.b64decode(user.script("document.images[0].src").removeprefix("data:image/png;base64,"))
    assert first == History().screenshot(1, 0)
    assert not QImage.fromData(first).isNull()


def test_clicking_the_address_and_typing_replaces_it(launch, site):
    user, other = launch(site.page("<p>First")), site.page("<p>Second")
    user.activate(user.window)
    address = user.find("Address")
    QTest.mouseClick(
        user.window.windowHandle(), Qt.MouseButton.LeftButton, pos=address.mapTo(user.window, QPoint(9, 9))
    )
    QTest.keyClicks(address, other)
    assert address.text() == other
