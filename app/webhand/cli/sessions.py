"""Carrying out a run from the command line."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from webhand.cli.output import note, show_progress
from webhand.cli.terminal import person_at_terminal
from webhand.core.steps import RunEvent, RunResult

if TYPE_CHECKING:
    from webhand.runtime.session import Session


def carry_out(
    job: "Callable[[Session], Iterable[RunEvent]]",
    *,
    browser: str,
    headless: bool,
    yes: bool,
    model: str | None,
    embedder: str | None,
    vision: str | None = None,
) -> RunResult:
    """Open a browser, do the job's steps with progress on standard error, and close it.

    `vision` names the vision model. Empty is the default one, and None is text mode.
    """
    result = RunResult("stopped")
    try:
        from webhand.runtime.session import open_session

        person = person_at_terminal(yes=yes, headless=headless)
        with open_session(person, browser=browser, headless=headless, model=model, embedder=embedder) as session:
            if vision is not None:
                session.models.use_vision(vision).load()  # a bad choice is refused before anything is touched
            result = session.run(job(session), show_progress)
            for notice in session.models.notices:
                note(notice)
    except KeyboardInterrupt:
        note("Interrupted.")
    return result
