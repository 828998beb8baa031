"""The page's own alert, confirm and prompt boxes."""

from contextlib import suppress

from selenium.common.exceptions import WebDriverException

from webhand.browser.page import Page
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.observations import LEAVE_WARNING, Dialog
from webhand.executor.gestures import Gestures, Wanted
from webhand.policy.gate import Gate

LONGEST_WAIT = 5.0
MOST_LEFT_OVER = 30


def asking(dialog: Dialog) -> str:
    return tr('The page asks: "{text}"', text=dialog.text)


def refuse_if_open(page: Page) -> None:
    if dialog := page.dialog():
        raise StepError(tr("{dialog} Answer OK or Cancel first.", dialog=asking(dialog)))


def dismiss_left_over(page: Page) -> None:
    """A dialog that an earlier run left open must not hold up the next."""
    with suppress(WebDriverException):  # If it matters, the next action says so.
        for _ in range(MOST_LEFT_OVER):
            page.driver.switch_to.alert.dismiss()


def answer(gestures: Gestures, gate: Gate, *, accept: bool, text: Wanted | None, patience: float) -> None:
    dialog = gestures.until(gestures.page.dialog, min(patience, LONGEST_WAIT))
    if dialog is None:
        raise StepError(tr("The page is not asking anything. If it shows a box of its own, say which button to click."))
    if accept and dialog.text != LEAVE_WARNING:
        gate.allow_agreeing(dialog.text)
    alert = gestures.driver.switch_to.alert
    if accept and text:
        try:
            alert.send_keys(text.text)
        except WebDriverException as error:
            raise StepError(tr("{dialog} It takes no text. Answer OK or Cancel.", dialog=asking(dialog))) from error
        gestures.note(f"driver.switch_to.alert.send_keys({text.code})")
    gestures.note(f"driver.switch_to.alert.{'accept' if accept else 'dismiss'}()")
    (alert.accept if accept else alert.dismiss)()
