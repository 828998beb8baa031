"""What a newcomer stumbled over in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from support.automations import target
from webhand.automation.format import Act, Automation, PageList, Repeat
from webhand.automation.library import Library
from webhand.core.actions import Click
from webhand.core.targets import Locator
from webhand.runtime.requests import StepsRequest
from webhand.runtime.session import Session
from webhand.storage.history import History
from webhand.ui.controllers.model_selection import ModelStatus
from webhand.ui.row_list import DETAIL, INDENT, PADDING
from webhand.ui.steps.code_view import LINES_IN_SIGHT, CodeView

BOX = "What should I do?"
FORM = """<title>Town hall</title>
<form onsubmit="event.preventDefault(); report({town: town.value}); this.append('Noted')">
<label>Town <input id=town></label> <button id=apply>Apply</button></form> <button id=ring onclick=report(1)>Ring"""
WIDTH = """<script>const width = () => [innerWidth, matchMedia('(width: 1280px)').matches]; report(width())</script>
<button onclick='report(width())' style='position: fixed; right: 0; bottom: 0; width: 24px; height: 16px'
aria-label=Corner></button><div style='position: fixed; right: 0; top: 0; padding: 20px; background: red'></div>"""


def press_keys(user, key, modifiers=Qt.KeyboardModifier.NoModifier):
    """Through the window system, as a keyboard does."""
    QTest.keyClick(user.window.windowHandle(), key, modifiers)


def test_a_site_has_the_width_of_a_run_without_a_window_whatever_the_pane(launch, site):
    user, steady = launch(site.page(WIDTH)), [1280, True]
    assert user.view.width() < 800
    user.wait(lambda: user.script("width()[1]"))
    for number, width in enumerate((1111, 2200, 1280)):
        user.window.resize(width, 720)
        user.wait(lambda width=width: user.window.width() == width and user.script("width()[1]"))
        user.instruct("Click Corner")
        assert (user.ending(), site.wait_for_reports(number + 2)[-1]) == ("done", steady)
    picture = QImage(user.state.outcome.value.result.steps[-1].screenshot)
    assert picture.pixelColor(picture.width() - 5, 5).name() == "#ff0000"

    user.window.browser.open(site.page(WIDTH).replace("127.0.0.1", "localhost"))
    user.wait(lambda: len(site.reports) == 5)
    assert site.reports[-1] == steady
    user.choose_in_menu_bar("Zoom in")
    user.wait(lambda: user.script("innerWidth") < 1200)
    user.choose_in_menu_bar("Fit the page")
    user.wait(lambda: user.script("innerWidth") == 1280)


def test_the_first_script_of_each_new_site_has_that_width_and_sees_no_trace_of_the_wait(launch, site):
    policy = {"Content-Security-Policy": "style-src 'none'; require-trusted-types-for 'script'; report-uri /report"}
    first = "<script>report([innerWidth, document.firstChild.nodeName, document.compatMode])</script>"
    address = site.page(first, headers=policy)
    user = launch(address)
    for number, host in enumerate(["localhost", "127.0.0.1"] * 4, 1):
        user.wait(lambda number=number: len(site.reports) == number)
        user.script(f"location = {address.replace('127.0.0.1', host)!r}")
    user.wait(lambda: len(site.reports) == 9)
    assert site.reports == [[1280, "html", "CSS1Compat"]] * 9


def test_ctrl_k_leaves_a_field_of_the_page(launch, site):
    user = launch(site.page(FORM))
    user.activate(user.window)
    user.window.browser.focus_page()
    user.type_on_page("#town", "Oslo")
    press_keys(user, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.focusWidget() is user.find(BOX)
    press_keys(user, Qt.Key.Key_X)
    assert (user.find(BOX).toPlainText(), user.script("town.value")) == ("x", "Oslo")


def test_f5_runs_the_chosen_automation_and_not_a_failed_instruction(launch, site):
    address = site.page(FORM)
    Library().add(
        Automation(name="Bell", start=address, steps=(Act(action=Click(target=target("Ring", "button", css="#ring"))),))
    )
    user = launch(address)
    user.activate(user.window)
    user.instruct("Go forward")
    assert (user.ending(), user.find(BOX).toPlainText()) == ("failed", "Go forward")
    user.pick_row("Automations", "Bell")
    press_keys(user, Qt.Key.Key_F5)
    assert (user.ending(), site.wait_for_reports()) == ("done", [1])

    user.fill(BOX, "Click Apply")
    user.pick_row("Automations", "Bell")
    press_keys(user, Qt.Key.Key_F5)
    assert (user.ending(), site.wait_for_reports(2)) == ("done", [1, {"town": ""}])
    press_keys(user, Qt.Key.Key_F5)
    user.see("Nothing to do yet.")


def test_a_repeat_carries_on_from_the_item_at_which_it_stopped(launch, site):
    def item(name, holder):
        return f"<li id={name}>{name} {holder}<button onclick='report(`{name}`); this.after(1)'>Ring</button></li>"

    address = site.page(f"<ul>{item('Ash', '')}{item('Elm', '<span>')}{item('Oak', '<span>')}</ul>")
    ring = target("Ring", "button").model_copy(update={"locators": (Locator(by="xpath", value="./button"),)})
    repeat = Repeat(items=PageList(selector="ul > li"), steps=(Act(action=Click(target=ring)),))
    Library().add(Automation(name="Bells", start=address, steps=(repeat,)))
    user = launch(address)
    user.pick_row("Automations", "Bells")
    user.press("Run automation")
    assert (user.ending(), site.reports) == ("failed", ["Ash"])

    user.press("Point at the right place")
    user.see("It will not be pressed")
    user.click_page("#Elm button")
    user.press("Carry on from this step")
    assert (user.ending(), site.wait_for_reports(3)) == ("done", ["Ash", "Elm", "Oak"])


def test_code_keeps_to_two_lines_until_it_is_opened_and_the_choice_is_kept(launch, site):
    def is_whole(user):
        user.instruct(f"Type {'long ' * 30}way into Town")
        assert user.ending() == "done"
        code = user.find("Selenium code", CodeView)
        assert code.document().size().height() > (LINES_IN_SIGHT + 2) * code.fontMetrics().lineSpacing()
        return code.height() > (LINES_IN_SIGHT + 1) * code.fontMetrics().lineSpacing()

    user = launch(address := site.page(FORM))
    assert not is_whole(user)
    user.press("Code")
    user.window.close()
    assert is_whole(launch(address))


def test_the_history_keeps_the_persons_words_and_shows_the_time(launch, site, monkeypatch):
    user = launch(site.page(FORM))
    user.instruct("Type Oslo into Town, then click Apply")
    assert user.ending() == "done"
    monkeypatch.setattr(Session, "_pursue", lambda session, _: session.events(StepsRequest(["Go forward"])))
    user.instruct("Renew the permit of van 3 with the code Zx9-kk41")
    assert user.ending() == "failed"
    assert [run.title for run in History().runs()] == [
        "Renew the permit of van 3 with the code ••••••",
        "Type Oslo into Town, then click Apply",
    ]
    user.press("History")
    rows, place = user.pick_row("Past runs", "Type Oslo")
    assert place.height() > 3 * rows.fontMetrics().height()
    font = rows.font()
    font.setPointSize(font.pointSize() - 1)
    room = rows.viewport().width() - INDENT - PADDING
    shown = QFontMetrics(font).elidedText(rows.item(1).data(DETAIL), Qt.TextElideMode.ElideRight, room)
    assert f"{History().runs()[1].started:%H:}" in shown
    assert shown.partition(":")[2][:2].isdigit()


def test_a_recording_is_named_for_what_it_does(launch, site):
    user = launch(site.page(FORM))
    user.press("Record")
    user.see("Each thing you do appears here")
    user.type_on_page("#town", "Oslo")
    user.click_page("#apply")
    user.see("Click Apply")
    user.press("Finish recording")
    user.see("Saved as “Apply: Town”")


def test_a_step_calls_a_field_by_its_label_alone_and_once(launch, site):
    user = launch(
        site.page("""<label for=key>Password <a href=/lost style='float: right'>Lost password</a></label>
        <input id=key type=password> <label for=town>Town</label> <label for=town>Town:</label> <input id=town>
        <label><input type=checkbox> I accept the <a href=/terms>terms</a></label>""")
    )
    user.instruct("Type hunter2 into Password\nType Oslo into Town\nTick I accept the terms")
    assert user.ending() == "done"
    for words in ('Type "{password}" into Password', 'Type "Oslo" into Town', "Tick I accept the terms"):
        assert user.all(f"{words}: worked"), user.words()


def test_the_tabs_at_the_right_keep_to_one_line(launch, site):
    user = launch(site.page(FORM))
    side, names = user.window.right, ("Steps", "Welcome", "Rows", "Table", "Automation", "Past run")
    tabs = {tab.accessibleName(): tab for tab in side.findChildren(QAbstractButton) if tab.property("look") == "tab"}
    for name in names:
        tabs[name].show()
    for name in names:
        user.press(name)
        assert tabs[name].text() == name
        assert len({tab.y() for tab in tabs.values()}) == 1
        assert all(tab.geometry().right() < tab.parentWidget().width() for tab in tabs.values())
        assert all(tab.text() or (tab.toolTip() and not tab.icon().isNull()) for tab in tabs.values())


@pytest.mark.parametrize("notice", ["", "Using Small, because Large is not on this computer."])
def test_a_stand_in_is_not_called_ready(launch, site, notice):
    user = launch(site.page(FORM))
    user.choose_in_menu_bar("Welcome")
    user.window.workspace.runner.models.status.send(ModelStatus("ready", "Small", notice))
    user.see(notice or "Small is ready.")
    assert ("is ready" in user.words()) != bool(user.all("A smaller stand-in is in use. Why?"))
