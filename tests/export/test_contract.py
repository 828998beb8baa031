"""An exported script stops where a replay stops. Each case runs through both, and the site says what it stored."""

from dataclasses import dataclass, field
from urllib.parse import parse_qsl

import pytest

from support.automations import Absent
from webhand.automation.format import Act, Check, Presence
from webhand.automation.replay import Replay
from webhand.automation.variables import values_for
from webhand.core.actions import Choose, Click, Type
from webhand.core.outcomes import Confirmation, Outcome
from webhand.core.values import Secret, Variable
from webhand.runtime.results import conclude

HTML = {"Content-Type": "text/html; charset=utf-8"}
FORM = """<h1>New parcel</h1><form method=post action=/save>
<label>Code <input name=code id=code maxlength=6></label>
<label>Weight <select name=weight id=weight><option>--<option>1 kg<option>2.5 kg<option>Très lourd</select></label>
<button id=save>Save</button></form><p id=note role=status></p>"""
BY_FETCH = f"""{FORM}<script>document.forms[0].onsubmit = async (event) => {{
  event.preventDefault();
  const answer = await fetch('/save', {{method: 'POST', body: new URLSearchParams(new FormData(event.target))}});
  if (answer.ok) note.textContent = 'Saved';
}}</script>"""
SIGN_IN = """<h1>Anmelden</h1><form method=post action=/login><label>Konto <input name=user></label>
<label>Kennwort <input type=password name=word></label><button>Weiter</button></form>"""
SEARCH = """<input aria-label=Find oninput="show(this.value)"><table id=hits></table><script>
const show = (sought) => hits.innerHTML = ["Zed Young", "Joann Lee", "Ann Lee", "Rosemary Fox"]
  .filter((name) => name.toLowerCase().includes(sought.toLowerCase()))
  .map((name) => `<tr><td>${name}<td><button onclick="report('${name}'); this.remove()">Edit</button>`).join("");
</script>"""
THANKED = Confirmation(effect="write", notices=("Saved",), texts=("Saved",))
COMPLAINT = f"""{FORM}<p class=error role=alert>This code is already taken.</p>
<script>code.value = "A1"; weight.value = "1 kg"</script>"""


@dataclass
class Case:
    outcome: Outcome
    page: str = FORM
    given: dict = field(default_factory=dict)
    answer: tuple | None = (200, "<h1>Saved</h1>")
    """None drops the connection."""
    stored: dict | None = None


CASES = {
    "ordinary": Case(Outcome.WORKED, given={"code": "B2"}, stored={"code": "B2", "weight": "1 kg"}),
    "ordinary by fetch": Case(Outcome.WORKED, BY_FETCH, stored={"code": "A1", "weight": "1 kg"}),
    "option but for accents": Case(
        Outcome.WORKED, given={"weight": "TRES LOURD"}, stored={"code": "A1", "weight": "Très lourd"}
    ),
    "target gone": Case(Outcome.TARGET_MISSING, FORM.replace("<button id=save>Save</button>", "")),
    "another button in its place": Case(Outcome.TARGET_MISSING, FORM.replace(">Save<", ">Shred<")),
    "two matches": Case(
        Outcome.TARGET_MISSING, FORM.replace("<button id=save>Save</button>", 2 * "<button>Save</button>")
    ),
    "near option": Case(Outcome.TARGET_MISSING, given={"weight": "5 kg"}),
    "text cut short": Case(Outcome.FAILED, given={"code": "far too long"}),
    "complaint": Case(Outcome.REFUSED, answer=(200, COMPLAINT)),
    "apology": Case(Outcome.UNKNOWN, answer=(200, "<h1>Leider nicht gespeichert</h1>")),
    "error 500": Case(Outcome.UNKNOWN, answer=(500, "<h1>Oh</h1>")),
    "error 409 by fetch": Case(Outcome.REFUSED, BY_FETCH, answer=(409, "")),
    "no answer to a fetch": Case(Outcome.UNKNOWN, BY_FETCH, answer=None),
    "sign-in first": Case(Outcome.SIGNED_OUT, SIGN_IN),
    "sign-in after sending": Case(Outcome.SIGNED_OUT, answer=(200, SIGN_IN)),
}


@pytest.fixture(params=["replay", "export"])
def run(request, bench):
    def replay(automation, given):
        replay = Replay(automation, bench.stepper, Absent(), Absent(), bench.person, strict=True, patience=1)
        last = conclude(replay.run(values_for(automation, given)), lambda _: None).steps[-1]
        return last.outcome, last.message

    return replay if request.param == "replay" else request.getfixturevalue("run_export")


def parcel_form(bench, *more, confirmation=THANKED):
    bench.open(FORM)
    typing = Type(target=bench.at("#code"), value=Variable(variable="code"))
    choosing = Choose(target=bench.at("#weight"), value=Variable(variable="weight"))
    saving = Act(action=Click(target=bench.at("#save")), confirmation=confirmation)
    return bench.automation(typing, choosing, saving, *more, code="A1", weight="1 kg")


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_form(bench, run, case):
    def save(request):
        if case.answer is None:
            raise ConnectionError
        if case.answer == Case.answer:
            stored.append(dict(parse_qsl(request.body.decode())))
        return case.answer[0], HTML, case.answer[1].encode()

    automation, stored = parcel_form(bench), []
    bench.site.route("/save", save)
    bench.serve(case.page)
    outcome, message = run(automation, case.given)
    assert (outcome, stored) == (case.outcome, [case.stored] if case.stored else []), message


@pytest.mark.parametrize(
    ("listed", "deleted"),
    [(["Flat 14", "Mill 3", "Flat 12"], ["Flat 12"]), (["Flat 14", "Mill 3"], []), (["Flat 120", "Mill 3"], [])],
    ids=["moved", "only its neighbour is left", "only a longer number is left"],
)
def test_a_row(bench, run, listed, deleted):
    def table(names):
        button = """<button onclick="report('{}'); this.closest('tr').remove()">Delete</button>"""
        return f"<table>{''.join(f'<tr><td>{name}<td>{button.format(name)}' for name in names)}</table>"

    bench.open(table(["Flat 12", "Flat 14", "Mill 3"]))
    automation = bench.automation(Click(target=bench.at("button")))
    bench.serve(table(listed))
    outcome, message = run(automation, {})
    assert outcome == (Outcome.WORKED if deleted else Outcome.TARGET_MISSING), message
    assert bench.site.wait_for_reports(len(deleted)) == deleted


@pytest.mark.parametrize(("name", "opened"), [("Ann Lee", ["Ann Lee"]), ("Mary Fox", [])])
def test_a_record_that_is_searched_for(bench, run, name, opened):
    bench.open(SEARCH)
    search = Type(target=bench.at("input"), value=Variable(variable="name"))
    bench.page.driver.execute_script("show('Zed Young')")
    automation = bench.automation(search, Click(target=bench.at("button")), name="Zed Young")
    outcome, message = run(automation, {"name": name})
    assert outcome == (Outcome.WORKED if opened else Outcome.TARGET_MISSING), message
    assert bench.site.wait_for_reports(len(opened)) == opened


def test_a_secret_goes_to_no_other_site(bench, run):
    field = "<input type=password aria-label=Word oninput='report(this.value)'>"
    bench.open(field)
    automation = bench.automation(Type(target=bench.at("input"), value=Secret(secret="word")))
    bench.site.page(field, "/elsewhere")
    bench.site.route("/start", lambda _: (302, {"Location": bench.site.url("/elsewhere", host="localhost")}, b""))
    assert (run(automation, {"word": "tern-Lantern-88"})[0], bench.site.reports) == (Outcome.NEEDS_APPROVAL, [])


@pytest.mark.parametrize(
    ("status", "checked", "outcome"),
    [(200, True, Outcome.WORKED), (200, False, Outcome.UNKNOWN), (500, True, Outcome.UNKNOWN)],
)
def test_a_check_reads_the_message_for_a_step_that_remembers_none(bench, run_export, status, checked, outcome):
    checks = [Check(condition=Presence(subject="Got it"))] if checked else []
    automation = parcel_form(bench, *checks, confirmation=None)
    bench.site.route("/save", lambda _: (status, HTML, b"<p>Got it, thanks.</p>"))
    assert run_export(automation, {})[0] == outcome


@pytest.mark.parametrize(
    "html", [SIGN_IN, "<h1>Konto</h1><form><input aria-label=Adresse><button>Weiter</button></form>"]
)
def test_a_script_says_that_it_holds_no_sign_in(bench, run_export, html):
    automation = parcel_form(bench)
    bench.serve(html)
    assert "has no steps that sign in" in run_export(automation, {})[1]
