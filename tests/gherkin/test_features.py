import json

import pytest

from support.automations import Absent
from webhand.automation.format import Check
from webhand.automation.wording import condition_words
from webhand.cli.main import main
from webhand.core.errors import SetupError, StepError
from webhand.core.values import Values
from webhand.gherkin.features import Line, read_feature
from webhand.gherkin.instructions import instructions_for
from webhand.gherkin.outcomes import Outcomes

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


def gherkin(text, site, folder, capsys):
    (folder / "door.feature").write_text(text, encoding="utf-8-sig", newline="\r\n")
    arguments = [str(folder / "door.feature"), "--url", site.page(DOOR), "--out", str(folder / "test_door.py")]
    with pytest.raises(SystemExit) as ended:
        main(["gherkin", *arguments, "--headless", "--json", "--model", str(folder / "none.gguf")])
    return ended.value.code, json.loads(capsys.readouterr().out)


def test_scenarios_become_tests_that_are_run(site, tmp_path, capsys):
    code, result = gherkin(FEATURE, site, tmp_path, capsys)
    assert (code, result["status"]) == (0, "done")
    assert "2 passed" in result["pytest"]
    assert site.reports == ["Ali"] * 4
    assert (tmp_path / "test_door.py").read_text(encoding="utf-8").count("assert eventually(lambda: ") >= 4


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
    outcomes = Outcomes(bench.page, Absent(), Values())
    for then, expected in THENS.items():
        [condition] = outcomes.conditions(Line("Then", then, True), ())
        replay = bench.replay(bench.automation(Check(condition=condition)), first=(0,), patience=0)
        assert (condition_words(condition), replay.passed) == expected
    with pytest.raises(StepError, match="cannot tell"):
        outcomes.conditions(Line("Then", 'I see 3 rows that say "Total"', True), ())
