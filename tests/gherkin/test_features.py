import json

import pytest

from support.automations import Absent
from support.following import Scripted
from webhand.automation.format import Check
from webhand.automation.wording import condition_words
from webhand.cli.main import main
from webhand.core.errors import SetupError, StepError
from webhand.core.values import Values
from webhand.gherkin.features import Line, read_feature
from webhand.gherkin.then_steps import Outcomes, sightings
from webhand.gherkin.when_steps import instructions_for

DOOR = """<title>The door</title><form onsubmit="event.preventDefault(); report(who.value);
said.textContent = word.value == 'sesame' ? `Hello, ${who.value}` : 'Wrong word'">
<label>Name <input id=who></label> <label>Word <input id=word type=password></label> <button>Knock</button></form>
<p id=said role=alert></p>"""
FEATURE = """Feature: The door
  Background:
    Given I am on the door page
    And I type "Ali" into Name

  Scenario Outline: Knocking
    When I fill in "Word" with "<word>"
    And the user clicks "Knock"
    Then I should see "<answer>"
    But I should not see "<other>"

    Examples:
      | word   | answer     | other      |
      | sesame | Hello, Ali | Wrong word |
      | barley | Wrong word | Hello      |
"""


def gherkin(text, site, folder, capsys, *options):
    (folder / "door.feature").write_text(text, encoding="utf-8-sig", newline="\r\n")
    arguments = [str(folder / "door.feature"), "--url", site.page(DOOR), "--out", str(folder / "test_door.py")]
    with pytest.raises(SystemExit) as ended:
        main(["gherkin", *arguments, *options, "--headless", "--json", "--model", str(folder / "none.gguf")])
    return ended.value.code, json.loads(capsys.readouterr().out)


def test_scenarios_become_tests_that_are_run(site, tmp_path, capsys):
    code, result = gherkin(FEATURE, site, tmp_path, capsys)
    assert (code, result["status"]) == (0, "done")
    assert "2 passed" in result["pytest"]
    assert site.reports == ["Ali"] * 4
    written = (tmp_path / "test_door.py").read_text(encoding="utf-8")
    assert written.partition("copied from webhand")[0].count("Check(") >= 4
    assert [password for password in ("sesame", "barley") if password in written + json.dumps(result)] == []


def test_a_password_given_by_name_stays_out_of_the_test(site, tmp_path, capsys):
    steps = 'When I type {key} into Word\nAnd I click Knock\nThen I see "Hello" but not "{key}"'
    code, result = gherkin(f"Feature: A\nScenario: B\n{steps}", site, tmp_path, capsys, "--set", "key=sesame")
    assert (code, "1 passed" in result["pytest"]) == (0, True)
    assert "sesame" not in (tmp_path / "test_door.py").read_text(encoding="utf-8") + json.dumps(result)


def test_nothing_is_written_for_a_then_that_cannot_be_checked(site, tmp_path, capsys):
    code, result = gherkin("Feature: A\n Scenario: B\n  Then all is well\n", site, tmp_path, capsys)
    assert (code, result["scenarios"][0]["status"]) == (1, "failed")
    assert not (tmp_path / "test_door.py").exists()


@pytest.mark.parametrize(
    ("text", "message"), [("", "no scenario"), ("Feature: A\nScenario: B\nGiven x\n|a|\n|a|b|", "line 5")]
)
def test_a_bad_feature_is_explained(text, message, tmp_path):
    (tmp_path / "bad.feature").write_text(text)
    with pytest.raises(SetupError, match=message):
        read_feature(tmp_path / "bad.feature")


@pytest.mark.parametrize(
    ("line", "instructions"),
    [
        (Line("Given", 'I am on "/help"', False), ["Go to http://site.test/help"]),
        (Line("When", "the user presses Enter", False), ["press Enter"]),
        (Line("When", "I fill in:", False, (("field", "value"), ("Town", "Bath"))), ['Set "Town" to "Bath"']),
    ],
)
def test_steps_become_instructions(line, instructions):
    assert instructions_for(line, "http://site.test/start", opening=False) == instructions


@pytest.mark.parametrize(
    ("text", "instructions"),
    [
        ("I am on the basket page", []),
        ("I open the home page", []),
        ("I go to the basket page", ["go to the basket page"]),
        ("I open the loan application", ["open the loan application"]),
    ],
)
def test_an_opening_line_is_skipped_only_if_it_means_the_start_page(text, instructions):
    assert instructions_for(Line("Given", text, False), "http://site.test/", opening=True) == instructions


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        ('I see "a" but not "b"', {"a": True, "b": False}),
        ('I see "a" with no "b"', {"a": True, "b": False}),
        ('I don\'t see "a" or "b"', {"a": False, "b": False}),
        ('"a", "b" and "c" are no longer shown', {"a": False, "b": False, "c": False}),
        ('I should see an error message saying "No, and no"', {"No, and no": True}),
        ('the order summary should show "a"', {"a": True}),
        ('the "a" button is not visible', {"a": False}),
        ('I see "a" with no errors', {}),
        ('I see "a" before "b"', {}),
        ('I see "a" under "b"', {}),
        ('I see "a" in "b"', {}),
        ('I see "a" or "b"', {}),
        ('I see "a" not "b"', {}),
        ('the "a" button is greyed out', {}),
    ],
)
def test_each_quotation_has_its_own_negation_and_nothing_is_dropped(then, expected):
    assert dict(sightings(then)) == expected


RECEIPT = """<title>Receipt</title><p>Booking confirmed. Your number is 4410.</p><p>Seats left: 7</p>
<table><tr><th>Total</th><td>£42.00</td></tr><tr><th>Status</th><td>Not paid</td></tr></table>
<label>Town <input value=Bath></label><label><input type=checkbox checked>Reminder</label>"""
THENS = {
    'I should see "Seats left"': ('"Seats left" is there', True),
    'the page does not contain "Total"': ('"Total" is absent', False),
    "the total should be below 50": ('the text after "Total" is below 50', True),
    "the total should not be less than 50": ('the text after "Total" is at least 50', False),
    'the status is "Paid"': ('the text after "Status" is "Paid"', False),
    'the "Town" field should contain "Bath"': ('Town contains "Bath"', True),
    "the Reminder checkbox is checked": ('Reminder is "yes"', True),
    'the title is "Receipt"': ('the page\'s title is "Receipt"', True),
    "the booking is confirmed": ('"Booking confirmed." is there', True),
}


def test_each_then_becomes_the_check_that_it_states(bench):
    bench.serve(RECEIPT)
    bench.page.driver.get(bench.start)
    outcomes = Outcomes(bench.page, Absent(), Absent(), Values())
    for then, expected in THENS.items():
        [condition] = outcomes.conditions(Line("Then", then, True), ())
        replay = bench.replay(bench.automation(Check(condition=condition)), first=(0,), patience=0)
        assert (condition_words(condition), replay.passed) == expected
    with pytest.raises(StepError, match="cannot tell"):
        outcomes.conditions(Line("Then", 'I see 3 rows that say "Total"', True), ())


@pytest.mark.parametrize(
    ("then", "call"),
    [
        ('steht "Total" über "Status"', 'see("Total")'),
        ("gibt es keine Fehler", 'not_see("Fehler")'),
        ("egal", "other()"),
    ],
)
def test_a_reading_that_would_check_less_than_was_said_is_refused(page, show, then, call):
    show(RECEIPT)
    with pytest.raises(StepError, match="cannot tell"):
        Outcomes(page, Scripted(call), Absent(), Values()).conditions(Line("Dann", then, True), ())


@pytest.mark.model
def test_the_model_reads_lines_in_other_languages(page, show, model):
    show(RECEIPT)
    outcomes = Outcomes(page, model, Absent(), Values())
    [condition] = outcomes.conditions(Line("Entonces", "el total es menor que 50", True), ())
    assert condition_words(condition) == 'the text after "Total" is below 50'
    givens = {"je suis sur la page de réservation": [], "ich klicke auf Buchen": ["ich klicke auf Buchen"]}
    read = {
        text: instructions_for(Line("*", text, False), "http://a.test", opening=True, model=model) for text in givens
    }
    assert read == givens
