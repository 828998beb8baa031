"""From steps that were done on one record of a list to a "for each" over all of them."""

from typing import NamedTuple

from selenium.webdriver.remote.webelement import WebElement

from webhand.automation.format import Act, Automation, ForEach, PageList, SavedStep
from webhand.automation.listed_records import naming, records_shown
from webhand.automation.page_lists import item_path, list_around, within_item
from webhand.automation.stages import looks_up, opens_record
from webhand.automation.step_tree import step_target, with_target
from webhand.automation.steps.for_each_record import journal_job
from webhand.automation.variables import names_in_use, values_for
from webhand.browser.page import Page
from webhand.core.actions import Click
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.values import fresh_name
from webhand.storage.item_journal import new_job, open_item_journal


class Generalised(NamedTuple):
    automation: Automation
    position: int
    """That of the new step, which is the last."""
    shown_on: str
    """The record that the steps were done on, which is noted as done. Empty if the open page does not have it."""


def empty_for_each(page: Page, automation: Automation, element: Element) -> ForEach:
    """Over the list that the element is in."""
    if (items := list_around(page, element)) is None or (item := _item_around(page, items, element)) is None:
        raise SetupError(tr("That is not one of several alike. Try again, and point at an item of a list or table."))
    named_by, parameters = naming(page, items, item)
    name = fresh_name("record", names_in_use(automation))
    return ForEach(items=items, name=name, job=new_job(), named_by=named_by, parameters=parameters)


def generalised(page: Page, automation: Automation, loop: ForEach) -> Generalised | None:
    """With the list open: the loop takes the first step that is in one of its items, and all that follow."""
    steps = automation.steps
    for exact in (True, False):  # The record may have left the list through those very steps.
        for index, step in enumerate(steps):
            if element := _in_an_item(page, loop.items, step, exact=exact):
                body = _for_any_item(page, loop.items, steps[index:], element)
                made = (*steps[:index], loop.model_copy(update={"steps": body}))
                automation = automation.model_copy(update={"steps": made})
                return Generalised(automation, index, _note_as_done(page, automation, element) if exact else "")
    return None


def _in_an_item(page: Page, items: PageList, step: SavedStep, *, exact: bool) -> Element | None:
    """Unless `exact`, whatever now stands in the target's place."""
    if (target := step_target(step)) is None or target.frames != items.frames or not target.locators:
        return None
    if exact:
        # The steps may have changed the rest of its row.
        about = target.description
        named = [each for each in page.find_text(about.name) if each.description.name == about.name]
        element = page.locate(target) or (named[0] if about.role == "link" and len(named) == 1 else None)
    else:
        page.enter(items.frames)
        node = page.call("lists", "at", target.shadows, target.locators[-1].model_dump())
        element = page.inspect(node) if node else None
    fits = element and element.description.role == target.description.role and _item_around(page, items, element)
    return element if fits else None


def _item_around(page: Page, items: PageList, element: Element) -> WebElement | None:
    item: WebElement | None = page.call("lists", "holder", page.handle(element), items.shadows, items.selector)
    return item


def _for_any_item(page: Page, items: PageList, steps: tuple[SavedStep, ...], first: Element) -> tuple[SavedStep, ...]:
    """Up to the first link that is followed, targets in the item become that part of any item."""
    made = list(steps)
    for index, step in enumerate(steps):
        if element := _in_an_item(page, items, step, exact=True) if index else first:
            part = within_item(page, items, element)
            made[index] = with_target(step, part) if item_path(part) else step
        if opens_record(made[index]):
            made[index] = made[index].model_copy(update={"words": step.words or tr("Open the record")})
        target = step_target(step)
        if isinstance(step, Act) and isinstance(step.action, Click) and target and target.description.role == "link":
            break
    return tuple(made)


def _note_as_done(page: Page, automation: Automation, element: Element) -> str:
    *earlier, loop = automation.steps
    assert isinstance(loop, ForEach)
    item = _item_around(page, loop.items, element)
    shown = records_shown(page, loop.items, loop.named_by, loop.parameters)
    if (record := next((each for each in shown if each.node == item), None)) is None:
        return ""
    if not looks_up(loop.steps):
        with open_item_journal(journal_job(automation, (len(earlier),), values_for(automation))) as journal:
            journal.note(record.key, "done")
    return record.text
