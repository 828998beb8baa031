import sys
from types import SimpleNamespace

import pytest

from support.automations import target
from webhand.automation.approval import approve
from webhand.automation.format import Act, Automation, NotImported, Pause
from webhand.cli.terminal import ask_for_secrets
from webhand.core.actions import Click, GoTo, Type
from webhand.core.errors import SetupError
from webhand.core.values import Secret
from webhand.runtime.secrets import find_secret
from webhand.storage.vault import Vault
from webhand.ui.controllers.replays import secrets_to_ask
from webhand.ui.controllers.scheduler import check_unattended

START = "https://example.org/"
PAYING = Automation(name="", start=START, steps=(Act(action=Click(target=target("Pay now", "button"))),))


@pytest.mark.parametrize(
    ("automation", "cure"),
    [
        (Automation(name=""), "a start page"),
        (Automation(name="", start=START, steps=(Pause(),)), "the step that pauses"),
        (
            Automation(
                name="", start=START, steps=(Act(action=Type(target=target("PIN"), value=Secret(secret="pin"))),)
            ),
            "type the pin",
        ),
        (Automation(name="", start=START, steps=(NotImported(command="go()", reason=""),)), "was not imported"),
        (PAYING, "nobody is there to allow it"),
    ],
)
def test_what_needs_a_person_cannot_be_scheduled(automation, cure):
    with pytest.raises(SetupError, match=cure):
        check_unattended(automation)


def test_steps_that_are_approved_can_be():
    approve(PAYING, ["pay"])
    assert check_unattended(PAYING) is None


def test_a_pause_for_a_code_can_be_once_its_key_is_saved(system_keyring):
    automation = Automation(name="", start=START, steps=(Pause(code_field=target("Code")),))
    with pytest.raises(SetupError, match="the step that pauses"):
        check_unattended(automation)
    Vault().save("one_time_key", "example.org", "MFRGGZDFMZTWQ2LK")
    assert check_unattended(automation) is None


def test_a_secret_of_a_step_that_is_switched_off_is_not_needed():
    signing_in = Act(action=Type(target=target("PIN"), value=Secret(secret="pin")), enabled=False)
    assert check_unattended(Automation(name="", start=START, steps=(signing_in,))) is None


def test_a_secret_that_is_saved_for_another_site_is_still_wanted(system_keyring):
    Vault().save("password", "example.org", "tern-Lantern-88")
    typing = Act(action=Type(target=target("Password"), value=Secret(secret="password")))
    at_home = Automation(name="", start="https://login.example.org/", steps=(typing,))
    abroad = Automation(name="", start="https://example.com/", steps=(typing,))
    moving = Automation(name="", start=START, steps=(Act(action=GoTo(value="example.com/in")), typing))

    assert [secrets_to_ask(each) for each in (at_home, abroad, moving)] == [[], ["password"], ["password"]]
    assert check_unattended(at_home) is None
    with pytest.raises(SetupError, match=r"Save it for example\.com"):
        check_unattended(abroad)


def test_what_the_terminal_asks_for_goes_to_its_own_site_alone(system_keyring, monkeypatch):
    Vault().save("password", "example.org", "saved")
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr("webhand.cli.terminal.getpass", lambda _: "typed")
    monkeypatch.setattr("webhand.runtime.secrets._lent_by_site", {})

    ask_for_secrets([("password", "example.org"), ("password", "example.com")], {})
    assert find_secret("password") == {"example.org": "saved", "example.com": "typed"}
