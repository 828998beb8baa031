"""Grids, tag pickers and boards that have no roles, and whose listeners are far from what they serve."""

import pytest

from support import office_widgets as pages
from support.automations import Thesaurus
from support.following import Untouchable
from webhand.automation.from_run import automation_from_run
from webhand.core.outcomes import Outcome
from webhand.core.steps import Step
from webhand.core.values import Values
from webhand.instructions.follower import Follower

TAGS = """<form><input aria-label=Title> <label for=entry>Topics</label> <input id=entry><div id=chips></div></form>
<script>
const set = (tags) => chips.innerHTML = (seen = tags).map((tag) =>
  `<span>${tag} <a href=# onclick="set(seen.filter((one) => one != '${tag}'))">×</a></span> `).join("");
entry.onkeydown = ({key}) => { if (key == "Enter") { set([...seen, entry.value]); entry.value = ""; } };
set(["Rent", "Tax"])</script>"""
BOARDS = {
    "a table": """<style>td { width: 150px; height: 120px }</style><table><tr><th>Open<th>Started<th>Finished
<tr><td id=open><div draggable=true>Paint hall</div><div draggable=true>Fix gate</div><td id=started><td id=finished>
</table>""",
    "unlike lists": """<style>ul { width: 130px; min-height: 90px }</style><div style="display: flex">
<div><b>Open</b><ul id=open class=open><li draggable=true>Paint hall<li draggable=true>Fix gate</ul></div>
<div><b>Finished</b><ul id=finished class=finished></ul></div></div>""",
}
DROPPING = """<script>
ondragstart = ({target}) => (window.held = target);
for (const list of document.querySelectorAll("td, ul")) {
  list.ondragover = (event) => event.preventDefault();
  list.ondrop = () => { if (held.innerText == "Fix gate") { list.append(held); seen = list.id; } };
}</script>"""

PLAIN_GRIDS = {
    "rows": ("<style>.line { display: flex } .line > * { width: 90px }</style>", "<div class=line>${boxes}</div>"),
    "one CSS grid": ("<style>#sheet { display: grid; grid-template-columns: repeat(3, 90px) }</style>", "${boxes}"),
}
# Nothing ties a heading to its list, and the two lists are not alike.
LOOSE_BOARD = """<style>.heads > *, .lists > * { float: left; width: 150px } .lists > * { height: 120px }</style>
<div class=heads style="display: flow-root">
<b class=one>Open</b><b class=two>Started</b><b class=three>Finished</b></div>
<div class=lists style="display: flow-root"><div id=open><p draggable=true id=card>Fix gate</div>
<section id=started></section><aside id=finished></aside></div><p id=news></p><script>
ondragover = (event) => event.preventDefault();
ondrop = () => { %s }</script>"""


def plain_grid(kind):
    style, line = PLAIN_GRIDS[kind]
    return f"""{style}<div id=sheet></div><script>
const rows = [["Part", "Count", "Price"], ["Bolts", 12, 40], ["Nuts", 12, 3]];
const draw = () => sheet.innerHTML = rows.map((row, r) => row.map((text, c) =>
  `<div data-at=${{r}},${{c}}>${{text}}</div>`).join("")).map((boxes) => `{line}`).join("");
document.ondblclick = ({{target}}) => {{
  const [r, c] = target.dataset.at.split(",");
  target.innerHTML = "<input size=3>";
  const box = target.firstChild;
  box.focus();
  box.onblur = () => setTimeout(() => {{
    rows[r][c] = Math.min(box.value, 500); seen = rows.slice(1).join(";"); draw(); }});
}};
draw()</script>"""


def table(event, count, on_event="edit(cell)"):
    return f"""<table><tr><th>Part<th>Count<tr><td>Bolts<td>{count}<tr><td>Nuts<td>{count}</table><script>
function edit(cell) {{
  cell.innerHTML = "<input size=3>";
  const box = cell.firstChild;
  box.focus();
  box.onblur = () => setTimeout(() => {{ cell.innerText = box.value; seen = cell.parentNode.textContent; }});
}}
document.addEventListener("{event}", ({{target}}) => {{
  const cell = target.closest("td");
  if (cell && target.matches("td:not(:has(*)), a, button")) {on_event};
}})</script>"""


def follow(bench, html, *instructions):
    bench.open(html)
    follower = Follower(bench.stepper, Untouchable(), Thesaurus(), bench.person)
    return [event for event in follower.follow(instructions, Values()) if isinstance(event, Step)]


def seen(bench):
    return bench.page.driver.execute_script("return window.seen")


@pytest.mark.parametrize(
    ("event", "count"), [("dblclick", "7"), ("click", "<a href=#>7</a>"), ("click", "<button>7</button>")]
)
def test_a_table_that_gives_no_sign_is_edited_replayed_and_exported(bench, run_export, event, count):
    steps = follow(bench, table(event, count) + pages.SAVE, "Change the Count for Nuts to 40", "Click Save")
    automation = automation_from_run("Count", bench.start, steps, Values())
    assert bench.replay(automation, strict=True).passed
    assert run_export(automation, {})[1] == ""
    assert bench.site.wait_for_reports(3) == ["Nuts40"] * 3


@pytest.mark.parametrize("kind", PLAIN_GRIDS)
def test_a_grid_of_plain_boxes_is_edited_replayed_and_exported(bench, run_export, kind):
    html = plain_grid(kind) + pages.SAVE
    steps = follow(bench, html, "Change the Count for Nuts to 40", "Click Save")
    automation = automation_from_run("Count", bench.start, steps, Values())
    assert run_export(automation, {})[1] == ""
    bench.serve(html.replace('["Bolts", 12, 40], ["Nuts", 12, 3]', '["Nuts", 12, 3], ["Bolts", 12, 40]'))
    assert bench.replay(automation, strict=True).passed
    assert bench.site.wait_for_reports(3) == [*["Bolts,12,40;Nuts,40,3"] * 2, "Nuts,40,3;Bolts,12,40"]
    [step] = follow(bench, html, "Change the Price for Bolts to 900")
    assert (step.success, '"500"' in step.message) == (False, True)


def test_a_cell_that_asks_in_a_prompt_is_edited_replayed_and_exported(bench, run_export):
    asks = "{ cell.innerText = prompt('How many?', cell.innerText); seen = cell.parentNode.textContent }"
    steps = follow(bench, table("dblclick", "7", asks) + pages.SAVE, "Change the Count for Nuts to 40", "Click Save")
    automation = automation_from_run("Count", bench.start, steps, Values())
    assert bench.replay(automation, strict=True).passed
    assert run_export(automation, {})[1] == ""
    assert bench.site.wait_for_reports(3) == ["Nuts40"] * 3


@pytest.mark.parametrize(
    ("on_click", "then", "successes"),
    [
        ("prompt('How many?')", [], [False]),
        ("alert('Locked')", [], [False]),
        ("{ prompt('How many?'); alert('Too many') }", ["Answer OK"], [True, False]),
        ("{ const n = prompt('How many?'); if (confirm('Sure?')) cell.innerText = n }", ["Answer OK"], [True, True]),
        (
            "{ edit(cell); cell.firstChild.onblur = () => setTimeout(() => { cell.innerText = 7; alert('No') }) }",
            ["Answer OK"],
            [True, False],
        ),
    ],
    ids=["ignored", "no prompt", "refused", "confirmed", "refused by its editor"],
)
def test_a_cell_is_read_back_once_its_dialogs_are_answered(bench, on_click, then, successes):
    steps = follow(bench, table("click", "7", on_click), "Change the Count for Nuts to 40", *then)
    bench.stepper.executor.dismiss_dialogs()
    assert [step.success for step in steps] == successes, steps[-1].message


@pytest.mark.parametrize(("stored", "works"), [("40", True), ("7", False)])
def test_a_cell_is_read_back_from_a_page_that_loads_anew(bench, stored, works):
    after = bench.site.page(table("click", stored))
    [step] = follow(
        bench, table("click", "7", f"{{ prompt(); location = '{after}' }}"), "Change the Count for Nuts to 40"
    )
    assert step.success == works, step.message


@pytest.mark.parametrize(
    ("on_drop", "outcome"),
    [
        ("finished.append(card)", Outcome.WORKED),
        ("finished.innerHTML = '<i>Fix gate</i>'", Outcome.WORKED),
        ("started.append(card)", Outcome.UNKNOWN),
        ("news.innerText = 'Not allowed'", Outcome.UNKNOWN),
        ("location.reload()", Outcome.UNKNOWN),
        ("location = '/moved'", Outcome.WORKED),
    ],
    ids=["moved", "copied", "elsewhere", "refused", "loaded as it was", "loaded with it moved"],
)
def test_a_drop_on_a_column_of_no_known_kind_is_done_only_if_the_card_is_there(bench, on_drop, outcome):
    bench.site.page(LOOSE_BOARD % "" + "<script>finished.append(card)</script>", "/moved")
    [step] = follow(bench, LOOSE_BOARD % on_drop, 'Drag "Fix gate" to Finished')
    assert step.outcome is outcome, step.message


def test_a_cell_that_a_click_changes_is_clicked_once(bench):
    [step] = follow(bench, table("click", "7", "seen = ++cell.innerText"), "Change the Count for Nuts to 40")
    assert (step.success, seen(bench)) == (False, 8)


def test_chips_beside_their_field_are_seen(bench):
    steps = follow(bench, TAGS, "Add Fuel to Topics", "Remove Rent from Topics")
    assert ([step.success for step in steps], seen(bench)) == ([True, True], ["Tax", "Fuel"])


def test_an_option_that_is_no_tag_cannot_be_removed(bench):
    always_listed = "<script>entry.onclick = () => list.innerHTML = '<li role=option>Fuel'</script>"
    [step] = follow(bench, pages.tag_picker() + always_listed, "Remove Fuel from Topics")
    assert (step.success, step.message) == (False, 'Topics has no choice "Fuel" to take out.')


@pytest.mark.parametrize("board", BOARDS)
def test_a_card_has_to_arrive_in_the_named_column(bench, board):
    steps = follow(bench, BOARDS[board] + DROPPING, 'Drag "Fix gate" to Finished', 'Drag "Paint hall" to Finished')
    assert ([step.success for step in steps], seen(bench)) == ([True, False], "finished")


def test_an_editor_is_closed_by_its_own_button(bench):
    editor = """<input size=3><button onclick='seen = parentNode.innerText = previousSibling.value'>Save</button>"""
    [step] = follow(bench, table("dblclick", "7", f"cell.innerHTML = `{editor}`"), "Change the Count for Nuts to 40")
    assert (step.success, seen(bench)) == (True, "40")


def test_expanding_an_open_branch_of_plain_lists_leaves_it_open(bench):
    branch = "<li><span onclick='nextSibling.hidden ^= 1'>{}</span><ul hidden><li>Archive</ul>"
    html = f"<ul>{branch.format('Sales')}{branch.format('Legal')}</ul>"
    steps = follow(bench, html, "Expand Sales", "Expand Sales", "Expand Legal", "Collapse Legal")
    hidden = bench.page.driver.execute_script("return [...document.querySelectorAll('li ul')].map((ul) => ul.hidden)")
    assert ([step.success for step in steps], hidden) == ([True] * 4, [False, True])
