"""The language of plans, and what the Planner lets through."""

import pytest

from support.pursuing import Planning
from support.stand_in import StandIn
from webhand.agent.examples import nearest_examples
from webhand.agent.plan import Call, Term, parse
from webhand.agent.plan_grammar import in_own_words
from webhand.agent.plan_repairs import left_out, repaired
from webhand.agent.planner import Planner
from webhand.core.errors import StepError
from webhand.core.prompts import load_prompt
from webhand.core.steps import Reasoning
from webhand.storage.site_maps import Example

SHAPES = ("look", "change")


def planned(request, *plans, intent="change"):
    return Planner(model := Planning(*plans, intent=intent), model, StandIn(), request)


def test_a_plan_is_parsed_into_data():
    [each, read] = parse('each("loan", due_date<="today"):\n  change(note="a, b=(c)")\nread("owner")')
    assert each.terms == (Term("due date", "<=", "today"),)
    assert each.body == (Call("change", terms=(Term("note", "=", "a, b=(c)"),)),)
    assert (read.words(), parse(each.source())) == ("Read: owner", [each])


@pytest.mark.parametrize(
    "source",
    ["", "import os", 'exec("1")', "find(open('x'))", "find()", 'change(cost>"3")', 'each("job"):', 'do("a", "b")'],
)
def test_anything_else_is_refused(source):
    with pytest.raises(ValueError):  # noqa: PT011
        parse(source)


@pytest.mark.parametrize(("text", "plan"), [each for shape in SHAPES for each in load_prompt(f"plan.{shape}").examples])
def test_the_prompts_examples_obey_its_rules(text, plan):
    assert planned(text.rpartition("\n")[2], plan).plan("", (), Reasoning()) == parse(plan)


def test_values_are_the_requests_own_words():
    [call] = planned("call it blue Mug", 'change(name="Blue mug")').plan("", (), Reasoning())
    assert call.terms[0].value == "blue Mug"
    with pytest.raises(StepError, match="no plan"):
        planned("call it blue mug", 'change(name="red mug")').plan("", (), Reasoning())


def test_a_page_has_no_say_in_whether_anything_may_change():
    planner = Planner(model := Planning('do("subscribe")', intent="look"), model, StandIn(), "when do you open?")
    with pytest.raises(StepError, match="no plan"):
        planner.plan("Buttons: Subscribe now", (), Reasoning())
    assert model.shown[0] == "when do you open?"


@pytest.mark.parametrize(
    ("second", "is_taken"),
    [
        ('show("jobs")\nfind("clock")\nchange(cost="5")', True),
        ('find("pole")\nchange(cost="5")', False),
        ('find("clock")\nchange(cost="5", name="pole")', False),
        ('find("clock")\nchange(cost="5")\ndo("delete")', False),
    ],
)
def test_a_second_plan_cannot_change_more_than_the_first(second, is_taken):
    planner = planned("the clock, not the pole, costs 5", 'find("clock")\nchange(price="5")', second)
    first = planner.plan("", (), Reasoning())
    assert bool(planner.replan("", first, first[-1], "It failed.", Reasoning())) is is_taken


def test_only_a_like_plan_of_the_site_is_shown_as_an_example():
    examples = [
        Example(request="zebra crossing", plan='show("z")'),
        Example(request="count the jobs", plan='count("job")'),
    ]
    assert nearest_examples("count the jobs now", "", examples, StandIn()) == [("count the jobs", 'count("job")')]
    *general, own = nearest_examples("count the jobs now", "look", examples, StandIn())
    assert (len(general), own) == (2, ("count the jobs", 'count("job")'))


@pytest.mark.parametrize("written", ['find("lease", "L-31")', 'find("lease L-31")'])
def test_a_name_is_told_from_its_kind(written):
    assert planned("end lease L-31", written).plan("", (), Reasoning()) == parse('find("L-31", "lease")')


@pytest.mark.parametrize(
    ("request_", "source", "unused"),
    [
        ("van 7 shows 31250, now at Leeds", 'find("7")\nchange(depot="Leeds")', ["31250"]),
        ('call it "Slow Sunday" from the 2nd', 'change(start="2nd")', ["Slow Sunday"]),
        ("mop is £4.50 now", 'find("mop")\nchange(price="4.50")', []),
    ],
)
def test_a_figure_or_a_quotation_that_the_plan_drops_is_noticed(request_, source, unused):
    assert left_out(parse(source), request_) == unused


def test_a_change_after_several_records_of_one_kind_is_for_each():
    calls = repaired(parse('find("mop", "order")\nfind("pail", "order")\ndo("close")'), "close mop and pail")
    assert [call.arguments[0] for call in calls] == ["mop", "close", "pail", "close"]


@pytest.mark.parametrize("variant", ["look", "change"])
def test_every_example_is_a_plan_in_its_requests_own_words(variant):
    for request, source in load_prompt(f"plan-examples.{variant}").examples:
        assert [in_own_words(call, request) for call in parse(source)]


@pytest.mark.parametrize(
    ("request_", "first", "shape", "second"),
    [
        (
            "Ravi is away, give his loans to Mia",
            'find("Ravi")\nchange(owner="Mia")',
            "all",
            'each("loan", owner="Ravi"):\n  change(owner="Mia")',
        ),
        (
            "add the mop's code to the list",
            'find("mop")\nread("code")\nappend("{answer}")',
            "named",
            'find("mop")\nread("code")\nfind("list")\nappend("{answer}")',
        ),
    ],
)
def test_a_plan_of_the_wrong_shape_is_written_again_or_refused(request_, first, shape, second):
    def plan(*plans):
        return Planner(model := Planning(*plans, shape=shape), model, StandIn(), request_).plan("", (), Reasoning())

    assert plan(first, second) == parse(second)
    with pytest.raises(StepError, match="no plan"):
        plan(first)


@pytest.mark.parametrize(
    ("second", "is_taken"),
    [('each("bill", customer="Elm"):\n  do("pay")', True), ('each("bill"):\n  do("pay")', False)],
)
def test_a_plan_without_examples_has_to_keep_the_firsts_words(second, is_taken):
    planner = planned("pay the Elm bills", 'find("Elm")\ndo("pay")', second)
    assert bool(planner.plan_afresh("", planner.plan("", (), Reasoning()), Reasoning())) is is_taken


@pytest.mark.parametrize(
    ("request_", "written", "meant"),
    [
        ("how tall is the Oak shelf", 'read("Oak shelf")\nread("height")', 'find("Oak shelf")\nread("height")'),
        ("the phone and the email", 'read("phone")\nread("email")', 'read("phone")\nread("email")'),
        ("the dearest lamp", 'find("lamp")\nmost("price", "lamp")', 'most("lamp", "price")'),
    ],
)
def test_a_record_or_a_kind_in_the_wrong_call_is_moved(request_, written, meant):
    assert repaired(parse(written), request_) == parse(meant)


def test_a_plan_without_examples_cannot_turn_a_look_up_into_a_text():
    first = 'find("mop")\nread("code")\nfind("list")\nappend("{answer}")'
    planner = planned("put the code of the mop on the list", first, 'find("list")\nappend("code of the mop")')
    assert planner.plan_afresh("", planner.plan("", (), Reasoning()), Reasoning()) == []
