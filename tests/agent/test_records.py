"""Plans on an application, from its home page, judged by its data."""

import pytest

from webhand.agent.procedures.conditions import cells_meant
from webhand.core.interaction import Unattended
from webhand.core.steps import Step
from webhand.runtime.user_data import erase_history
from webhand.storage.site_maps import SiteMap, change_map, load_map, site_maps_file


@pytest.mark.parametrize(
    ("plan", "changed"),
    [
        ('find("loose tile")\nchange(owner="tom", cost="45")', {0: {"owner": "Tom Reed", "cost": "45"}}),
        ('find("hall clock", "quote")\nchange(owner="mary fox")', {3: {"owner": "Mary Fox"}}),
        ('find("flag pole")\ndo("close")', {5: {"state": "Closed"}}),
        ('find("flag pole")\ncomment("Rope is frayed")', {5: {"comments": ["Rope is frayed"]}}),
        ('find("flag pole")\nappend("Two needed.")', {5: {"details": "The key is {key}.\nTwo needed."}}),
        (
            'find("loose tile")\nreplace("room 4", "room 9")',
            {0: {"details": "In room 9, by the door. Ask at room 41."}},
        ),
        (
            'find("flag pole")\nread("details")\nfind("loose tile grout")\ncomment("{answer}")',
            {1: {"comments": ["The key is {key}."]}},
        ),
        (
            'each("job", owner="tom"):\n  comment("Checked")',
            {1: {"comments": ["Checked"]}, 4: {"comments": ["Checked"]}},
        ),
        ('find("loose tile")\nwhen(cost>"100"):\n  do("close")', {}),
        ('find("loose tile")\nwhen(state="closed"):\n  comment("Done")', {}),
        ('find("flag pole")\nreplace("key is", "lock is")', {5: {"details": "The lock is {key}."}}),
    ],
)
def test_only_what_was_asked_changes(carry_out, desk, plan, changed):
    assert (carry_out(desk.address, plan).status, desk.changed()) == ("done", changed)


def test_a_record_is_created_and_its_form_is_remembered(carry_out, desk):
    plan = 'create("job", title="Cracked pane", type="quote", owner="rosemary")'
    assert carry_out(desk.address, plan).status == "done"
    assert desk.changed()[6].items() >= {"title": "Cracked pane", "type": "Quote", "owner": "Rosemary Fox"}.items()
    assert load_map(desk.address).places == {"add a new job": desk.site.url("/jobs/new")}
    erase_history()
    assert not site_maps_file().exists()


@pytest.mark.parametrize(
    ("plan", "status"),
    [
        ('find("boiler")\ndo("close")', "impossible"),
        ('find("gate spring")\ndo("close")', "impossible"),
        ('find("hall clock")\ndo("close")', "failed"),
        ('find("flag pole")\nchange(cost="1", colour="red")', "impossible"),
        ('find("flag pole")\nchange(cost="1", owner="Gustav")', "impossible"),
        ('find("flag pole")\nchange(owner="fox")', "failed"),
        ('find("flag pole")\nread("details")\nstep("{answer}")', "failed"),
        ('find("flag pole")\nreplace("lock", "door")', "impossible"),
    ],
)
def test_a_missing_or_doubtful_record_field_or_option_changes_nothing(carry_out, desk, plan, status):
    result = carry_out(desk.address, plan)
    assert (result.status, result.changes, desk.changed()) == (status, (), {})
    assert (result.answer or "").startswith("N/A") is (status == "impossible")


@pytest.mark.parametrize(
    ("plan", "answer", "source"),
    [
        ('count("repair")', "4", "4 of 6"),
        ('names("job", owner="mary fox")', "Loose tile; Flag pole", "2 of 6"),
        ('total("job", "cost", type="quote")', "334", "Hall clock; Flag pole"),
        ('most("job", "cost", cost<"200")', "Flag pole, 120", "Flag pole"),
        ('find("flag pole")\nread("owner")', "Mary Fox", "flag pole · Owner: Mary Fox"),
    ],
)
def test_an_answer_comes_with_what_it_rests_on(carry_out, desk, plan, answer, source):
    result = carry_out(desk.address, plan, intent="look")
    assert (result.status, result.answer, result.changes) == ("done", answer, ())
    assert source in result.source.passage


def test_a_change_with_no_record_does_not_end_up_in_the_form_for_a_new_one(carry_out, desk):
    result = carry_out(desk.site.url("/jobs"), 'change(cost="99")', tips=lambda _: ["cost is under New job"])
    assert ("Click New job" in [step.instruction for step in result.steps], desk.changed()) == (True, {})


def test_a_stale_place_in_the_map_is_mended(carry_out, desk):
    change_map(desk.address, lambda _: SiteMap(places={"the list of jobs": desk.site.url("/help")}))
    assert carry_out(desk.address, 'count("job")', intent="look").answer == "6"
    assert load_map(desk.address).places == {"the list of jobs": desk.site.url("/jobs")}


def test_a_map_from_a_newer_version_is_left_alone(carry_out, desk):
    site_maps_file().write_text(newer := '{"version": 99, "sites": {}}')
    assert carry_out(desk.address, 'count("job")', intent="look").answer == "6"
    assert site_maps_file().read_text() == newer


@pytest.mark.parametrize("agrees", [True, False])
def test_the_old_and_new_values_are_shown_before_anything_is_entered(carry_out, desk, agrees):
    class Asked(Unattended):
        def approve(self, question):
            questions.append(question)
            return agrees

    questions = []
    result = carry_out(desk.address, 'find("flag pole")\nchange(cost="99")', person=Asked())
    assert questions == ["Make this change to “Quote 5: Flag pole”?\nCost: “120” → “99”"]
    assert (result.status, desk.changed()) == (("done", {5: {"cost": "99"}}) if agrees else ("needs_approval", {}))


def test_a_request_that_only_looks_cannot_write_whatever_its_plan(carry_out, desk):
    result = carry_out(desk.address, 'create("job", title="Cracked pane")', intent="look")
    assert (result.status, desk.changed()) == ("failed", {})


@pytest.mark.parametrize("call", ['change(cost="99")', 'comment("99")'])
def test_a_call_that_a_correction_restarts_is_sent_once(carry_out, desk, call):
    def watch(event):
        if isinstance(event, Step) and "99" in event.instruction and not heard:
            heard.append(said.append("yes, that one"))

    said, heard = [], []
    result = carry_out(
        desk.address, f'find("flag pole")\n{call}', watch=watch, corrections=lambda: [said.pop()] if said else []
    )
    assert (result.status, [*desk.changed()[5].values()]) in (("done", ["99"]), ("done", [["99"]]))


def test_each_change_under_a_condition_is_asked_about(carry_out, desk):
    class Once(Unattended):
        def approve(self, question):
            return "Cost" in question

    plan = 'find("flag pole")\nwhen(cost>"100"):\n  change(cost="99")\n  do("close")'
    assert (carry_out(desk.address, plan, person=Once()).status, desk.changed()) == (
        "needs_approval",
        {5: {"cost": "99"}},
    )


def test_a_value_inside_another_state_is_not_that_state():
    assert cells_meant("paid", ["Not paid", "Partly paid", "late, paid"]) == {"late, paid"}
    assert cells_meant("A+", ["A+", "A-"]) == {"A+"}
