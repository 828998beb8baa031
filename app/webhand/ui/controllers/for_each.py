"""Turning what the person showed on one record into a "for each" over its list."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from webhand.automation.format import Automation, ForEach
from webhand.automation.step_tree import StepPath
from webhand.core.i18n import tr, translatable
from webhand.core.observations import Element
from webhand.ui.controllers import recording
from webhand.ui.controllers.library_model import LibraryModel
from webhand.ui.controllers.run_state import Notice
from webhand.ui.controllers.runner import Runner

if TYPE_CHECKING:
    from webhand.automation.generalising import Generalised
    from webhand.browser.page import Page
    from webhand.runtime.session import Session


def point_at_records(runner: Runner, library_model: LibraryModel, added: Callable[[StepPath], None]) -> None:
    """If no step is in the list yet, the person is asked to show them."""
    automation = library_model.editor.automation

    def describe(page: "Page", element: Element) -> "tuple[ForEach, str, Generalised | None]":
        from webhand.automation.generalising import empty_for_each, generalised

        loop = empty_for_each(page, automation, element)
        return loop, page.address(), generalised(page, automation, loop)

    def pointed(found: "tuple[ForEach, str, Generalised | None]") -> None:
        loop, address, made = found
        if made:
            keep(made)
            return
        recording.record(runner, lambda shown: recorded(loop, address, shown))
        runner.state.notice.send(Notice(tr("Now do it for one record of that list, then press Stop.")))

    def recorded(loop: ForEach, address: str, shown: Automation) -> None:
        library_model.editor.insert((len(automation.steps),), *shown.steps)
        longer = library_model.editor.automation

        def job(session: "Session") -> "Generalised | None":
            from webhand.automation.generalising import generalised

            session.visit(address)
            return generalised(session.page, longer, loop)

        runner.start("preparing", job, keep)

    def keep(made: "Generalised | None") -> None:
        if made is None:
            runner.state.notice.send(Notice(tr("None of the steps is in an item of that list."), bad=True))
            return
        library_model.editor.apply(translatable("Do it for each record"), made.automation)
        added((made.position,))
        runner.state.notice.send(
            Notice(
                tr("These steps now run for each record. The one that you showed them on counts as done.")
                if made.shown_on
                else tr(
                    "These steps now run for each record. I did not see the one that you showed them on, so if it is "
                    "still in the list, it will be done again."
                )
            )
        )

    recording.point_at(runner, describe, pointed, at_list=True)
