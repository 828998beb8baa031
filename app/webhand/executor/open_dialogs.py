"""A run is not done while the page waits in a dialog: what comes after the dialog has not happened yet."""

import time
from collections.abc import Iterator

from webhand.browser.launcher import dialog_only_informs
from webhand.core.actions import AnswerDialog
from webhand.core.i18n import tr
from webhand.core.observations import LEAVE_WARNING
from webhand.core.outcomes import Outcome
from webhand.core.steps import Started, Step, StepEvent
from webhand.core.values import Values
from webhand.executor.dialogs import asking
from webhand.executor.stepper import Stepper

CLOSE = tr("Close the page’s message")
ANSWER = tr("Answer the page’s question")
WAIT = tr("Wait for the page to save")
MOST_MESSAGES = 5


def tie_up(stepper: Stepper) -> Iterator[StepEvent]:
    """Close messages, which leave no choice. A question is for the person, and fails the run."""
    page, values = stepper.page, Values()
    values.masker = page.secrets
    for _ in range(MOST_MESSAGES):
        if not (page.dialog() and dialog_only_informs(page.driver)):
            break
        yield Started(CLOSE)
        if not (yield from stepper.perform(CLOSE, AnswerDialog(accept=False), values, since=time.monotonic())):
            return
    if (dialog := page.dialog()) and dialog.text == LEAVE_WARNING:
        yield from stepper.answer_warning(values)
    elif dialog:
        yield Started(ANSWER)
        message = tr("{dialog} It is still waiting. Answer OK or Cancel, as a step of its own.", dialog=asking(dialog))
        yield stepper.finish(Step(ANSWER, Outcome.FAILED, message=message), values)
    elif changes := stepper.executor.late_changes():
        yield Started(WAIT)
        yield stepper.finish(Step(WAIT, Outcome.WORKED, incidental=True, changes=tuple(changes)), values)
