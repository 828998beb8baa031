"""Where a secret may go, and where it never appears."""

import io
import json
import stat

import keyring
import pytest
from keyring.backends import chainer, null

from support.keyrings import InMemory
from webhand.automation.files import to_json
from webhand.automation.from_run import automation_from_run
from webhand.cli.main import main
from webhand.core.errors import SetupError
from webhand.core.models import Prompt
from webhand.core.steps import Ending, Plan, PlanItem, Source
from webhand.core.values import Values
from webhand.export.scripts import pytest_file
from webhand.policy.passwords import without_possible_passwords
from webhand.policy.redaction import without_secrets
from webhand.runtime.failures import explain
from webhand.runtime.requests import StepsRequest
from webhand.runtime.secrets import run_values
from webhand.storage.folders import home_folder
from webhand.storage.vault import Vault

SECRET = "tern-Lantern-88"
FIELD = "<input type=password aria-label=Password onchange='report(this.value)'>"
TYPING = ["Type {password} into Password"]


def elsewhere(address):
    return address.replace("127.0.0.1", "localhost")


@pytest.fixture
def from_environment(monkeypatch):
    monkeypatch.setenv("WEBHAND_SECRET_PASSWORD", SECRET)
    return run_values({})


@pytest.mark.parametrize("backend", [InMemory, null.Keyring, chainer.ChainerBackend])
def test_only_the_systems_keyring_is_used(backend, monkeypatch, home):
    monkeypatch.setattr(keyring.backend, "get_all_keyring", lambda: [null.Keyring()])
    keyring.set_keyring(backend())
    with pytest.raises(SetupError, match="no keyring"):
        Vault().save("password", "example.org", SECRET)
    assert Vault().saved() == ()


def test_each_site_gets_its_own_saved_secret_and_no_other_site_any(session, site, system_keyring, home):
    here, vault = site.page(FIELD), Vault()
    vault.save("password", "example.org", "other-Text-11")
    vault.save("password", here, SECRET)
    vault.save("password", "example.net", "other-Text-22")
    assert session.run(StepsRequest(TYPING, run_values({}), here)).status == "done"
    refused = session.run(StepsRequest(TYPING, run_values({}), elsewhere(here)))
    assert (refused.status, site.wait_for_reports()) == ("failed", [SECRET])
    assert "is saved for example.org" in refused.steps[-1].message
    assert not any(SECRET.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


@pytest.mark.parametrize("way", ["frame", "redirect", "form"])
def test_a_secret_from_the_environment_stays_on_the_named_site(way, session, site, from_environment):
    other = elsewhere(site.page(FIELD))
    address = {
        "frame": site.page(f"<iframe src={other}></iframe>"),
        "redirect": site.route("/moved", lambda _: (302, {"Location": other}, b"")),
        "form": site.page(f"<form action={other}>{FIELD}</form>"),
    }[way]
    result = session.run(StepsRequest(TYPING, from_environment, address))
    assert (result.status, site.reports) == ("needs_approval", [])


def test_the_environment_can_name_its_site(session, site, from_environment, monkeypatch):
    other = elsewhere(site.page(FIELD))
    monkeypatch.setenv("WEBHAND_SITE_PASSWORD", f"example.org, {other}")
    assert session.run(StepsRequest(TYPING, from_environment, site.page(f"<iframe src={other}>"))).status == "done"
    assert site.wait_for_reports() == [SECRET]


def test_a_planner_types_a_password_into_no_open_field(plan, site, from_environment):
    address = site.page("<input aria-label=Comment oninput='report(this.value)'>")
    result = plan("Sign in with {password}", address, "Type {password} into Comment", values=from_environment)
    assert (result.status, site.reports) == ("needs_approval", [])


def test_a_secret_that_the_page_shows_is_in_no_picture_step_automation_or_code(session, site, from_environment):
    address = site.page(
        """<input type=password aria-label=Password id=word> <input aria-label=Hint>
        <button onclick="this.textContent = `Hide ${word.value}`; this.onclick = () => this.remove()">Show</button>"""
    )
    steps = [*TYPING, "Click Show", f'Click "Hide {SECRET}"', "Type {password} into Hint"]
    result = session.run(StepsRequest(steps, from_environment, address))
    assert (result.status, [bool(step.screenshot) for step in result.steps]) == ("done", [True, False, True, False])
    automation = automation_from_run("Echo", address, result.steps, from_environment)
    kept = f"{result!r}{to_json(automation).decode()}{pytest_file('Echo', [automation])}"
    assert SECRET.lower() not in kept.lower()


def test_no_model_is_shown_a_password_in_free_wording_or_its_echo(session, site, monkeypatch):
    def note(*question, **options):
        shown.append(repr((question, options)))
        raise SetupError("It has seen enough.")

    shown, language, embedder = [], session.models.language, session.models.embedder
    for model, call in ((language, "choose"), (language, "generate"), (embedder, "embed")):
        monkeypatch.setattr(model, call, note)
    address = site.page(f"{FIELD}<button>Keep {SECRET}</button>")
    session.run(StepsRequest([f"oh, and my password is {SECRET}", "hang on to it"], Values(), address))
    for ask in (
        lambda: session.language.generate(Prompt(""), SECRET, grammar=f'root ::= ["] "{SECRET}"'),
        lambda: session.language.choose(Prompt(""), "Which?", [SECRET]),
    ):
        with pytest.raises(SetupError):
            ask()
    assert len(shown) >= 3
    assert SECRET.lower() not in "".join(shown).lower()


def test_plans_answers_and_the_log_hold_none(home):
    values = Values()
    values.keep_secret("password", SECRET)
    reports = Plan((PlanItem(SECRET),), (SECRET,)), Ending("done", SECRET, Source(f"/?p={SECRET}", SECRET))
    explain(ValueError(f"Cannot type {SECRET}"))
    log = (home / "webhand.log").read_text()
    assert "Cannot type" in log
    assert SECRET not in log + repr([without_secrets(report, values.mask) for report in reports])


def test_the_data_folder_is_closed_to_others(home):
    home.mkdir()
    home.chmod(0o755)
    assert stat.S_IMODE(home_folder().stat().st_mode) == 0o700


def test_the_command_line_saves_shows_and_erases(system_keyring, monkeypatch, capsys):
    def privacy(*arguments):
        with pytest.raises(SystemExit, match=r"^0$"):
            main(["privacy", *arguments])
        return capsys.readouterr().out

    monkeypatch.setattr("sys.stdin", io.StringIO(f"{SECRET}\n"))
    privacy("remember", "password", "--site", "https://mail.example.co.uk/inbox")
    privacy("block", "Ads.example.org")
    shown = json.loads(privacy("show", "--json"))
    assert shown["secrets"] == [{"name": "password", "site": "example.co.uk"}]
    assert (shown["sites"]["blocked"], list(system_keyring.held.values())) == (["ads.example.org"], [SECRET])
    privacy("erase", "secrets", "history", "cookies")
    assert (system_keyring.held, Vault().saved()) == ({}, ())


@pytest.mark.parametrize(
    "goal",
    ["Log in as ann with swordfish and renew it", "Renew it, user ann, password swordfish", "Sign me in: swordfish"],
)
def test_a_goal_about_signing_in_is_not_kept_in_the_persons_words(goal):
    assert without_possible_passwords(goal, "Click Renew") == "Click Renew"
