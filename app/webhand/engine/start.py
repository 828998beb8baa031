"""The page that a run starts on."""

from webhand.core.actions import GoTo
from webhand.core.errors import SetupError, StepError
from webhand.core.values import Values
from webhand.engine.hands import Hands


def open_start_page(hands: Hands, address: str) -> None:
    """Opening it is set-up, not one of the run's steps."""
    hands.dismiss_dialogs()
    try:
        *_, arrival = hands.perform(GoTo(value=address), Values())
    except StepError as error:
        raise SetupError(str(error)) from error
    if not arrival.success:
        raise SetupError(arrival.message)
