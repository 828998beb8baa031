"""Trees, and opening or closing a branch, a section or a drop-down."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from selenium.webdriver import Keys

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import Gestures, Node
from webhand.executor.widgets import ticks
from webhand.executor.widgets.option_matching import Option, OptionError
from webhand.executor.widgets.widget import Widget
from webhand.text.matching import same_text

MOST_OPENED = 60
"""Branches, in search of one name."""
JOINT = re.compile(r"\s*[>›→»]\s*|\s/\s")
Item = dict[str, Any]


def expand(gestures: Gestures, control: Node, on: bool, *, is_veiled: bool = False) -> str:
    """For a control that says whether it is open. An open list may lay a veil over its own control."""

    def is_done() -> bool:
        return bool(gestures.ask("trees", "isOpen", control) == on)

    said = {"label": control.label}
    if is_done():
        return tr("{label} was already open.", **said) if on else tr("{label} was already closed.", **said)
    for way in _ways(gestures, control, on, is_veiled):
        way()
        if gestures.eventually(is_done):
            gestures.await_work()
            return ""
    if on:
        raise StepError(tr("{label} did not open. Try it by hand.", **said))
    raise StepError(tr("{label} did not close. Try it by hand.", **said))


def _ways(gestures: Gestures, control: Node, on: bool, is_veiled: bool) -> list[Callable[[], None]]:
    def click() -> None:
        gestures.click(control)

    def escape() -> None:
        gestures.chord(Keys.ESCAPE)

    if is_veiled:
        return [escape, lambda: gestures.click_over(control)]
    if (item := gestures.ask("trees", "itemOf", control)) is None:
        return [click, escape] if not on else [click]
    # A click on the name may also choose the item, so that comes after the ways that only open it.
    ways: list[Callable[[], None]] = []
    arrow = Keys.RIGHT if on else Keys.LEFT
    if toggle := gestures.ask("trees", "toggleOf", item):
        ways.append(lambda: gestures.click(gestures.part(toggle)))
    if gestures.ask("widgets", "takesFocus", item):
        ways.append(lambda: gestures.keys(gestures.node(item), arrow))
    return [*ways, click, lambda: gestures.chord(arrow), lambda: gestures.click(control, "double")]


def choose(gestures: Gestures, tree: Widget, wanted: str, on: bool = True) -> str:
    """By a name or by a path such as `Finance > 2031 > May`. Closed branches are opened on the way."""
    item = _find(gestures, tree, wanted)
    path, node = " > ".join(item["path"]), gestures.part(item["handle"])
    if box := gestures.ask("trees", "tickOf", item["handle"]):
        return ticks.tick(gestures, gestures.node(box), gestures.part(box), on)
    if gestures.ask("widgets", "isChosenItem", node) is on:
        return tr('"{item}" was already chosen.', item=path) if on else tr('"{item}" was not chosen.', item=path)
    gestures.watch()
    gestures.click(node)
    if gestures.page.dialog() or gestures.eventually(lambda: gestures.ask("widgets", "showsChoice", on)):
        return tr('Chose "{label}".', label=path) if on else ""
    raise StepError(tr('I clicked "{item}", but {label} does not show the change.', item=path, label=tree.label))


def _find(gestures: Gestures, tree: Widget, wanted: str) -> Item:
    names, opened = JOINT.split(wanted.strip()), set[tuple[str, ...]]()
    while True:
        items: list[Item] = gestures.ask("trees", "itemsIn", tree.node)
        found = [item for item in items if _ends_with(item["path"], names) or same_text(item["path"][-1], wanted)]
        closed = [item for item in items if item["open"] is False and tuple(item["path"]) not in opened]
        if any(same_text(item["path"][-1], names[0]) for item in items) and len(names) > 1:
            closed = [one for one in closed if any(_ends_with(one["path"], names[:n]) for n in range(1, len(names)))]
        # A bare name that had to be sought may be in another closed branch too.
        is_settled = found and (not opened or len(names) > 1)
        if is_settled or not closed or len(opened) >= MOST_OPENED:
            break
        opened.add(tuple(closed[0]["path"]))
        expand(gestures, gestures.part(closed[0]["handle"]), True)
    if len(found) != 1:
        options = [Option([" > ".join(item["path"]), item["path"][-1]]) for item in found or items]
        raise OptionError(wanted, tree.label, options)
    return found[0]


def _ends_with(path: Sequence[str], names: Sequence[str]) -> bool:
    return len(path) >= len(names) and all(map(same_text, path[-len(names) :], names))
