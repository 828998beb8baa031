"""The person shows what they mean on the page itself: by doing it, or by pointing at it."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from webhand.automation.format import Automation, PageList, SavedStep
from webhand.automation.naming import named_for_its_steps
from webhand.automation.wording import step_words
from webhand.core.errors import SetupError, StoppedError
from webhand.core.i18n import tr, translatable
from webhand.core.observations import Element
from webhand.core.targets import Target
from webhand.ui.controllers.run_state import Heading, Notice, Offer
from webhand.ui.controllers.runner import Runner

if TYPE_CHECKING:
    from webhand.browser.page import Page
    from webhand.runtime.session import Session

T = TypeVar("T")
POLL_SECONDS = 0.2


def record(runner: Runner, done: Callable[[Automation], object]) -> None:
    """Record until Stop is pressed."""

    def finished(recording: Automation) -> None:
        runner.state.heading.send(None)
        if not recording.steps:
            raise SetupError(tr("Nothing was recorded. Press Record, then click and type on the page."))
        done(named_for_its_steps(recording))

    if runner.state.browser.value != "embedded":
        back = Offer(translatable("Use the built-in browser"), lambda: runner.use_browser("embedded"))
        runner.state.notice.send(Notice(tr("Only the built-in browser can record. What it records runs in any."), back))
        return
    runner.enough_recorded.clear()
    runner.start("recording", lambda session: _record(runner, session), finished)


def point_at_element(runner: Runner, inside: PageList | None, done: Callable[[Target], object]) -> None:
    """With a list, the target is that part of whichever item is being repeated."""

    def describe(page: "Page", element: Element) -> Target:
        from webhand.automation.page_lists import within_item

        return within_item(page, inside, element) if inside else page.target(element)

    point_at(runner, describe, done)


def point_at_value(
    runner: Runner, automation: Automation, inside: PageList | None, done: Callable[[Target], object]
) -> None:
    """As `point_at_element`, for what is only read. Where it can be, it is known by its label."""

    def describe(page: "Page", element: Element) -> Target:
        from webhand.automation.labelled_values import target_to_read
        from webhand.automation.page_lists import item_path, within_item
        from webhand.automation.record_finder import typed_texts

        if inside and item_path(part := within_item(page, inside, element)):
            return part
        return target_to_read(page, element, typed_texts(automation))

    point_at(runner, describe, done)


def point_at_list(runner: Runner, done: Callable[[PageList], object]) -> None:
    def describe(page: "Page", element: Element) -> PageList:
        from webhand.automation.page_lists import list_around

        if found := list_around(page, element):
            return found
        raise SetupError(tr("That is not one of several alike. Try again, and point at an item of a list or table."))

    point_at(runner, describe, done, at_list=True)


def _record(runner: Runner, session: "Session") -> Automation:
    from selenium.common.exceptions import WebDriverException

    from webhand.automation.recorder import Recorder

    recorder, start = Recorder(session.page), session.address()
    recorder.start()
    steps: tuple[SavedStep, ...] = ()
    runner.tell(runner.state.heading, Heading(translatable("Recording"), "recording"))
    runner.tell(runner.state.recorded, [])
    # A page that hangs or crashes must not cost what has been recorded.
    while not runner.enough_recorded.wait(POLL_SECONDS):
        with suppress(WebDriverException):
            if (latest := recorder.poll()) != steps:
                steps = latest
                runner.tell(runner.state.recorded, [step_words(step) for step in steps])
    with suppress(WebDriverException):
        return recorder.finish()
    return Automation(name="Recording", start=start, steps=steps)


def point_at(
    runner: Runner, describe: Callable[["Page", Element], T], done: Callable[[T], object], *, at_list: bool = False
) -> None:
    """Let the person click something, and hand `done` what `describe` makes of it on the worker."""

    def job(session: "Session") -> T:
        return describe(session.page, await_click(runner, session.page))

    runner.state.points_at_list = at_list
    runner.start("preparing", job, done)


def await_click(runner: Runner, page: "Page") -> Element:
    """On the worker."""
    from webhand.automation.picker import Picker, point

    Picker(page).start()  # Only then may the person be told that a click is safe.
    runner.enter("pointing")
    if (element := point(page)) is None:
        raise StoppedError
    return element
