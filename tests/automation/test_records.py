"""A step acts on the record that was named or searched for, both when it is taught and when it is replayed."""

import json
from dataclasses import fields

import pytest

from support.automations import Absent, Thesaurus
from support.following import Untouchable
from webhand.automation.files import from_json, to_json
from webhand.automation.from_run import automation_from_run
from webhand.cli.row_options import RowOptions
from webhand.core.actions import Choose, Click, Type
from webhand.core.errors import SetupError
from webhand.core.interaction import Unattended
from webhand.core.outcomes import Outcome
from webhand.core.steps import Step
from webhand.core.values import Values, Variable
from webhand.executor import Executor
from webhand.instructions import target_finder
from webhand.instructions.follower import Follower
from webhand.ui.controllers.library_model import Saved
from webhand.ui.controllers.row_setup import Draft

PEOPLE = ["Zed Young", "Joann Lee", "Ann Lee", "Ann Lee-Smith", "Rosemary Fox", "Mary Bell", "Mary Bell"]
LAYOUTS = {
    "table": ("table", "<tr><td>C-${70 + at}<td>${name}<td><a href=# ${act}>Edit</a>"),
    "split names": ("table", "<tr><td>${name.replace(' ', '<td>')}<td><button ${act}>Edit</button>"),
    "inline": ("ul", "<li><b>${name}</b> <i>Sales</i> <button ${act}>Edit</button>"),
    "cards": ("div", "<div><h3>${name}</h3><p>Sales</p><button ${act}>Edit</button></div>"),
    "links": ("ul", "<li><a href=#${at} ${act}>${name}</a>"),
}


def directory(layout, people=PEOPLE, *, listed=False):
    holder, row = LAYOUTS[layout]
    return f"""<main><h1>Contacts</h1><form onsubmit='draw(); return false'><label>Nom <input id=q></label>
    <button>Go</button></form><{holder} id=hits></{holder}></main><script>
    const draw = () => hits.innerHTML = {json.dumps(people)}.map((name, at, _, act =
      `onclick="window.seen = '${{name}}'; document.body.append('Opened'); return false"`) =>
      name.toLowerCase().includes(q.value.toLowerCase()) ? `{row}` : '').join('');
    {"draw()" * listed}</script>"""


class Picker(Unattended):
    def __init__(self, index):
        super().__init__(approves=True)
        self.index, self.offered = index, []

    def pick(self, question, choices):
        self.offered.append(list(choices))
        return self.index


@pytest.fixture(autouse=True)
def impatient_and_without_a_model(monkeypatch):
    monkeypatch.setattr("webhand.grounding.grounder.close_calls", lambda ranking: [])
    monkeypatch.setattr(target_finder, "PATIENCE", 0)


def seen(bench):
    return bench.page.driver.execute_script("return window.seen")


def follow(bench, html, *instructions, **variables):
    bench.open(html)
    follower, values = Follower(bench.stepper, Untouchable(), Thesaurus(), bench.person), Values(variables)
    return [event for event in follower.follow(instructions, values) if isinstance(event, Step)], values


def teach(bench, html, *instructions, **variables):
    steps, values = follow(bench, html, *instructions, **variables)
    assert steps[-1].success, steps[-1].message
    return from_json(to_json(automation_from_run("Test", bench.start, steps, values)), "the test")


def outcome_for(bench, automation, name, **options):
    return bench.replay(automation, {"name": name}, **options).steps[-1].outcome, seen(bench)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_replayed_search_leads_only_to_the_record_of_that_whole_name(bench, layout):
    last = "Click Zed Young" if layout == "links" else "Click Edit"
    edit = teach(bench, directory(layout), "Type {name} into Nom", "Click Go", last, name="Zed Young")
    assert outcome_for(bench, edit, "ann lee", strict=True)[1] == "Ann Lee"
    assert outcome_for(bench, edit, "Rosemary Fox")[1] == "Rosemary Fox"
    assert outcome_for(bench, edit, "Mary Fox") == (Outcome.TARGET_MISSING, None)
    assert outcome_for(bench, edit, "Mary Bell") == (Outcome.AMBIGUOUS, None)


@pytest.mark.parametrize("layout", ["table", "cards"])
def test_an_instruction_after_a_search_is_held_to_the_same_rule(bench, layout):
    follow(bench, directory(layout), "Type Ann Lee into Nom", "Click Go", "Click Edit")
    assert seen(bench) == "Ann Lee"
    steps, _ = follow(bench, directory(layout), "Type Mary Fox into Nom", "Click Go", "Click Edit")
    assert (steps[-1].outcome, seen(bench)) == (Outcome.TARGET_MISSING, None)
    assert "Mary Fox" in steps[-1].message


def test_a_keyword_may_be_one_word_of_its_only_result(bench):
    follow(bench, directory("table", ["Steel kettle", "Toaster"]), "Type kettle into Nom", "Click Go", "Click Edit")
    assert seen(bench) == "Steel kettle"


@pytest.mark.parametrize("layout", ["table", "cards"])
def test_a_recorded_row_follows_the_variable_that_its_search_became(bench, layout):
    bench.open(directory(layout, PEOPLE[:1], listed=True))
    search = Type(target=bench.at("#q"), value=Variable(variable="name"), submit=True)
    edit = bench.automation(search, Click(target=bench.at("#hits [onclick]")), name="Zed Young")
    bench.serve(directory(layout))
    assert outcome_for(bench, edit, "Ann Lee")[1] == "Ann Lee"
    assert outcome_for(bench, edit, "Mary Fox") == (Outcome.TARGET_MISSING, None)


def test_a_row_can_be_named_by_a_variable_and_its_control_still_heals(bench):
    edit = teach(bench, directory("table", listed=True), "Click Edit for {name}", name="Zed Young")
    assert edit.steps[0].action.words() == "Click Edit for {name}"
    bench.serve(directory("table", listed=True).replace(">Edit<", ">Change<"))
    assert outcome_for(bench, edit, "Ann Lee", embedder=Thesaurus({"Edit", "Change"}))[1] == "Ann Lee"
    assert outcome_for(bench, edit, "Ann", embedder=Thesaurus({"Edit", "Change"})) == (Outcome.TARGET_MISSING, None)


def test_a_search_that_names_no_record_does_not_replace_the_name_that_was_said(bench):
    rows = "<form><input aria-label=Team><button>Go</button></form><table>{}</table>"
    row = "<tr><td>{0}<td>Sales<td><button onclick='seen = `{0}`; this.after(1)'>Edit</button>"
    steps = ("Type {name} into Team", "Click Edit for Ann Lee")
    edit = teach(bench, rows.format(row.format("Ann Lee") + row.format("Bo Ray")), *steps, name="Sales")
    assert outcome_for(bench, edit, "Sales")[1] == "Ann Lee"
    bench.serve(rows.format(row.format("Bo Ray")))
    assert outcome_for(bench, edit, "Sales") == (Outcome.TARGET_MISSING, None)


def test_the_last_card_left_is_held_to_its_name(bench):
    edit = teach(bench, directory("cards", ["12 High Street"], listed=True), "Click Edit for 12 High Street")
    steps, _ = follow(bench, directory("cards", ["14 High Street"], listed=True), "Click Edit for 12 High Street")
    assert (steps[-1].outcome, seen(bench)) == (Outcome.TARGET_MISSING, None)
    assert (bench.replay(edit).passed, seen(bench)) == (False, None)


def test_the_person_is_asked_about_namesakes(bench):
    edit = teach(bench, directory("table", listed=True), "Click Edit for {name}", name="Zed Young")
    bench.person = Picker(1)
    assert outcome_for(bench, edit, "Mary Bell")[1] == "Mary Bell"
    assert bench.person.offered == [["C-75 · Mary Bell", "C-76 · Mary Bell"]]


NEIGHBOURS = {
    "Oslo": ["Oslo West", "Rome"],
    "Ann Lee": ["Mary Ann Lee", "Ann Lee-Smith", "Ann Lee, Jr.", "Bo Ray", "Cy Orr"],
    "12 High Street": ["14 High Street"],
    "5 kg": ["2.5 kg", "25 kg"],
    "Maria Lopez": ["Mario Lopez", "Bo Ray"],
    "ann lee": ["Mary Ann Lee", "Bo Ray"],
}


@pytest.mark.parametrize("name", NEIGHBOURS)
def test_an_instruction_names_a_row_by_its_whole_name(bench, name):
    follow(bench, directory("table", [*NEIGHBOURS[name], name], listed=True), f"Click Edit for {name}")
    assert seen(bench) == name
    steps, _ = follow(bench, directory("table", NEIGHBOURS[name], listed=True), f"Click Edit for {name}")
    assert (steps[-1].outcome, seen(bench)) == (Outcome.TARGET_MISSING, None)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_row_that_is_gone_is_not_healed_to_its_neighbour(bench, layout):
    people = ["12 High Street", "14 High Street", "12 High Street West"]
    bench.open(directory(layout, people, listed=True))
    edit = bench.automation(Click(target=bench.at("#hits [onclick]")))
    bench.serve(directory(layout, people[1:], listed=True))
    assert bench.replay(edit, embedder=Thesaurus(set(people)), patience=0).steps[-1].outcome is Outcome.TARGET_MISSING
    assert seen(bench) is None


def test_a_name_in_a_later_column_is_another_record(bench):
    rows = "<table><tr><td>{}<td>{}<td><button onclick='seen = 1'>Edit</button></table>"
    bench.open(rows.format("Ann Lee", "Cy Orr"))
    edit = bench.automation(Click(target=bench.at("button")))
    bench.serve(rows.format("Bo Ray", "Ann Lee"))
    assert not bench.replay(edit, patience=0).passed


def test_a_value_is_mapped_to_an_option_once(bench):
    bench.open("<label>Land <select onchange='seen = value'><option>Peru<option>United Kingdom</select></label>")
    choose = bench.automation(Choose(target=bench.at("select"), value=Variable(variable="name")), name="Peru")
    bench.stepper.executor = Executor(bench.page, person := Picker(0))
    mapped = from_json(to_json(bench.replay(choose, {"name": "Kingdom"}).repaired), "the test")
    assert (seen(bench), len(person.offered)) == ("United Kingdom", 1)
    bench.stepper.executor = Executor(bench.page, Unattended())
    again = bench.replay(mapped, {"name": "kingdom"}, embedder=Absent(), strict=True)
    assert (again.passed, again.repaired, seen(bench)) == (True, None, "United Kingdom")
    assert outcome_for(bench, mapped, "United") == (Outcome.TARGET_MISSING, None)


def draft_for(automation, folder, lines):
    (sheet := folder / "people.csv").write_text(lines)
    return Draft(Saved(folder / "edit.json", automation), sheet)


@pytest.mark.parametrize("layout", ["table", "split names", "inline", "links"])
def test_a_record_picked_from_a_list_follows_the_column_that_names_it(bench, tmp_path, layout):
    bench.open(directory(layout, listed=True))
    recorded = bench.automation(Click(target=bench.at("#hits [onclick*=Zed]")))
    draft = draft_for(recorded, tmp_path, "Team,Who\nSales,Zed Young\nSales,Ann Lee\nSales,Ann\n")
    assert draft.layout.columns == {"who": "Who"}
    shown_on, other, absent = draft.plan.rows
    assert draft.plan.recorded == shown_on.number
    assert bench.replay(draft.automation, other.values).passed
    assert seen(bench) == "Ann Lee"
    assert not bench.replay(draft.automation, absent.values).passed
    assert seen(bench) is None

    draft.use_column(draft.needs[0], "")
    assert draft.automation == recorded


def test_a_record_that_was_searched_for_or_matches_by_chance_takes_no_column(bench, tmp_path):
    bench.open(directory("table", listed=True))
    edit = Click(target=bench.at("#hits [onclick*=Zed]"))
    search = Type(target=bench.at("#q"), value="Zed Young")
    draft = draft_for(bench.automation(search, edit), tmp_path, "Who,Number\nZed Young,C-70\nAnn Lee,C-72\n")
    assert draft.layout.columns == {"nom": "Who"}
    assert draft_for(bench.automation(edit), tmp_path, "Item,Quantity\nPens,5\nClips,70\n").needs == []


def test_the_command_line_refuses_a_sheet_whose_rows_would_all_go_to_the_recorded_record(bench, tmp_path):
    bench.open(directory("table", listed=True) + "<label>Team <input id=team></label>")
    steps = (
        Click(target=bench.at("#hits [onclick*=Zed]")),
        Type(target=bench.at("#team"), value=Variable(variable="team")),
    )
    options = RowOptions(**{each.name: False if each.type is bool else None for each in fields(RowOptions)})
    (sheet := tmp_path / "people.csv").write_text("Team,Who\nSales,Zed Young\nStores,Ann Lee\n")
    with pytest.raises(SetupError, match='Every row would go to "Zed Young"'):
        options.plan(bench.automation(*steps), sheet, {})
