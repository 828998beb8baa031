"""Steps repeated for each item of a list."""

from collections.abc import Iterator, Sequence

from webhand.automation.comparisons import read_list
from webhand.automation.format import PageList, Repeat
from webhand.automation.page_lists import Item, list_remains, listed_items
from webhand.automation.steps.context import Context, Run
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.steps import StepEvent

EMPTY_LIST_PATIENCE = 3.0


def for_each(step: Repeat, context: Context) -> Iterator[StepEvent]:
    run = context.run
    items, outer = context.left_over() or _items(step, run), run.aim.item
    yield context.finish(tr("%n item(s).", "", len(items)))
    for item, first in context.rounds(items):
        run.values.variables[step.name] = item if isinstance(item, str) else item.text
        run.aim.item = outer if isinstance(item, str) else item
        if not (yield from run.run_steps(step.steps, context.path, first)):
            break
    run.aim.item = outer


def _items(step: Repeat, run: Run) -> Sequence[Item | str]:
    source, page = step.items, run.stepper.page
    if not isinstance(source, PageList):
        return read_list(run.values.resolve(source))
    page.settle()
    texts = [text for text, _ in run.aim.wait_for(lambda: listed_items(page, source), EMPTY_LIST_PATIENCE)]
    if not texts and not list_remains(page, source):
        raise StepError(
            tr(
                "{label} is no longer on the page. Point at one of its items again.",
                label=source.label or tr("The list"),
            )
        )
    return [Item(page, source, texts, index) for index in range(len(texts))]
