"""Telling from a page's controls that the site wants the person to sign in."""

import re
from collections.abc import Sequence

from webhand.automation.format import Automation, Pause
from webhand.automation.step_tree import step_target, walk
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.outcomes import Outcome

SIGNED_OUT = tr("The site is asking you to sign in.")
MOST_SIGN_IN_FIELDS = 2
_MARGINS = ("header", "nav", "aside", "footer")
_SIGN_IN = re.compile(r"(sign|log) ?(in|on)", re.IGNORECASE)


class SignedOutError(StepError):
    outcome = Outcome.SIGNED_OUT

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message or tr("{problem} Sign in by hand in webhand's window, then run this again.", problem=SIGNED_OUT)
        )


def is_sign_in_page(elements: Sequence[Element]) -> bool:
    """Whether the page's own content is a form of a password and at most one other field."""
    fields = [each for each in elements if each.visibility != "hidden" and each.description.role == "textbox"]
    return any(
        sum(other.form == field.form for other in fields) <= MOST_SIGN_IN_FIELDS
        for field in fields
        if field.description.input_type == "password" and field.description.region not in _MARGINS
    )


def signs_in(automation: Automation) -> bool:
    """Whether its own steps may sign in: one types a password, or waits for the person."""
    steps = [step for _, step in walk(automation.steps, enabled_only=True)]
    fields = [target.description.input_type for step in steps if (target := step_target(step))]
    return "password" in fields or any(isinstance(step, Pause) for step in steps)


def offers_sign_in(elements: Sequence[Element]) -> bool:
    return any(_SIGN_IN.fullmatch(each.description.name) for each in elements if each.visibility != "hidden")
