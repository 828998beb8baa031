"""Steps shown on one record, done once for each, on a site with pages and a sign-in that times out."""

import pytest

from support.automations import Absent
from support.loans import CODE, KEY, NOTE, Loans
from webhand.automation.format import Act, Automation, Calculate, Check, Pause, Presence, RunAutomation
from webhand.automation.generalising import empty_for_each, generalised
from webhand.automation.library import Library
from webhand.automation.listed_records import records_shown
from webhand.automation.replay import Replay
from webhand.automation.variables import values_for
from webhand.core.actions import Click, GoTo, Type
from webhand.core.errors import StoppedError
from webhand.core.interaction import Unattended
from webhand.core.steps import Aimed, Step
from webhand.core.values import Joined, Secret, Variable


@pytest.fixture
def loans(site):
    return Loans(site)


def shown_on_the_second(bench, loans, *first_steps):
    bench.page.driver.get(bench.start)
    opening = Click(target=bench.named("Book B"))
    bench.page.driver.get(bench.site.url("/loan?id=2"))
    steps = (*first_steps, opening, Type(target=bench.at("textarea"), value="Late"), Click(target=bench.at("button")))
    loans.notes[2].append("Late")
    automation = bench.automation(*steps)
    bench.page.driver.get(bench.start)
    made = generalised(bench.page, automation, empty_for_each(bench.page, automation, bench.element("td")))
    assert made.shown_on.startswith("2 Book B")
    return made.automation


def run(bench, automation, watch=lambda event: None, **secrets):
    replay = Replay(automation, bench.stepper, Absent(), Absent(), bench.person, patience=0.5)
    steps = []
    for event in replay.run(values_for(automation, {}, secrets.get)):
        watch(event)
        steps += [event] * isinstance(event, Step)
    return steps[-1]


def test_each_record_is_done_once_across_a_rehearsal_a_cut_and_further_runs(bench, loans):
    class Answering(Unattended):
        def pick(self, question, choices):
            assert "Book C" in question
            return choices.index("The site has it")

    def cut_while_saving(event):
        if isinstance(event, Step) and loans.notes[3]:
            raise StoppedError

    automation = shown_on_the_second(bench, loans)
    bench.stepper.access = "rehearse"
    assert (run(bench, automation).message, loans.counts) == ("1 done before, 3 rehearsed.", [0, 1, 0, 0])
    bench.stepper.access = "write"
    finish = bench.stepper.finish
    bench.stepper.finish = lambda step, values: cut_while_saving(step) or finish(step, values)
    with pytest.raises(StoppedError):
        run(bench, automation)
    del bench.stepper.finish
    last = run(bench, automation)
    assert (last.success, loans.counts) == (False, [1, 1, 1, 1])
    assert [row[1] for row in last.table.rows] == ["to check", "done before", "done before", "done"]
    bench.person = Answering(approves=True)
    assert (run(bench, automation).message, loans.counts) == ("4 done before.", [1, 1, 1, 1])


def test_a_run_that_finds_none_of_its_records_again_is_not_done(bench, loans):
    def empty_the_list(event):
        if isinstance(event, Step) and event.message == "4 records.":
            loans.order = [2]

    last = run(bench, shown_on_the_second(bench, loans), empty_the_list)
    assert (last.success, loans.counts) == (False, [0, 1, 0, 0])
    assert last.message.startswith("1 done before, 3 not found.")


def signing_in(bench, loans):
    loans.signed_in = False
    bench.page.driver.get(bench.start)
    steps = [Type(target=bench.at("input"), value=Secret(secret="password")), Click(target=bench.at("button"))]
    if loans.wants_code:
        bench.page.driver.get(bench.site.page(CODE))
        steps += [Pause(code_field=bench.at("input")), Click(target=bench.at("button"))]
    loans.signed_in = True
    return steps


def test_a_loop_signs_in_only_when_the_site_has_timed_out(bench, loans):
    def time_out_once(event):
        if isinstance(event, Step) and sum(loans.counts) == 2 and not loans.sign_ins:
            loans.signed_in = False

    automation = shown_on_the_second(bench, loans, *signing_in(bench, loans))
    assert run(bench, automation, time_out_once, password="shelf-key").success
    assert (loans.counts, loans.sign_ins) == ([1, 1, 1, 1], 1)


def test_after_a_time_out_a_run_goes_back_to_its_last_save_and_types_the_code(bench, loans):
    def time_out_once(event):
        if isinstance(event, Aimed) and event.instruction == "Click Book B" and not timed_out:
            timed_out.append(True)
            loans.signed_in = False

    loans.wants_code, timed_out, steps = True, [], []
    for number, name in ((1, "Book A"), (2, "Book B")):
        bench.page.driver.get(bench.start)
        steps += [GoTo(value=bench.start), Click(target=bench.named(name))]
        bench.page.driver.get(bench.site.url(f"/loan?id={number}"))
        steps += [Type(target=bench.at("textarea"), value="Late"), Click(target=bench.at("button"))]
    automation = bench.automation(*signing_in(bench, loans), *steps)
    assert run(bench, automation, time_out_once, password="shelf-key", one_time_key=KEY).success
    assert (loans.counts, loans.sign_ins) == ([1, 1, 0, 0], 1)

    loans.signed_in = False
    assert "needs you" in run(bench, automation, password="shelf-key", one_time_key={"other.example": KEY}).message
    assert "is not a key" in run(bench, automation, password="shelf-key", one_time_key="123456").message


def test_going_back_after_a_time_out_does_not_calculate_twice(bench, loans):
    def time_out_once(event):
        if isinstance(event, Aimed) and not loans.sign_ins and event.instruction == "Click Book A":
            loans.signed_in = False

    steps = [*signing_in(bench, loans), GoTo(value=bench.start)]
    bench.page.driver.get(bench.start)
    fee = Variable(variable="fee")
    steps += [Calculate(name="fee", formula=Joined(parts=(fee, " + 5"))), Click(target=bench.named("Book A"))]
    bench.page.driver.get(bench.site.url("/loan?id=1"))
    steps += [Type(target=bench.at("textarea"), value=fee), Click(target=bench.at("button"))]
    assert run(bench, bench.automation(*steps, fee="10"), time_out_once, password="shelf-key").success
    assert (loans.notes[1], loans.sign_ins) == (["15"], 1)


def test_a_record_is_not_known_by_its_place_in_the_list(bench):
    def keys_in(*names):
        rows = (
            f"<tr><td><a href='/van?offset={place}&record=a7f3{name}'>{name}</a>" for place, name in enumerate(names)
        )
        bench.open(f"<table>{''.join(rows)}</table>")
        loop = empty_for_each(bench.page, bench.automation(), bench.element("td"))
        return [each.key for each in records_shown(bench.page, loop.items, loop.named_by, loop.parameters)]

    assert keys_in("Ant", "Bee", "Cat")[1:] == keys_in("Bee", "Cat")


def test_a_save_inside_another_automation_is_noted_before_it_is_sent(bench, loans, monkeypatch):
    def cut_while_saving(step, values):
        if loans.notes[1]:
            raise StoppedError
        return finish(step, values)

    monkeypatch.setattr("support.loans.NOTE", NOTE.replace("Save", "Go"))
    [loop] = shown_on_the_second(bench, loans).steps
    bench.page.driver.get(bench.site.url("/loan?id=1"))
    enter = Type(target=bench.at("textarea"), value="Late")
    inner = (Click(target=enter.target), enter, Click(target=bench.at("button")))
    Library().add(Automation(name="Note", steps=tuple(Act(action=action) for action in inner)))
    body = (loop.steps[0], Check(condition=Presence(subject="Loan")), RunAutomation(automation="Note"))
    automation = bench.automation(loop.model_copy(update={"steps": body, "every_page": False}))
    finish, bench.stepper.finish = bench.stepper.finish, cut_while_saving
    with pytest.raises(StoppedError):
        run(bench, automation)
    del bench.stepper.finish
    run(bench, automation)
    assert loans.counts[0] == 1


def test_a_loop_inside_a_loop_can_be_rehearsed(bench, loans):
    [inner] = shown_on_the_second(bench, loans).steps
    inner = inner.model_copy(update={"every_page": False, "steps": inner.steps[:1]})
    outer = inner.model_copy(update={"job": "outer", "steps": (inner,)})
    bench.stepper.access = "rehearse"
    assert (run(bench, bench.automation(outer)).message, loans.counts) == ("2 rehearsed.", [0, 1, 0, 0])
