"""The browser's own `<select>`."""

import re
from typing import Any

from selenium.common.exceptions import StaleElementReferenceException, UnexpectedAlertPresentException

from webhand.core.codegen import literal
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.executor.gestures import Gestures, Node
from webhand.executor.widgets.option_matching import Option, OptionError, find_option, find_options


def choose(gestures: Gestures, select: Node, wanted: str) -> str:
    """In a list that allows several, what was chosen before stays chosen."""
    options: list[Option] = []
    state: dict[str, Any] = {}

    def equal() -> list[int]:
        state.update(gestures.ask("widgets", "selectOptions", select))
        options[:] = [Option(**option) for option in state["options"]]
        return find_options(wanted, options, multiple=state["multiple"])

    # The options may depend on an earlier choice, and still be loading.
    if not (indexes := gestures.eventually(equal)):
        raise OptionError(wanted, select.label, options)
    for index in indexes:
        pick(gestures, select, index, state if index == indexes[0] else None)
    labels = [options[index].label for index in indexes]
    return "" if labels == [wanted] else tr('Chose "{label}".', label=", ".join(labels))


def remove(gestures: Gestures, select: Node, item: str) -> str:
    state = gestures.ask("widgets", "selectOptions", select)
    options = [Option(**option) for option in state["options"]]
    if (index := find_option(item, options)) is None:
        raise OptionError(item, select.label, options)
    if not options[index].selected:
        return tr('"{item}" was not chosen.', item=item)
    if state["multiple"]:
        gestures.improvised = True
        gestures.note(f"Select({select.code}).deselect_by_visible_text({literal(options[index].label)})")
        gestures.ask("widgets", "optionAt", select, index).click()
    if _is_selected(gestures, select, index):
        raise StepError(tr('{label} still has "{item}". Choose another option instead.', label=select.label, item=item))
    return ""


def pick(gestures: Gestures, select: Node, index: int, state: dict[str, Any] | None = None) -> None:
    """`state` is that of the list, if it has just been read."""
    state = state or gestures.ask("widgets", "selectOptions", select)
    option = state["options"][index]
    label = option["names"][0]
    if option["disabled"]:
        raise StepError(
            tr(
                '"{label}" cannot be chosen in {place} just now. Choose another option.',
                label=label,
                place=select.label,
            )
        )
    if option["selected"]:
        return
    gestures.improvised = True
    for way in (_click_option,) if state["multiple"] or not label else (_type_ahead, _click_option):
        way(gestures, select, index, state)
        if _is_selected(gestures, select, index):
            return
    raise StepError(tr('{place} did not keep "{label}". Try choosing it by hand.', place=select.label, label=label))


def _type_ahead(gestures: Gestures, select: Node, index: int, state: dict[str, Any]) -> None:
    """WebDriver's click on an option makes untrusted events. Typing makes real ones."""
    labels = [option["names"][0] for option in state["options"]]
    initial = labels[index][0].casefold()
    after_current = [*range(state["current"] + 1, len(labels)), *range(state["current"] + 1)]
    if next(other for other in after_current if labels[other].casefold().startswith(initial)) != index:
        # Start next to it, or the page would see the options on the way being chosen.
        gestures.script(f"arguments[0].selectedIndex = {index - 1}", select)
    word = re.match(r"[A-Za-z0-9]*", labels[index])[0]  # type: ignore[index]
    repeats = word[1:2].casefold() == initial  # a repeated letter moves on to the next option
    gestures.keys(select, labels[index][0] if repeats or not word else word)


def _click_option(gestures: Gestures, select: Node, index: int, state: dict[str, Any]) -> None:
    gestures.note(f"Select({select.code}).select_by_visible_text({literal(state['options'][index]['names'][0])})")
    gestures.ask("widgets", "optionAt", select, index).click()


def _is_selected(gestures: Gestures, select: Node, index: int) -> bool:
    try:
        options = gestures.ask("widgets", "selectOptions", select)["options"]
    except (StaleElementReferenceException, UnexpectedAlertPresentException):
        return True  # the choice made the page load, redraw or ask something
    return index < len(options) and bool(options[index]["selected"])
