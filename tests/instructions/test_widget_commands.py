"""Commands for the widgets of office software. None needs a model."""

import pytest

from support import office_widgets as pages

TABLE, FROZEN = pages.GRIDS.values()
CASES = {
    "cell": (FROZEN, ["Change the Count for Nuts to 40"], "Bolts,12,0.5;Nuts,40,0.25;Wing nuts,7,1.5"),
    "boxes": (pages.code_boxes(), ["Enter 4071 as the pass code"], "4071"),
    "tags": (pages.tag_picker(), ["Add Fuel and Post to Topics", "Remove Tax from Topics"], ["Rent", "Fuel", "Post"]),
    "open list": (
        pages.tick_list(),
        ["Open the Regions dropdown", "Select North, South and West", "Close the dropdown", "Untick East in Regions"],
        ["North", "South", "West"],
    ),
    "editor": (pages.CODE_EDITOR, ['Replace the text in the Rule editor with "a(1"'], "a(1"),
    "tree": (pages.TREE, ["Expand the Sales folder", "Choose Legal > Archive in Folders"], "/Legal/Archive"),
    "board": (pages.BOARD, ['Move "Fix gate" to the Ready column'], ["Fix gate", "Ready"]),
}


@pytest.mark.parametrize(("html", "instructions", "seen"), CASES.values(), ids=CASES)
def test_a_widget_is_worked_by_its_name(follow, page, html, instructions, seen):
    steps = follow(html, *instructions)
    assert [step.success for step in steps] == [True] * len(instructions), steps[-1].message
    assert page.driver.execute_script("return seen") == seen
