"""A sentence, saved as an automation and run again."""

import re

import pytest

from support.loans import Loans
from support.pursuing import SENDS, Indifferent, Planning
from webhand.agent.plan import parse
from webhand.agent.variables import with_variables
from webhand.automation.approval import risks_of
from webhand.automation.calls import has_for_each
from webhand.automation.files import from_json, to_json
from webhand.automation.format import Act, Automation, PlanStep, RunAutomation
from webhand.automation.from_run import automation_from_runs
from webhand.automation.library import Library
from webhand.automation.rows.batch import Batch
from webhand.automation.rows.cell_values import Choices
from webhand.automation.rows.plan import make_plan
from webhand.automation.rows.progress import open_ledger
from webhand.automation.variables import values_for
from webhand.core.errors import SetupError
from webhand.core.interaction import StopSignal, Unattended
from webhand.core.models import Scores
from webhand.core.steps import Exchange
from webhand.core.values import Values
from webhand.runtime.models import Models
from webhand.runtime.requests import ObjectiveRequest, ReplayRequest
from webhand.runtime.row_worker import RowWorker
from webhand.runtime.session import Overrides, open_session
from webhand.sheets.reader import read_sheet

REPRICE = 'find("flag pole", "job")\nchange(price="99")'


class KnowsPrices(Planning):
    def choose(self, prompt, text, options):
        if "price" not in text or not {"Cost", "same"} & set(options) or "Cost" not in text:
            return super().choose(prompt, text, options)
        return Scores(tuple(10.0 * (option in ("Cost", "same")) for option in options), Exchange(text, "", 0, 0.0))


class Absent(Indifferent):
    def choose(self, prompt, text, options):
        pytest.fail(f"The model was asked: {text}")

    def generate(self, prompt, text, **_):
        pytest.fail(f"The model was asked: {text}")


class Quiet:
    def perform(self, session, row, request):
        return session.run(request)

    def ended(self, row, result):
        pass


@pytest.fixture
def session_with(page, stand_in):
    def make(model, person=None):
        person = person or Unattended(approves=True)
        return open_session(page.driver, Models(StopSignal()), person, Overrides(model, stand_in))

    return make


@pytest.fixture
def save(session_with):
    def run(address, request, plan, intent="change", **variables):
        values = Values(variables)
        result = session_with(KnowsPrices(plan, intent=intent)).run(ObjectiveRequest(request, values, address))
        assert result.status == "done", result.steps[-1].message
        return from_json(to_json(automation_from_runs("Job", address, [result], values)), "the test")

    return run


@pytest.fixture
def replay(session_with):
    def run(automation, options=None, **variables):
        values = values_for(automation, variables, lambda _: None)
        request = ReplayRequest(automation, values, screenshots=False, **options or {})
        return session_with(Absent(), Unattended()).run(request)

    return run


@pytest.fixture
def run_rows(session_with, tmp_path):
    def run(automation, text, **choices):
        (sheet := tmp_path / "jobs.csv").write_text(text)
        plan = make_plan(automation, read_sheet(sheet), Choices(**choices))
        with open_ledger(plan, tmp_path / "job.json", tmp_path / "results.csv") as ledger:
            batch = Batch(ledger, Unattended())
            RowWorker(session_with(Absent(), batch), batch, Quiet()).lead()
        return read_sheet(tmp_path / "results.csv")

    return run


def test_names_and_values_become_variables_and_a_replay_asks_no_model(save, replay, desk):
    automation = save(desk.address, "the Flag pole job has a price of 99 now", REPRICE)
    assert (automation.steps[0].request, automation.variables) == (
        "the {job} job has a price of {price} now",
        {"job": "Flag pole", "price": "99"},
    )
    assert replay(automation, job="Gate spring oil", price="7").status == "done"
    assert desk.changed() == {5: {"cost": "99"}, 4: {"cost": "7"}}


def test_it_runs_for_each_row_and_a_missing_record_or_a_blank_changes_nothing(save, run_rows, desk):
    plan = 'find("{job}")\nchange(price="{price}", owner="Tom Reed")'
    automation = save(desk.address, "give {job} to Tom Reed, price {price}", plan, job="Flag pole", price="99")
    results = run_rows(automation, "job,price\nBoiler,1\nGate spring oil,2\nLoose tile,\n")
    assert list(results.column("Status")) == ["failed", "done", "done"]
    assert desk.changed() == {5: {"cost": "99", "owner": "Tom Reed"}, 4: {"cost": "2"}, 0: {"owner": "Tom Reed"}}


def test_a_rehearsal_finds_and_fills_in_but_sends_nothing(save, run_rows, desk):
    automation = save(desk.address, "flag pole price 99", REPRICE)
    results = run_rows(automation, "job,price\nGate spring oil,2\nBoiler,1\n", rehearse=True)
    assert (list(results.column("Status")), desk.changed()) == (["rehearsed", "failed"], {5: {"cost": "99"}})


def test_a_question_is_a_look_up_for_rows(save, run_rows, desk):
    automation = save(desk.address, "price of the flag pole job?", 'find("flag pole", "job")\nread("price")', "look")
    results = run_rows(automation, "job\nBoiler\nGate spring oil\n")
    assert list(zip(results.column("Status"), results.column("answer"), strict=True)) == [
        ("not found", ""),
        ("done", "8"),
    ]


def test_a_comparison_stays_live(save, replay, desk):
    automation = save(desk.address, "close the cheapest job", 'least("job", "cost")\ndo("close")')
    desk.jobs[4]["cost"] = "500"
    assert replay(automation).status == "done"
    assert [job["title"] for job in desk.jobs if job["state"] == "Closed"] == ["Loose tile grout", "Gate spring oil"]


def test_a_plan_with_nothing_to_decide_is_saved_as_its_actions(save, replay, site):
    address = site.page(f"<form {SENDS}><label>Town <input name=town></label><button>Book</button></form>")
    automation = save(address, "book me a room in Leeds", 'create("booking", town="Leeds")')
    assert all(isinstance(step, Act) for step in automation.steps)
    assert replay(automation, town="York").status == "done"
    assert site.wait_for_reports(2) == [{"town": "Leeds"}, {"town": "York"}]


def test_a_password_is_in_neither_the_plan_nor_the_defaults(save, site):
    fields = "<label>First name <input name=a></label><label>Last name <input name=b></label>"
    address = site.page(f"<form {SENDS}>{fields}<label>Key <input type=password></label><button>Join</button></form>")
    automation = save(address, "enrol Jo Park with key plum-77", 'create("member", name="Jo Park", key="plum-77")')
    assert (automation.steps[0].secrets, automation.variables) == (("password",), {"name": "Jo Park"})
    assert b"plum" not in to_json(automation)


def test_a_secret_that_the_sentence_repeats_is_masked_and_the_plan_is_kept(session_with, replay, desk):
    def saved(secret):
        (values := Values()).keep_secret("password", secret)
        request = ObjectiveRequest("kindly close the cheapest job", values, desk.address)
        result = session_with(Planning('least("job", "cost")\ndo("close")')).run(request)
        assert result.status == "done"
        return automation_from_runs("Job", desk.address, [result], values)

    automation = saved("kindly")
    assert b"kindly" not in to_json(automation)
    desk.jobs[4]["state"] = "Open"
    with pytest.raises(SetupError, match="cannot be saved"):
        saved("least")
    desk.jobs[4]["cost"] = "500"
    assert (replay(automation).status, desk.jobs[1]["state"]) == ("done", "Closed")


def test_words_that_repeat_a_records_name_follow_its_variable():
    plan = parse('find("Ann Lee", "member")\ncompose("thank Ann Lee")')
    _, calls, _ = with_variables("thank Ann Lee", plan, Values())
    assert [call.arguments[0] for call in calls] == ["{member}", "thank {member}"]


def test_a_called_for_each_is_rehearsed_skipped_and_started_over_though_its_links_hold_tokens(save, replay, site):
    loans = Loans(site)
    loans.order = [1, 2]
    notes = save(site.url("/start"), "on every loan note Late", 'each("loan"):\n  comment("Late")')
    Library().add(notes)
    caller = Automation(name="Caller", steps=(RunAutomation(automation=notes.name),))
    assert has_for_each(caller)
    for options, status, count in [
        ({}, "done before", 1),
        ({"rehearse": True, "start_over": True}, "rehearsed", 1),
        ({"start_over": True}, "done", 2),
    ]:
        result = replay(caller, options)
        assert (result.status, loans.counts[:2]) == ("done", [count] * 2), result.steps[-1].message
        assert [row[1] for row in result.table.rows] == [status] * 2


def test_rows_with_no_links_are_not_taken_for_another_records_rows_of_the_same_names(carry_out, site):
    for shop in ("Acme", "Bolt"):
        chase = f"<button onclick=\"report('{shop}'); this.remove()\">Chase</button>"
        rows = "".join(f"<tr><td>{name}<td>12<td>{chase}" for name in ("Mop", "Pail"))
        address = site.page(f"<h1>{shop}</h1><h2>Orders</h2><table><tr><th>Order<th>Quantity<th>{rows}</table>")
        assert carry_out(address, f'find("{shop}")\neach("order"):\n  do("chase")').status == "done"
    assert site.reports == ["Acme", "Acme", "Bolt", "Bolt"]


def test_a_saved_for_each_that_fails_keeps_its_results_sheet(replay, bench, desk):
    step = PlanStep(request="reword them", plan='each("job", owner="mary fox"):\n  replace("key is", "code is")')
    result = replay(bench.automation(step).model_copy(update={"start": desk.address}))
    assert (result.status, [row[1] for row in result.table.rows]) == ("failed", ["failed", "done"])


def test_a_saved_deletion_needs_the_automations_approval(save, replay, site):
    rows = "".join(
        f"<tr><td>{name}<td>Alto<td><button onclick=\"report('{name}'); this.closest('tr').remove()\">Delete</button>"
        for name in ("Ann Lee", "Bo Ray", "Cy Fox")
    )
    address = site.page(f"<table><tr><th>Name<th>Voice<th>{rows}</table>")
    automation = save(address, "delete Ann Lee", 'find("Ann Lee")\ndo("delete")', "delete")
    assert risks_of(automation) == ("delete",)
    assert (replay(automation, record="Bo Ray").status, site.wait_for_reports()) == ("needs_approval", ["Ann Lee"])


@pytest.mark.parametrize("damage", [{"plan": "import os"}, {"memo": {"intent": "anything"}}])
def test_a_damaged_plan_is_named_and_does_nothing(replay, bench, desk, damage):
    step = PlanStep(request="close it", plan='do("close")').model_copy(update=damage)
    result = replay(bench.automation(step).model_copy(update={"start": desk.site.url("/jobs/5")}))
    assert (result.status, desk.changed()) == ("failed", {})
    assert re.match("The saved plan is damaged", result.steps[-1].message)


def test_another_plan_of_the_same_name_is_not_taken_for_a_moved_file(bench, tmp_path):
    def status_at_first(file, deed):
        automation = bench.automation(PlanStep(request=f"{deed} {{job}}", plan=f'find("{{job}}")\ndo("{deed}")'))
        with open_ledger(make_plan(automation, read_sheet(sheet), Choices()), tmp_path / file, None) as ledger:
            [row] = ledger.row_results.values()
            ledger.note(row.row, "done", "")
        return row.status

    (sheet := tmp_path / "jobs.csv").write_text("job\nBoiler\n")
    assert [status_at_first("a.json", "close"), status_at_first("b.json", "reopen")] == ["waiting", "waiting"]
