"""A code that is entered with one box for each character."""

import re

from selenium.webdriver import Keys

from webhand.core.codegen import SELECT_ALL
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import SECOND_THOUGHTS, Gestures, Wanted
from webhand.executor.widgets.widget import Widget

HIDDEN = frozenset("•●*")


def fill(gestures: Gestures, widget: Widget, wanted: Wanted) -> str | None:
    """From the box that was named. None if the boxes set no limit, and the text is for this one alone."""
    row = gestures.ask("widgets", "boxesFrom", widget.node)
    count = row["count"]
    code = wanted.text if len(wanted.text) == count else re.sub(r"[\s-]", "", wanted.text)
    if not row["limited"] and len(code) != count:
        return None
    if len(code) not in (0, 1, count):
        raise StepError(
            tr(
                "{label} has {count} boxes, but the code has {length} characters. Check the code.",
                label=widget.label,
                count=count,
                length=len(code),
            )
        )
    source = wanted.code if code == wanted.text else f'"".join(({wanted.code}).replace("-", " ").split())'
    for place in range(len(code)) if code else reversed(range(count)):
        # Each box is found anew: pages move the focus, or do not, and may draw the boxes again after every key.
        box = gestures.ask("widgets", "boxes")[place : place + 1]
        if not box:
            raise _not_taken(widget)
        key = Wanted(code[place], f"({source})[{place}]") if code else Keys.BACKSPACE
        gestures.keys(gestures.node(box[0]), *SELECT_ALL, key)
    gestures.await_work(SECOND_THOUGHTS)
    if not (held := gestures.ask("widgets", "boxValues")):
        return tr("The page moved on as soon as it had the whole code.")
    expected = list(code) or [""] * count
    is_kept = (
        shown.casefold() == one.casefold() or (one and shown in HIDDEN)
        for shown, one in zip(held, expected, strict=False)
    )
    if len(held) != count or not all(is_kept):
        raise _not_taken(widget)
    return ""


def _not_taken(widget: Widget) -> StepError:
    return StepError(tr("{label} did not keep the code. It may be wrong, or out of date.", label=widget.label))
