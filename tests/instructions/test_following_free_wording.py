"""Wording that only the real models can read."""

from functools import partial

import pytest

pytestmark = pytest.mark.model

FORM = """
<h1>Join the choir</h1>
<form onsubmit="event.preventDefault(); report(Object.fromEntries(new FormData(this)))">
  <label>Surname <input name=surname></label> <label>Telephone <input name=phone></label>
  <label>Voice <select name=voice><option>Soprano<option>Alto<option>Tenor</select></label>
  <label><input type=checkbox name=news checked> Email me about concerts</label>
  <button>Send application</button>
</form>"""


@pytest.fixture
def say(follow, model, embedder):
    return partial(follow, model=model, embedder=embedder)


def test_statements_fill_in_a_form(say, site):
    steps = say(FORM, "my family name is Okoro and I sing tenor", "no concert emails", "send it off")
    assert [step.success for step in steps] == [True] * 4
    assert site.wait_for_reports() == [{"surname": "Okoro", "phone": "", "voice": "Tenor"}]
    assert steps[0].reasoning.prompt_tokens > 0
    assert any(candidate.chosen and "Surname" in candidate.label for candidate in steps[0].reasoning.candidates)


def test_steps_may_be_in_other_languages(say, site):
    steps = say(FORM, "Trag bei Surname „Okoro“ ein", "For the voice, go with Alto", "Send application")
    assert [step.success for step in steps] == [True] * 3
    assert site.wait_for_reports() == [{"surname": "Okoro", "phone": "", "voice": "Alto", "news": "on"}]


@pytest.mark.parametrize("instruction", ["Click the shopping basket", 'Type "4" into Shoe size'])
def test_nothing_is_touched_when_nothing_fits(say, site, instruction):
    (step,) = say(FORM + "<script>onclick = oninput = () => report('touched')</script>", instruction)
    assert not step.success
    assert "Nothing on this page fits" in step.message
    assert site.reports == []


@pytest.mark.parametrize("missing", ["parcel 103", "Parcel A", "Ann Jones"])
def test_a_missing_row_is_not_replaced_by_its_neighbour(say, site, missing):
    cells = ("Parcel 102<td>Bob Jones<td>Ann Lee", "Parcel B<td>Sam Roy<td>Kim Yu")
    rows = "".join(f"<tr><td>{row}<td><button onclick='report(1)'>Track</button>" for row in cells)
    (step,) = say(f"<table>{rows}</table>", f"Click Track next to {missing}")
    assert not step.success
    assert site.reports == []


def test_a_field_that_arrives_late_is_waited_for(say, site):
    late = "<label>Locker <input oninput='report(this.value)'></label>"
    script = f"<script>setTimeout(() => d.innerHTML = `{late}`, 1500)</script>"
    html = f"<input type=search aria-label=Search><div id=d></div>{script}"
    (step,) = say(html, 'Type "7" into Locker')
    assert step.success
    assert site.wait_for_reports() == ["7"]


def test_a_dialog_is_answered_in_free_words(say, site):
    html = "<button onclick=\"report(prompt('Name of the copy'))\">Duplicate</button>"
    say(html, "Click Duplicate", "name it Winter songs")
    assert site.wait_for_reports() == ["Winter songs"]
