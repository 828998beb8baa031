"""Steps that calculate, cut texts, loop, branch and call, with no model."""

import pytest

from webhand.automation.files import from_json, to_json
from webhand.automation.format import (
    Act,
    Automation,
    Calculate,
    Comparison,
    Input,
    OnlyIf,
    Otherwise,
    PlanStep,
    Remember,
    RepeatTimes,
    RepeatUntil,
    RunAutomation,
    SetVariable,
    TakePart,
)
from webhand.automation.formulas import calculated
from webhand.automation.library import Library
from webhand.automation.steps.context import PlanResult
from webhand.automation.steps.text_parts import part_of
from webhand.automation.variables import names_in_use
from webhand.core.actions import Click
from webhand.core.errors import SetupError, StepError
from webhand.core.outcomes import Outcome
from webhand.core.steps import Step
from webhand.core.values import Values, Variable
from webhand.export.scripts import selenium_script

COUNTER = """<button onclick="n.textContent++">More</button><p>Shown: <b id="n">0</b></p>"""


def said(text):
    return Values(find_secret=lambda _: None, variables=dict.fromkeys("abn", "")).parse(text)


@pytest.mark.parametrize(
    ("formula", "a", "options", "expected"),
    [
        ("0.1 + 0.2", "", {}, "0.3"),
        ("({a} + 4.90) × 2", "$1,200.10", {}, "2410.00"),
        ("{a} * 19%", "Net: 1.000,00 €", {"spelling": "decimal_comma"}, "190,00"),
        ("10 - {a}", "-3", {}, "13"),
        ("{a} / 8", "1", {"decimals": 2}, "0.13"),
        ("{a} x 100", "07", {}, "700"),
        ("-0.001 * 1", "", {"decimals": 2}, "0.00"),
    ],
)
def test_calculating(formula, a, options, expected):
    assert calculated(Calculate(name="n", formula=said(formula), **options), Values({"a": a}).resolve) == expected


@pytest.mark.parametrize(
    ("formula", "a", "message"),
    [
        ("1 / {a}", "0", "divides by zero"),
        ("{a} + 1", "1,234", "could mean"),
        ("{a} * 2", "1 + 2", "could mean"),
        ("{a} + 1", "none", "no number"),
        *((bad, "", "cannot be calculated") for bad in ("", "abs(1)", "2 ** 9", "2 (3)", "()", "%", "1+" * 999 + "1")),
    ],
    ids=lambda each: each[:12],
)
def test_what_cannot_be_calculated_is_explained(formula, a, message):
    with pytest.raises(StepError, match=message):
        calculated(Calculate(name="n", formula=said(formula)), Values({"a": a}).resolve)


def test_taking_part_of_a_text():
    def take(**how):
        text = "Order A-17 (for ana@example.org).\nTotal:  1 204,50 €"
        return part_of(TakePart(name="n", value=text, **how), Values().resolve)

    assert take(after="order", before="(") == "A-17"
    assert take(part="number", position=-1) == "1 204,50"
    assert take(part="email") == "ana@example.org"
    assert take(part="word", position=2) == "A-17"
    with pytest.raises(StepError, match='"Invoice" is not in'):
        take(after="Invoice")
    with pytest.raises(StepError, match="no such part"):
        take(part="line", position=3)


def test_loops_end_when_their_condition_holds_or_at_their_limit(bench):
    bench.open(COUNTER)
    body = (Act(action=Click(target=bench.named("More"))), Remember(target=bench.at("#n"), name="n"))
    enough = Comparison(subject=Variable(variable="n"), relation="at_least", value="3", kind="number")
    automation = bench.automation(
        RepeatUntil(condition=enough, steps=body),
        RepeatTimes(times="2", steps=(Calculate(name="n", formula=said("{n} * 2")),)),
        OnlyIf(condition=enough, steps=(SetVariable(name="a", value=said("got {n}"), result=True),)),
        Otherwise(steps=(SetVariable(name="a", value="too few", result=True),)),
    )
    assert from_json(to_json(automation), "file") == automation
    assert bench.replay(automation).results == {"a": ["got 12"]}
    short = bench.replay(bench.automation(RepeatUntil(condition=enough, steps=body, limit=2)))
    assert (short.passed, short.position) == (False, (0,))
    assert "repeated 2 times" in short.steps[-1].message


def test_an_automation_runs_another_but_never_itself(bench, home):
    bench.open(COUNTER)
    Library().add(Automation(name="Double", steps=(Calculate(name="b", formula=said("{a} * 2")),)))
    call = RunAutomation(automation="Double", inputs=(Input(name="a", value="21"),), outputs=("b",))
    caller = bench.automation(call, SetVariable(name="n", value=said("{b}!"), result=True))
    assert bench.replay(caller).results == {"n": ["42!"]}
    Library().add(Automation(name="Back", steps=(RunAutomation(automation="test"),)))
    with pytest.raises(SetupError, match="Test → Back → test"):
        bench.replay(bench.automation(RunAutomation(automation="Back")))
    with pytest.raises(SetupError, match="“Gone”, which is missing"):
        bench.replay(bench.automation(RunAutomation(automation="Gone")))


def test_a_plan_is_followed_by_the_callback_and_keeps_its_memo(bench):
    def follow(step, stepper, values):
        yield Step("A first try", Outcome.FAILED)
        return PlanResult(True, answer=values.variables["ticket"], memo={"tries": [2]})

    bench.open(COUNTER)
    step = PlanStep(request="Who has {ticket}?", plan='find("{ticket}")', name="a", result=True)
    automation = bench.automation(step, SetVariable(name="b", value=said("{a}"), result=True))
    assert names_in_use(automation) == ["ticket", "a", "b"]
    replay = bench.replay(automation, {"ticket": "7"}, run_plan=follow)
    assert replay.results == {"a": ["7"], "b": ["7"]}
    assert from_json(to_json(replay.repaired), "file").steps[0].memo == {"tries": [2]}
    with pytest.raises(SetupError, match=r"cannot be written as a script: “Who has \{ticket\}\?”"):
        selenium_script(automation)
