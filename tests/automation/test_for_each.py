"""Steps shown on one record, done once for each, on a site with pages and a sign-in that times out."""

import pytest

from support.automations import Absent
from support.loans import CODE, KEY, Loans
from webhand.automation.format import Pause
from webhand.automation.generalising import empty_for_each, generalised
from webhand.automation.replay import Replay
from webhand.automation.variables import values_for
from webhand.core.actions import Click, GoTo, Type
from webhand.core.errors import StoppedError
from webhand.core.interaction import Unattended
from webhand.core.steps import Aimed, Step
from webhand.core.values import Secret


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
