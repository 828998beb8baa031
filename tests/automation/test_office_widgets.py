"""What a person does to each office widget is recorded as what they meant, and a replay and an export do it again."""

import pytest
from selenium.webdriver import Keys

from support import office_widgets as pages
from support.people import User
from webhand.automation.recorder import Recorder
from webhand.automation.wording import step_words

TABLE, FROZEN = pages.GRIDS.values()


def edit_table(user):
    user.double_click("#lines tr:nth-child(2) td:nth-child(3)")
    user.press("3", Keys.TAB)


def edit_frozen(user):
    user.double_click("[aria-rowindex='2'] [aria-colindex='2']")
    user.press("99", Keys.ESCAPE)
    user.double_click("[aria-rowindex='3'] [aria-colindex='2']")
    user.press("40", Keys.ENTER)


def pick_tags(user):
    user.type("#entry", "Fuel", Keys.ENTER)
    user.click("#chips i")


def write_code(user):
    user.click("#frame")
    user.press(Keys.END, " or 3")


CASES = {
    "table": (TABLE, edit_table, ['Type "3" into Price for Nuts']),
    "grid": (FROZEN, edit_frozen, ['Type "40" into Count for Nuts']),
    "tags": (pages.tag_picker(), pick_tags, ['Add "Fuel" to Topics', 'Remove "Rent" from Topics']),
    "tick list": (
        pages.tick_list(),
        lambda user: user.click("#face", "[value=West]", "[value=East]", "#face"),
        ['Add "West" to Regions', 'Remove "East" from Regions'],
    ),
    "code": (pages.CODE_EDITOR, write_code, ['Add "or 3" to the end of Rule']),
    "tree": (pages.TREE, lambda user: user.click("#tree span", "Quotes"), ["Expand ▸ Sales", "Click Quotes"]),
    "board": (pages.BOARD, lambda user: user.drag(".card", 160, 10), ["Drag Paint hall to Ready"]),
}


@pytest.mark.parametrize(("html", "act", "words"), CASES.values(), ids=CASES)
def test_it_records_replays_and_exports(embedded, bench, run_export, html, act, words):
    if bench.page.driver is not embedded:
        pytest.skip("only the built-in browser records")
    bench.open(html + pages.SAVE)
    recorder, user = Recorder(bench.page), User(bench.page)
    recorder.start()
    act(user)
    recorder.poll()
    user.click("Save")
    automation = recorder.finish()
    assert [step_words(step) for step in automation.steps] == [*words, "Click Save"]
    replay = bench.replay(automation)
    assert replay.passed, replay.steps[-1].message
    assert run_export(automation, {})[1] == ""
    recorded, *repeated = bench.site.wait_for_reports(3)
    assert recorded
    assert repeated == [recorded, recorded]
