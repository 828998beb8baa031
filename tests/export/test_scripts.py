import ast
import builtins
import os
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings

from support.automations import target
from support.saved_steps import automations, texts
from webhand.automation.format import (
    Act,
    Automation,
    Check,
    Comparison,
    OnlyIf,
    Presence,
    RelativeDate,
    Remember,
    Repeat,
)
from webhand.automation.page_lists import list_around, within_item
from webhand.core.actions import AnswerDialog, Choose, Click, Tick, Type, Upload
from webhand.core.values import Secret, Variable
from webhand.export.scripts import export_automation, pytest_file, selenium_script

SEEDED = settings(max_examples=25, suppress_health_check=list(HealthCheck))


def run_script(automation, folder, *arguments, **environment):
    export_automation(automation, "selenium", folder / "script.py")
    command = [sys.executable, str(folder / "script.py"), "--headless", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment, check=False)


@pytest.mark.usefixtures("midday")
def test_the_script_works_every_kind_of_widget_and_step(bench, tmp_path):
    bench.open(Path(__file__).with_name("widgets.html").read_text(encoding="utf-8"))
    at, items = bench.at, list_around(bench.page, bench.element("li b"))
    grip = at("#grip")
    automation = bench.automation(
        Type(target=at("textarea"), value=Variable(variable="note")),
        Type(target=at("[type=date]"), value=Variable(variable="since")),
        Choose(target=at("select"), value="Green"),
        Tick(target=at("[name=milk]")),
        Choose(target=at("[name=cup]"), value="Large"),
        Type(target=at("#town"), value="Bath"),
        Choose(target=at("#cake"), value="Lemon"),
        Choose(target=at("#day"), value="30 January 2031"),
        Choose(target=grip, value="17"),
        Upload(target=at("#attach"), value=__file__),
        Type(target=bench.named("Card"), value=Secret(secret="card")),
        Type(target=bench.named("Extra"), value="Jam"),
        Repeat(
            items=items, steps=(Act(action=Click(target=within_item(bench.page, items, bench.element("li button")))),)
        ),
        Remember(target=at("dd"), name="total", result=True),
        Check(condition=Comparison(subject=at("dd"), relation="below", value="13", kind="number")),
        OnlyIf(condition=Presence(subject="Sold out", there=False), steps=(Act(action=Click(target=at("#order"))),)),
        AnswerDialog(value="Ada"),
        note="unused",
        since=RelativeDate(date="the start of this year"),
    )
    ran = run_script(automation, tmp_path, "--set", "note=Zoë's\t🎉", WEBHAND_SECRET_CARD="4417")
    assert (ran.stderr, ran.stdout) == ("", "total: 12,50 €\n")
    assert bench.site.wait_for_reports() == [
        {
            "cookies": False,
            "note": "Zoë's\t🎉",
            "since": f"{date.today().year}-01-01",
            "tea": "Green",
            "milk": "on",
            "cup": "l",
            "town": "Bath",
            "suggested": True,
            "cake": "Lemon",
            "day": "Thu Jan 30 2031",
            "sugar": "17",
            "file": "test_scripts.py",
            "card": "4417",
            "extra": "Jam",
            "added": ["Scone", "Bun"],
            "name": "Ada",
        }
    ]
    assert "WEBHAND_SECRET_CARD" in run_script(automation, tmp_path).stderr


def test_the_script_does_not_press_another_button_under_the_same_id(bench, tmp_path):
    bench.open("<button id=go>Keep it</button>")
    automation = bench.automation(Click(target=bench.at("#go")))
    bench.serve("<button id=go onclick='report(1)'>Shred it</button>")
    ran = run_script(automation, tmp_path, PATIENCE="1")
    assert (ran.returncode, ran.stderr, bench.site.reports) == (1, "Not done: Keep it is not on the page.\n", [])


def test_a_script_carries_only_the_helpers_that_it_calls():
    step = Act(action=Click(target=target("Go", "button")))
    source = selenium_script(Automation(name="Go", start="https://example.org", steps=(step,)))
    assert "def click(" in source
    assert not any(word in source for word in ("def fill(", "def pick_date(", "from webhand", "import pytest"))


@SEEDED
@given(automations)
def test_any_automation_becomes_python_that_defines_every_name_it_uses(automation):
    for source in (selenium_script(automation), pytest_file(automation.name, [automation, automation])):
        nodes = list(ast.walk(ast.parse(source)))
        used = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        declared = {getattr(node, field, None) for node in nodes for field in ("name", "arg")}
        assert used <= {*stored, *declared, *dir(builtins)}


def shape(source):
    return [type(node) for node in ast.walk(ast.parse(source))]


@SEEDED
@given(texts.filter(bool))
def test_text_stays_text(text):
    def script(text):
        field = target(text, css=text, tag="input")
        steps = (
            Act(words=text, action=Type(target=field, value=text)),
            Check(words=text, condition=Presence(subject=text)),
        )
        return selenium_script(Automation(name=text, start=f"http://a/{text}", variables={text: text}, steps=steps))

    source = script(text)
    assert shape(source) == shape(script("plain"))
    assert text in [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]
