import pytest

from support import office_widgets as pages
from webhand.core import actions


def cell(stage, column, row):
    [found] = [
        each
        for each in stage.page.observe().elements
        if each.description.name == column and each.description.row.startswith(row)
    ]
    return stage.page.target(found)


def changing(stage, how, value, name):
    return actions.Choose(target=stage.target(name), value=value, how=how)


@pytest.mark.parametrize("kind", pages.GRIDS)
def test_a_cell_is_edited_and_read_back(stage, kind):
    stage.open(pages.GRIDS[kind])
    stage.do(actions.Type(target=cell(stage, "Count", "Nuts"), value="40"))
    assert "£3.50" in stage.do(actions.Type(target=cell(stage, "Price", "Bolts"), value="3.5")).message
    assert stage.seen == "Bolts,12,3.5;Nuts,40,0.25;Wing nuts,7,1.5"
    assert '"500"' in stage.refusal(actions.Type(target=cell(stage, "Count", "Wing nuts"), value="900"))
    assert "read-only" in stage.refusal(actions.Type(target=cell(stage, "Part", "Bolts"), value="Screws"))


def test_the_days_of_a_calendar_are_no_cells_to_edit(stage):
    week = "".join(f"<td role=gridcell>{day}" for day in range(1, 8))
    stage.open(f"<table role=grid><tr><th>Mo<th>Tu<th>We<th>Th<th>Fr<th>Sa<th>Su<tr>{week}</table>")
    assert [each.description.name for each in stage.page.observe().elements] == list("1234567")


def test_a_cell_that_says_delete_needs_approval(stage):
    stage.open("<table role=grid><tr><th>Part<th>Action<tr><td>Nuts<td onclick='seen = 1'>Delete</table>")
    stage.do(actions.Click(target=cell(stage, "Action", "Nuts")))
    assert stage.person.questions


@pytest.mark.parametrize("attributes", ["maxlength=1", "type=tel"])
def test_a_code_in_boxes_that_do_not_pass_the_focus_on(stage, attributes):
    stage.open(pages.code_boxes(attributes))
    stage.do(stage.typing("40-71", "Pass code"))
    stage.confirm("4071")


def test_a_code_that_is_too_long_or_is_thrown_out(stage):
    stage.open(pages.code_boxes(on_input="if (seen.length == 4) for (const box of code.elements) box.value = ''"))
    assert "4 boxes" in stage.refusal(stage.typing("40715", "Pass code"))
    assert "did not keep" in stage.refusal(stage.typing("4071", "Pass code"))


def test_free_tags_are_added_and_removed_without_sending_the_form(stage):
    stage.open(pages.tag_picker())
    stage.do(changing(stage, "add", "Fuel, Post", "Topics"))
    stage.do(changing(stage, "remove", "Rent", "Topics"))
    assert stage.seen == ["Tax", "Fuel", "Post"]


def test_a_tag_is_never_the_nearest_option(stage):
    stage.open(pages.tag_picker("['Fuel cards', 'Fuel', 'Postage']", makes_new="false"))
    stage.do(stage.typing("Fuel", "Topics"))
    assert "Postage" in stage.refusal(changing(stage, "add", "Post", "Topics"))
    stage.refusal(changing(stage, "remove", "Rnet", "Topics"))
    assert stage.seen == ["Rent", "Tax", "Fuel"]


def test_a_drop_down_of_tick_boxes(stage):
    stage.open(pages.tick_list())
    stage.do(stage.choosing("East, South and West", "Regions"))
    stage.do(changing(stage, "remove", "South", "Regions"))
    assert "Wets" in stage.refusal(stage.choosing("North and Wets", "Regions"))
    assert stage.seen == ["East", "West"]
    assert stage.driver.execute_script("return pop.hidden")


def test_a_drop_down_with_a_button_stays_open_for_it(stage):
    stage.open(pages.tick_list("<button onclick='keep(); show(false)'>Apply</button>"))
    stage.do(actions.Expand(target=stage.target("Regions")))
    assert "Apply" in stage.do(stage.choosing("North", "Regions")).message
    stage.click("Apply")
    assert "already closed" in stage.do(actions.Expand(target=stage.target("Regions"), on=False)).message
    stage.confirm(["East", "North"])


def test_a_code_editor_gets_the_text_as_it_is(stage):
    stage.open(pages.CODE_EDITOR)
    stage.do(stage.typing("if (a:\n  7", "Rule"))
    stage.do(stage.typing(" + 1", "Rule", append=True))
    stage.confirm("if (a:\n  7 + 1")
    stage.driver.execute_script("keys.readOnly = true")
    stage.refusal(stage.typing("other", "Rule"))


def test_a_tree_is_searched_through_its_closed_branches(stage):
    stage.open(pages.TREE)
    assert "more than one" in stage.refusal(stage.choosing("Archive", "Folders"))
    stage.open(pages.TREE)
    stage.do(stage.choosing("Legal > Archive", "Folders"))
    assert stage.seen == "/Legal/Archive"
    stage.do(stage.choosing("Depot", "Folders"))
    stage.confirm("/Legal/Leases/Depot")


def test_a_branch_is_opened_by_its_arrow_and_chosen_by_its_name(stage):
    stage.open(pages.TREE)
    stage.do(actions.Expand(target=stage.target("#tree > li")))
    assert stage.seen is None
    stage.do(actions.Click(target=stage.target("#tree > li")))
    assert stage.seen == "/Sales"


def test_a_card_is_dragged_to_the_column_under_a_heading(stage):
    def dragging(card, column):
        return actions.Drag(target=stage.target(card), to=stage.target(column))

    stage.open(pages.BOARD)
    stage.do(dragging("Fix gate", "Ready"))
    stage.confirm(["Fix gate", "Ready"])
    assert "already" in stage.do(dragging("Fix gate", "Ready")).message
    assert "moved back" in stage.refusal(dragging("Paint hall", "Locked"))


@pytest.mark.parametrize("on_click", ["alert('Locked')", "prompt('New count')", "location.reload()"])
def test_a_value_is_not_set_by_a_click_that_only_opens_something_else(stage, on_click):
    stage.open(f'<div id=count style="cursor: pointer" onclick="{on_click}">12</div>')
    stage.refusal(stage.typing("40", "#count"))
    stage.executor.dismiss_dialogs()


def test_a_card_dropped_on_another_has_to_end_up_beside_it(stage):
    items = "".join(f"<li draggable=true id={name}>{name}" for name in ("Oak", "Elm", "Ash", "Yew"))
    script = "ondragover = (event) => event.preventDefault(); ondrop = ({target}) => %s"
    for on_drop, works in (("target.after(Oak)", True), ("Elm.after(Oak)", False)):
        stage.open(f"<ul>{items}</ul><script>{script % on_drop}</script>")
        assert stage.attempt(actions.Drag(target=stage.target("#Oak"), to=stage.target("#Yew"))).success == works
