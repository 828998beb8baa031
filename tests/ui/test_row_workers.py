from PySide6.QtWidgets import QComboBox

from support.automations import target
from webhand.automation.format import Act, Automation
from webhand.automation.library import Library
from webhand.core.actions import Click, Type
from webhand.core.values import Variable

FORM = """<form onsubmit="report([town.value, document.cookie]);
this.outerHTML = '<p class=success>Noted'; return false">
<label>Town <input id=town></label> <button id=note>Note</button></form>"""
STEPS = (
    Act(action=Type(target=target("Town", css="#town"), value=Variable(variable="town"))),
    Act(action=Click(target=target("Note", "button", css="#note"))),
)


def test_two_browsers_share_the_rows_and_both_obey_pause(launch, site, tmp_path):
    towns = [f"Town {number}" for number in range(8)]
    (sheet := tmp_path / "towns.csv").write_text("\n".join(["town", *towns]))
    Library().add(Automation(name="Note", start=(address := site.page(FORM)), variables={"town": "Oslo"}, steps=STEPS))
    user, begun = launch(address), []
    user.script("document.cookie = 'window=1'")
    user.pick_row("Automations", "Note")
    user.drop(user.window, sheet)
    user.find("Browsers at once", QComboBox).setCurrentIndex(1)
    user.see("start signed out")
    user.window.workspace.rows.begun.listen(begun.append)
    user.window.workspace.rows.ended.listen(lambda row: row.row == begun[0] and user.window.workspace.runner.pause())
    user.press("Run the rows")

    user.wait(lambda: user.state.phase.value == "paused" and len(begun) - len(site.reports) == 2)
    sent = len(site.reports)
    user.qtbot.wait(1500)
    assert len(site.reports) == sent
    user.press("Continue")
    assert user.ending() == "done"
    assert sorted(town for town, _ in site.wait_for_reports(len(towns))) == towns
    assert {cookie for _, cookie in site.reports} == {"window=1", ""}
