import json
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from support.automations import target
from webhand.automation.files import load_automation, save_automation
from webhand.automation.format import Act, Automation, RunAutomation
from webhand.cli.main import main
from webhand.core.actions import Click
from webhand.storage.history import History

PAGE = "<button id=ring onclick='report(1)'>Ring</button>"


def saved(path, site, css):
    step = Act(action=Click(target=target("Ring", "button", css)))
    save_automation(Automation(name=path.stem, start=site.page(PAGE), steps=(step,)), path)
    return path


def webhand(*arguments):
    with pytest.raises(SystemExit) as ended:
        main([*map(str, arguments)])
    return ended.value.code


def test_a_repair_is_saved_and_neither_model_is_loaded(site, tmp_path):
    path = saved(tmp_path / "bell.json", site, "#old")
    missing = ["--model", str(tmp_path / "none.gguf"), "--embedder", str(tmp_path / "none")]
    command = [sys.executable, "-X", "importtime", "-c", "from webhand.cli.main import main; main()"]
    ran = subprocess.run(
        [*command, "replay", path, "--headless", "--json", *missing], capture_output=True, text=True, check=True
    )
    assert (json.loads(ran.stdout)["model"], site.reports) == (None, [1])
    assert " torch" not in ran.stderr
    assert load_automation(path).steps[0].action.target.locators[0].value == "#ring"
    assert [run.title for run in History().runs()] == ["bell"]


def test_a_repair_is_saved_though_the_history_is_damaged(site, tmp_path, home, capsys):
    path = saved(tmp_path / "bell.json", site, "#old")
    home.mkdir(exist_ok=True)
    (home / "history.sqlite").write_text("Not a database. " * 100)
    assert webhand("replay", path, "--headless") == 0
    assert "Cannot use the history" in capsys.readouterr().err
    assert load_automation(path).steps[0].action.target.locators[0].value == "#ring"


def test_a_strict_group_gives_one_report_and_changes_no_file(site, tmp_path, capsys):
    moved, intact = saved(tmp_path / "moved.json", site, "#old"), saved(tmp_path / "intact.json", site, "#ring")
    before, report = moved.read_bytes(), tmp_path / "report.xml"
    assert webhand("replay", moved, intact, "--strict", "--headless", "--report", report) == 1
    assert capsys.readouterr().out.splitlines()[1:] == ["pass  intact", "FAIL: 1 of 2 passed."]
    assert ElementTree.parse(report).getroot().get("failures") == "1"
    assert (moved.read_bytes(), site.reports) == (before, [1])


def test_bad_input_is_one_line_and_nothing_runs(site, tmp_path, capsys):
    path = saved(tmp_path / "bell.json", site, "#ring")
    assert webhand("replay", path, tmp_path / "absent.json") == 2
    assert webhand("replay", path, "--set", "tone=low") == 2
    assert webhand("export", path, "--out", path) == 2
    assert (len(capsys.readouterr().err.splitlines()), site.reports) == (3, [])


def test_an_automation_runs_the_one_beside_it_unless_two_have_that_name(site, tmp_path, capsys):
    bell = load_automation(saved(tmp_path / "bell.json", site, "#ring"))
    save_automation(Automation(name="visit", steps=(RunAutomation(automation="Bell"),)), tmp_path / "visit.json")
    assert (webhand("replay", tmp_path / "visit.json", "--headless"), site.reports) == (0, [1])
    save_automation(bell.model_copy(update={"steps": bell.steps * 2}), tmp_path / "old bell.json")
    assert (webhand("replay", tmp_path / "visit.json", "--headless"), site.reports) == (2, [1])
    assert "already an automation called Bell" in capsys.readouterr().err
