import pytest

from support.automations import target
from webhand.automation.approval import with_approval
from webhand.automation.format import Act, Automation, Pause
from webhand.core.actions import Click, Type
from webhand.core.errors import SetupError
from webhand.core.values import Secret
from webhand.runtime.schedules import check_unattended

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
        (PAYING, "nobody is there to allow it"),
    ],
)
def test_what_needs_a_person_cannot_be_scheduled(automation, cure):
    with pytest.raises(SetupError, match=cure):
        check_unattended(automation)


def test_steps_that_are_approved_can_be():
    assert check_unattended(with_approval(PAYING, approved=True)) is None


def test_a_secret_of_a_step_that_is_switched_off_is_not_needed():
    signing_in = Act(action=Type(target=target("PIN"), value=Secret(secret="pin")), enabled=False)
    assert check_unattended(Automation(name="", start=START, steps=(signing_in,))) is None
