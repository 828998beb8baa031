"""The person shows what they mean on the page itself: by doing it, or by pointing at it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from webhand.automation.format import Automation, PageList
from webhand.automation.wording import step_words
from webhand.core.errors import SetupError, StoppedError
from webhand.core.observations import Element
from webhand.core.targets import Target
from webhand.runtime.runner import Runner
from webhand.runtime.state import Heading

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
            raise SetupError("Nothing was recorded. Press Record, then click and type on the page.")
        done(recording)

    runner.enough_recorded.clear()
    runner.start("recording", lambda session: _record(runner, session), finished)


def point_at_element(runner: Runner, inside: PageList | None, done: Callable[[Target], object]) -> None:
    """With a list, the target is that part of whichever item is being repeated."""

    def describe(page: "Page", element: Element) -> Target:
        from webhand.automation.page_lists import within_item

        return within_item(page, inside, element) if inside else page.target(element)

    _point(runner, describe, done)


def point_at_list(runner: Runner, done: Callable[[PageList], object]) -> None:
    def describe(page: "Page", element: Element) -> PageList:
        from webhand.automation.page_lists import list_around

        if found := list_around(page, element):
            return found
        raise SetupError("That is not one of several alike. Try again, and point at an item of a list or table.")

    _point(runner, describe, done)


def _record(runner: Runner, session: "Session") -> Automation:
    from webhand.automation.recorder import Recorder

    recorder = Recorder(session.page)
    recorder.start()
    shown: list[str] = []
    runner.tell(runner.state.heading, Heading("Recording", "recording"))
    runner.tell(runner.state.recorded, shown)
    while not runner.enough_recorded.wait(POLL_SECONDS):
        if (words := [step_words(step) for step in recorder.poll()]) != shown:
            runner.tell(runner.state.recorded, shown := words)
    return recorder.finish()


def _point(runner: Runner, describe: Callable[["Page", Element], T], done: Callable[[T], object]) -> None:
    def job(session: "Session") -> T:
        from webhand.automation.pointing import point

        if (element := point(session.page)) is None:
            raise StoppedError
        return describe(session.page, element)

    runner.start("pointing", job, done)
