"""What only the real models can decide."""

from functools import partial

import pytest

from support.pursuing import SENDS, Planning
from webhand.agent.control_planner import ControlPlanner, gives_steps
from webhand.agent.matcher import Matcher
from webhand.agent.memo import Memo
from webhand.agent.planner import Planner
from webhand.agent.view import View
from webhand.core.prompts import load_prompt
from webhand.core.steps import Reasoning

pytestmark = pytest.mark.model


@pytest.fixture
def ask(pursue, model, embedder):
    return partial(pursue, model=model, embedder=embedder)


def test_a_form_is_filled_in_from_a_sentence(ask, site):
    fields = "".join(f"<label>{name} <input name={name}></label>" for name in ("Name", "Destination"))
    result = ask(f"<form {SENDS}>{fields}<button>Book</button></form>", "Book a taxi for Maria Rossi to Glasgow")
    assert result.status == "done"
    assert site.wait_for_reports() == [{"Name": "Maria Rossi", "Destination": "Glasgow"}]
    assert result.steps[0].reasoning.prompt_tokens > 0


def test_a_record_is_found_and_changed(ask, desk):
    result = ask(desk.address, "close the flag pole job")
    assert (result.status, desk.changed()) == ("done", {5: {"state": "Closed"}})


def test_an_answer_is_copied_from_another_page(ask, site):
    site.page("<h1>Visiting</h1><p>Dogs are welcome. Parking costs £3 a day. The café shuts at dusk.</p>", "/visit")
    result = ask("<h1>Walled garden</h1><a href=/visit>Visiting and parking</a>", "How much is parking?")
    assert "£3" in result.answer
    assert (result.source.address, result.source.passage) == (site.url("/visit"), "Parking costs £3 a day.")


def test_a_text_is_composed(pursue, desk, model, embedder):
    plan = 'find("flag pole")\nchange(cost="99")\ncompose("say sorry that the rope is late")\ncomment("{text}")'
    result = pursue(desk.address, "flag pole 99", model=model, planner=Planning(plan), embedder=embedder)
    assert (result.status, desk.changed()[5]["cost"]) == ("done", "99")
    assert "rope" in desk.changed()[5]["comments"][0]


@pytest.mark.parametrize(("field", "changed"), [("price", {5: {"cost": "99"}}), ("weight", {})])
def test_a_field_is_known_by_another_word_but_not_by_a_near_miss(pursue, desk, larger_model, embedder, field, changed):
    planner = Planning(f'find("flag pole")\nchange({field}="99")')
    result = pursue(desk.address, "flag pole 99", model=larger_model, planner=planner, embedder=embedder)
    assert (result.status, desk.changed()) == ("done" if changed else "impossible", changed)


@pytest.mark.parametrize(
    ("question", "answer"),
    [("who are the members of the choir", "Ann Lee; Bo Ray"), ("how many members has the choir got", "2")],
)
def test_a_count_on_a_tab_answers_how_many_but_not_who(pursue, site, model, embedder, question, answer):
    site.page("<table><tr><th>Name<th>Voice<tr><td>Ann Lee<td>Alto<tr><td>Bo Ray<td>Bass</table>", "/members")
    planner = Planning('find("choir")\nread("members")', intent="look")
    html = "<h1>Choir</h1><a href=/members>Members (2)</a>"
    assert pursue(html, question, model=model, planner=planner, embedder=embedder).answer == answer


def test_a_request_about_all_records_is_told_from_one_about_a_named_record(larger_model):
    def shape(request):
        return larger_model.choose(load_prompt("shape"), request, ("named", "all", "lookup")).best

    assert [shape("cancel all the bookings that are unpaid"), shape("move the dentist visit to Friday")] == [1, 0]


@pytest.mark.parametrize(
    ("request_", "relation"), [("close all the open jobs", "="), ("close the jobs that are not open", "!=")]
)
def test_a_state_is_negated_only_by_the_words_beside_it(larger_model, embedder, request_, relation):
    scripted = Planning('each("job", status="open"):\n  do("close")')
    scripted.choose = larger_model.choose
    [each] = Planner(scripted, scripted, embedder, request_).plan("", (), Reasoning())
    assert each.terms[0].relation == relation


@pytest.mark.parametrize(("said", "is_steps"), [("Select Large and click Save", True), ("save Ana a seat", False)])
def test_steps_are_told_from_an_outcome(show, page, larger_model, said, is_steps):
    show("<button>Save</button>")
    assert gives_steps(larger_model, said, View(page, page.observe()), Reasoning()) == is_steps


def test_a_kind_is_known_by_another_word_but_not_by_a_neighbour(larger_model, embedder):
    matcher = Matcher(larger_model, embedder, Memo())
    assert [matcher.is_same("ticket", page, "kind") for page in ("Issues", "Customers")] == [True, False]


@pytest.mark.parametrize("names", [("van", "trailer"), ("trailer", "van")])
def test_the_record_to_change_is_told_from_the_one_to_read(larger_model, embedder, names):
    scripted = Planning('find("{}")\nread("driver")\nfind("{}")\nchange(driver="{{answer}}")'.format(*names))
    scripted.choose = larger_model.choose
    plan = Planner(scripted, scripted, embedder, "copy the van's driver onto the trailer").plan("", (), Reasoning())
    assert [call.arguments[0] for call in plan if call.name == "find"] == ["van", "trailer"]


def test_a_shortened_name_is_told_from_a_namesake(larger_model, embedder):
    matcher = Matcher(larger_model, embedder, Memo())
    pairs = [("printer jam", "Printer jam upstairs"), ("desk lamp", "Desk lamp bulbs")]
    assert [matcher.is_same(*pair, "short") for pair in pairs] == [True, False]


def test_deleting_a_part_is_told_from_deleting_the_record(larger_model, embedder):
    matcher = Matcher(larger_model, embedder, Memo())
    assert [matcher.deletes_the_whole(label, "client") for label in ("Delete customer", "Delete logo")] == [True, False]


@pytest.mark.parametrize(
    ("said", "words", "names"),
    [
        ("type the invoice total from above and press OK", "invoice total", ["read", "type"]),
        ("put North wing into the code box", "North wing", ["type"]),
    ],
)
def test_a_described_value_is_told_from_a_given_one(show, page, larger_model, said, words, names):
    scripted = Planning(f'type("Code", "{words}")')
    scripted.choose = larger_model.choose
    planner = ControlPlanner(scripted, said)
    show("<input aria-label=Code>")
    plan = planner.plan(View(page, page.observe()), [], Reasoning())
    assert [call.name for call in plan] == names
