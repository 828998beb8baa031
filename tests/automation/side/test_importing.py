"""What an import makes of a project, and what it says of the rest."""

import json

import pytest

from support.side_site import PASSWORD, PROJECTS, project_file
from webhand.automation.files import load_automation
from webhand.automation.format import NotImported
from webhand.automation.side.importer import import_project
from webhand.automation.step_tree import walk
from webhand.automation.wording import step_words
from webhand.cli.main import exit_status
from webhand.storage.vault import Vault


@pytest.fixture
def translated(tmp_path):
    return lambda *commands: import_project(project_file(tmp_path, {"Test": commands}))[0]


@pytest.fixture
def webhand(capsys):
    def run(*arguments):
        return exit_status([*map(str, arguments)]), *capsys.readouterr()

    return run


def words(translation):
    return [step_words(step) for _, step in walk(translation.automation.steps, enabled_only=True)]


def test_a_recording_reads_in_plain_words(translated):
    save = [["css=.b", "css:finder"], ["xpath=//button[contains(.,'Save')]", "xpath:innerText"]]
    translation = translated(
        *("store | Oslo | town", "open | list?all", "setWindowSize | 800x600", "type | id=city | ${town}"),
        *("click | id=size", "select | id=size | label=Large", "click | css=option:nth-child(2)", "//click | id=x"),
        {"command": "click", "target": "css=.b", "targets": save},
        {"command": "assertTitle", "target": "Saved", "comment": "It was saved"},
    )
    automation = translation.automation
    assert (automation.start, automation.variables) == ("https://example.org/shop/list?all", {"town": "Oslo"})
    assert words(translation) == ['Type "{town}" into city', 'Choose "Large" in size', "Click Save", "It was saved"]
    assert [(note.kind, note.number) for note in translation.notes] == [("left_out", 3)]


@pytest.mark.parametrize(
    ("commands", "reason"),
    [
        (["runScript | fetch('/x')"], "never runs"),
        (["executeScript | return document.title | title"], "never runs"),
        (["executeScript | return 1; fetch('/x') | one"], "never runs"),
        (["executeScript | return 7 % 2 | one"], "never runs"),
        (["executeAsyncScript | return 1 | one"], "never runs"),
        (["while | ${i}++ < 3", "click | id=a", "end"], "never runs"),
        (["store | 1 | i", "if | ${i} === 1", "click | id=a", "else", "click | id=b", "end"], "mixes texts"),
        (["store | a | i", "if | '${i}' == 'a'", "end"], "inside quotes"),
        (['storeJson | {"a": 1} | user'], "only a text"),
        (['storeJson | ["a, b"] | one'], "only a text"),
        (["type | id=a | ${user.name}"], "not a variable"),
        (["sendKeys | id=a | ${KEY_WARP}"], "no key"),
        (["type | id=a | C:\\fakepath\\a.pdf"], "where this file is"),
        (["click | dom=document.forms[0]"], "Its locator"),
        (["open | javascript:alert(1)"], "http or https"),
        (["mouseDownAt | id=a | 1,1"], "no such step"),
        (["chooseCancelOnNextConfirmation", "click | id=a"], "when its dialog appears"),
        (["selectWindow | handle=${never}"], "no window"),
        (["times | 2", "selectFrame | index=0", "end"], "another frame"),
        (["run | Test"], "would run itself"),
        (["run | Missing"], "no test"),
        (["click | id=a", "end"], "Command 2, end, belongs to no block"),
        (["if | true"], "has no end"),
        (["times | 2"] * 11 + ["end"] * 11, "too deeply"),
        (["click | id=a"] * 5001, "more than 5,000"),
    ],
)
def test_what_has_no_step_is_named_in_the_report_and_in_the_automation(translated, commands, reason):
    translation = translated(*commands)
    (note,) = [note for note in translation.notes if note.kind == "not_imported"]
    steps = [step for _, step in walk(translation.automation.steps, enabled_only=True)]
    assert reason in note.reason
    assert [step.reason for step in steps if isinstance(step, NotImported)] == [note.reason]


def test_a_block_whose_condition_is_a_script_keeps_its_steps_unticked(translated):
    translation = translated("if | window.ready", "click | id=a", "else", "click | id=b", "end")
    assert words(translation) == ["Not imported: if | window.ready"]
    assert [len(step.steps) for step in translation.automation.steps[1:]] == [1, 1]


def test_tests_that_multiply_by_running_each_other_are_cut_short(tmp_path):
    tests = {f"T{number}": [f"run | T{number + 1}"] * 9 for number in range(8)} | {"T8": ["click | id=a"]}
    assert "more than 5,000" in import_project(project_file(tmp_path, tests))[0].notes[0].reason


def test_a_password_goes_to_the_keyring_and_takes_no_others_place(webhand, tmp_path, system_keyring):
    Vault().save("password", "example.org", "an older one")
    commands = ["open | /", f"type | css=#pwd | {PASSWORD}", f"runScript | check('{PASSWORD}')"]
    status, said, _ = webhand("import", project_file(tmp_path, {"In": commands}), "--out", tmp_path / "out")
    assert status == 0
    assert PASSWORD not in said + (tmp_path / "out" / "in.json").read_text()
    assert [Vault().texts(name)["example.org"] for name in ("password", "password_2")] == ["an older one", PASSWORD]


def test_a_variable_that_is_typed_as_a_password_is_a_secret_each_time(translated):
    typing = "type | name=password | ${word}"
    translation = translated("open | /", "store | first-one | word", typing, "store | second-one | word", typing)
    assert words(translation) == ['Type "{password}" into password', 'Type "{password_2}" into password']
    assert "-one" not in repr(translation)


def test_names_become_safe_file_names_and_nothing_is_overwritten(webhand, tmp_path):
    names = ["../../Up", "up", "CON", "", "Größe: 1/2?", "x" * 400]
    (out := tmp_path / "out").mkdir()
    (out / "up.json").write_text("mine")
    status, said, _ = webhand("import", project_file(tmp_path, dict.fromkeys(names, ())), "--out", out, "--json")
    files = [out / f"{stem}.json" for stem in ("up-2", "up-3", "con-test", "untitled", "größe-1-2", "x" * 50)]
    assert (status, [each["file"] for each in json.loads(said)["automations"]]) == (0, [*map(str, files)])
    assert (load_automation(files[0]).name, (out / "up.json").read_text()) == ("../../Up", "mine")


def test_the_terminal_names_each_command(webhand, tmp_path):
    project = project_file(tmp_path, {"Main": ["open | /", "run | Part"], "Part": ["echo | a", "runScript | go()"]})
    status, said, _ = webhand("import", project, "--out", tmp_path / "out")
    assert status == 0
    assert "Not imported: command 2 of Part, “runScript | go()”. It needs JavaScript" in said
    assert "Imported 2 tests. 2 of them will not run" in said
    status, _, error = webhand("export", tmp_path / "out" / "main.json", "--out", tmp_path / "main.py")
    assert (status, "runScript | go()" in error) == (2, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_project_that_windows_saved_again(tmp_path, encoding):
    original = next(each for each in PROJECTS if each.stem == "forms")
    (copy := tmp_path / "copy.side").write_text(original.read_text("utf-8"), encoding, newline="\r\n")
    assert import_project(copy) == import_project(original)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda: b"", "it is empty"),
        (lambda: PROJECTS[0].read_bytes()[:900], "cannot be read from line"),
        (lambda: b'{"name": "\xe9"}', "not Unicode"),
        (lambda: b"[]", "not a Selenium IDE project"),
        (lambda: b'{"tests": []}', "has no tests"),
        (lambda: b'{"tests": [{"commands": [{"command": "a"}, {"command": []}]}]}', 'test 1, command 2, "command"'),
        (lambda: b"[" * 100_000, "nested too deeply"),
        (lambda: b"[" + b"{}," * 600_000, "too many"),
        (lambda: b" " * 10_000_001, "larger than 10 MB"),
    ],
)
def test_a_damaged_or_oversized_file_gets_one_line_and_nothing_is_written(webhand, tmp_path, content, said):
    (project := tmp_path / "bad.side").write_bytes(content())
    status, _, error = webhand("import", project, "--out", tmp_path / "out")
    assert (status, error.count("\n"), said in error, (tmp_path / "out").exists()) == (2, 1, True, False), error
