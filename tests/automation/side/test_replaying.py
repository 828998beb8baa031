"""Imported tests in the browser. `received.json` is what the site got from selenium-side-runner for the same files."""

import json
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from support.side_site import FOLDER, PASSWORD, PROJECTS, SideSite, project_file
from webhand.automation.side.importer import import_project
from webhand.core.errors import NeedsApprovalError, SetupError
from webhand.core.interaction import Unattended
from webhand.executor import Executor
from webhand.export.scripts import export_automation

RECEIVED = json.loads((FOLDER / "received.json").read_bytes())


@pytest.fixture
def site():
    with closing(SideSite()) as running:
        yield running


@pytest.fixture
def imported(site, tmp_path):
    def automation(*commands):
        return import_project(project_file(tmp_path, {"Test": commands}, site.url("")))[0].automation

    return automation


@pytest.mark.parametrize("name", RECEIVED)
def test_the_site_receives_what_the_runner_sent(bench, site, tmp_path, name):
    translations = (each for project in PROJECTS for each in import_project(site.copy_of(project, tmp_path)))
    automation = next(each.automation for each in translations if each.automation.name == name)
    secrets = {"password": PASSWORD} if name == "Fill in a form" else {}
    steps = bench.replay(automation, secrets, patience=10).steps
    assert {"passed": steps[-1].success, "received": site.received} == RECEIVED[name], steps[-1].message


def test_the_extensions_way_of_answering_dialogs(bench, site, imported):
    automation = imported(
        "open | /frames.html",
        *("click | id=alert", "assertAlert | Hello"),
        *("chooseCancelOnNextConfirmation", "click | id=confirm", "assertConfirmation | Go on?"),
        *("answerOnNextPrompt | Bo", "click | id=prompt", "assertPrompt | Who?", "webdriverAnswerOnVisiblePrompt | Bo"),
    )
    assert bench.replay(automation).passed
    assert site.received == [f"GET /log event={event}" for event in ("alerted", "false", "Bo")]


def test_a_fallback_must_find_one_element_and_is_kept_as_a_repair(bench, site, imported):
    targets = [[each, "any"] for each in ("id=old", "css=#items button", "xpath=//button[contains(.,'Once')]")]
    automation = imported("open | /order.html", {"command": "click", "target": "id=old", "targets": targets})
    assert not bench.replay(automation, strict=True).passed
    replay = bench.replay(automation)
    assert replay.steps[-1].message.startswith('Healed: "Once" has moved.')
    assert bench.replay(replay.repaired, strict=True).passed
    assert site.received == ["GET /log event=once"] * 2


def test_a_variable_in_an_id_stays_text(bench, site, imported):
    replay = bench.replay(imported("open | /order.html", "click | id=${which}"), {"which": 'x"], #once, [id="x'})
    assert (replay.passed, site.received) == (False, [])


def test_a_command_that_was_not_imported_stops_the_run_before_it_begins(bench, site, imported):
    automation = imported("open | /order.html", "click | id=once", "runScript | log('script')")
    with pytest.raises(SetupError, match=r"runScript \| log\('script'\)” was not imported"):
        bench.replay(automation)
    assert site.received == []


def test_a_risky_button_behind_a_bare_id_still_needs_approval(bench, site, imported):
    site.page("<button id=b1 onclick='report(1); this.remove()'>Delete my account</button>", "/risky")
    automation = imported("open | /risky", "click | id=b1")
    approving, bench.stepper.executor = bench.stepper.executor, Executor(bench.page, Unattended())
    with pytest.raises(NeedsApprovalError):
        bench.replay(automation)
    bench.stepper.executor = approving
    assert bench.replay(automation).passed
    assert site.wait_for_reports() == [1]


def test_an_imported_test_exports_as_a_script(site, tmp_path):
    if not shutil.which("chromedriver"):
        pytest.skip("needs Chrome and chromedriver")
    project = site.copy_of(FOLDER / "projects" / "flow.side", tmp_path)
    automation = next(each.automation for each in import_project(project) if each.automation.name == "Loops")
    export_automation(automation, "selenium", script := tmp_path / "loops.py")
    subprocess.run([sys.executable, "-I", script, "--headless"], check=True, cwd=tmp_path)
    assert site.received == RECEIVED["Loops"]["received"]
