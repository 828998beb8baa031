"""Literal commands that only a certain kind of widget gives a meaning, such as `Remove Legal from Departments`.

Their verbs have everyday meanings too, so each holds only if the page has that widget under exactly that name.
"""

import re
from collections.abc import Callable, Sequence

from webhand.core.observations import Element
from webhand.executor.widgets.option_matching import items_of
from webhand.executor.widgets.tree import JOINT
from webhand.grounding.candidates import Candidate, Kind, Recent, shape_of
from webhand.grounding.exact_names import exact_matches
from webhand.grounding.intents import Intent
from webhand.instructions.understanding.commands import Form, read_form, readings
from webhand.text.instructions import unquoted
from webhand.text.words import naming_terms, spoken

Found = tuple[Intent, Sequence[Candidate]]
CONTAINER = re.compile(r"^the | (?:column|list|lane|folder|branch|section|panel|picker)$", re.IGNORECASE)
THE_OPEN_ONE = re.compile(r"it|the (?:drop-?down(?: list| menu)?|list)", re.IGNORECASE)
SEVERAL = Form("choose", "choose|select|pick|tick|check")


def widget_command(said: str, candidates: Sequence[Candidate], recent: Recent) -> Found | None:
    """The reading, with the controls that fit it equally."""
    for form, fits in _FORMS:
        for intent in filter(lambda one: not one.lacks_value, read_form(form, said)):
            fitting = [one for one in candidates if fits(intent, one, candidates)]
            if not _goes_on(intent) and (named := _named(intent, fitting, recent)):
                return intent, named
    return _several_choices(said, candidates, recent)


def _several_choices(said: str, candidates: Sequence[Candidate], recent: Recent) -> Found | None:
    """`Select Derby, Leeds and York`, in the list that is named, is open or offers them all."""
    in_named_list = read_form(Form("choose", SEVERAL.opening, "in|from|under|as|for"), said)
    for intent in [*in_named_list, *read_form(SEVERAL, said)]:
        value = intent.value or intent.words
        items = items_of(value)
        is_one_label = any(spoken(one.name) == spoken(value) for one in candidates)
        if len(items) < 2 or is_one_label or any(map(readings, items)):
            continue
        lists = [one for one in candidates if _offers_choices(one)]
        owners = _named(intent, lists, recent) if intent.value else _owner_of(items, candidates, recent)
        if owners:
            return Intent("choose", intent.words if intent.value else owners[0].name, value), owners
    return None


def columns_meant(said: str, candidates: Sequence[Candidate]) -> list[str]:
    """In `Set Price for Whisks to 3`, what may be the heading of a column, if no control goes by such a name."""
    meant = [intent.words for intent in readings(said) if intent.verb in ("type", "choose")]
    starts = [words[: joint.start()] for words in meant for joint in re.finditer(" (?:for|of|in) ", words)]
    columns = [unquoted(re.sub(r"^the ", "", start, flags=re.IGNORECASE)) for start in starts]
    fields = [one for one in candidates if one.kind in (Kind.FIELD, Kind.LIST)] if columns else []
    return [] if any(exact_matches(words, fields) for words in (*meant, *columns)) else columns


def row_out_of_sight(said: str, candidates: Sequence[Candidate]) -> str:
    """In `Set Price for Whisks to 3`, the name of the row, if a grid has that column and does not show that row."""
    cells = [one for one in candidates if one.element.description.role == "gridcell"]
    meant = [intent.words for intent in readings(said) if intent.verb in ("type", "choose")] if cells else []
    if any(exact_matches(words, candidates) for words in meant):
        return ""
    columns = "|".join(map(re.escape, {one.name for one in cells}))
    found = (re.fullmatch(rf"(?:the )?(?:{columns}) (?:for|of) (.+)", words, re.IGNORECASE) for words in meant)
    return next((unquoted(match[1]) for match in found if match), "")


def titles_named(words: str, find_text: Callable[[str], list[Element]]) -> list[Element]:
    """The texts that `the Done column` may mean. A title may count its cards, and beats a badge with the same word."""
    for name in dict.fromkeys((unquoted(words), unquoted(CONTAINER.sub("", words)))):
        shown = [one for one in find_text(name) if one.visibility != "hidden"]
        counted = [one for one in shown if spoken(re.sub(r"\W*\d+\W*$", "", one.description.name)) == spoken(name)]
        if named := [one for one in shown if spoken(one.description.name) == spoken(name)] or counted:
            return [one for one in named if re.search(r"/(h[1-6]|th|legend|header)\[", one.xpath)] or named
    return []


def _goes_on(intent: Intent) -> bool:
    """Whether what looks like a list of items holds a second step."""
    later = items_of(intent.value or "")[1:] if intent.verb != "type" else []
    return any(readings(item) or re.match(r"(add|remove) ", item, re.IGNORECASE) for item in later)


def _named(intent: Intent, candidates: Sequence[Candidate], recent: Recent) -> Sequence[Candidate]:
    if intent.verb == "collapse" and THE_OPEN_ONE.fullmatch(intent.words):
        lists = [one for one in candidates if one.element.description.role != "treeitem"]
        return [one for one in lists if _was_last(one, recent)] or [one for one in lists if one.element.expanded]
    named = exact_matches(intent.words, candidates) or exact_matches(CONTAINER.sub("", intent.words), candidates)
    # An open list is named after its control.
    return [one for one in named if one.element.description.role != "listbox"] or named


def _owner_of(items: Sequence[str], candidates: Sequence[Candidate], recent: Recent) -> Sequence[Candidate]:
    wanted = set(map(spoken, items))
    lists = [one for one in candidates if _offers_choices(one)]
    opened = [one for one in lists if one.element.expanded and one.kind is not Kind.BUTTON]
    offering = [one for one in lists if wanted <= set(map(spoken, one.element.options))]
    boxes = [one for one in candidates if one.kind is Kind.TICK and spoken(one.name) in wanted]
    is_one_group = len(boxes) == len(wanted) and len({shape_of(one.element) for one in boxes}) == 1
    ticks = boxes[:1] if is_one_group and boxes[0].element.description.role == "checkbox" else []
    last = [one for one in lists if _was_last(one, recent) and not one.element.options]
    return opened or offering or ticks or last


def _was_last(candidate: Candidate, recent: Recent) -> bool:
    return recent.last is not None and recent.last.key == candidate.element.key


def _offers_choices(candidate: Candidate) -> bool:
    about = candidate.element.description
    opens = candidate.element.expanded is not None and about.role != "treeitem"
    return candidate.kind is Kind.LIST or about.role == "combobox" or opens


def _holds_items(_: Intent, candidate: Candidate, __: Sequence[Candidate]) -> bool:
    return _offers_choices(candidate) or (
        candidate.kind is Kind.FIELD and candidate.element.description.role != "gridcell"
    )


def _hides_the_box(intent: Intent, candidate: Candidate, candidates: Sequence[Candidate]) -> bool:
    shown = (one for one in candidates if one.kind is Kind.TICK and one.element.visibility != "hidden")
    return _offers_choices(candidate) and not any(spoken(one.name) == spoken(intent.value or "") for one in shown)


def _folds(_: Intent, candidate: Candidate, __: Sequence[Candidate]) -> bool:
    return _offers_choices(candidate) or candidate.element.expanded is not None


def _may_fold(intent: Intent, candidate: Candidate, candidates: Sequence[Candidate]) -> bool:
    """A tree without roles is made of lists, and shows by them whether a branch is open."""
    return _folds(intent, candidate, candidates) or "/li[" in candidate.element.xpath


def _drops_down(intent: Intent, candidate: Candidate, candidates: Sequence[Candidate]) -> bool:
    """Opening a branch by its name means going there, and a button may be called "Close"."""
    is_button = any(
        one.kind is Kind.BUTTON and spoken(one.name) == ("close", *spoken(intent.words)) for one in candidates
    )
    return not is_button and (
        candidate.kind is Kind.LIST or (intent.verb == "collapse" and _folds(intent, candidate, ()))
    )


def _has_a_path(intent: Intent, candidate: Candidate, __: Sequence[Candidate]) -> bool:
    return candidate.kind is Kind.LIST and bool(JOINT.search(intent.value or ""))


def _takes_text(_: Intent, candidate: Candidate, __: Sequence[Candidate]) -> bool:
    return candidate.kind is Kind.FIELD


def _is_card(intent: Intent, candidate: Candidate, candidates: Sequence[Candidate]) -> bool:
    goal = intent.value or ""
    is_column = re.search(r" (column|list|lane)$", goal, re.IGNORECASE) or any(
        naming_terms(one.element.description.section) == naming_terms(goal)
        for one in candidates
        if shape_of(one.element) == shape_of(candidate.element)
    )
    return candidate.element.description.role in ("clickable", "option") and bool(is_column)


_FORMS: tuple[tuple[Form, Callable[[Intent, Candidate, Sequence[Candidate]], bool]], ...] = (
    (Form("add", "add", "to"), _holds_items),
    (Form("remove", "remove|delete", "from"), _holds_items),
    (Form("remove", "untick|uncheck|deselect|unselect", "from|in|under"), _hides_the_box),
    (Form("choose", "tick|check", "in|under"), _hides_the_box),
    (Form("choose", "choose|select|pick|open", "in|from"), _has_a_path),
    (Form("expand", "expand|unfold"), _may_fold),
    (Form("collapse", "collapse|fold"), _may_fold),
    (Form("expand", "open"), _drops_down),
    (Form("collapse", "close"), _drops_down),
    (Form("type", r"replace(?: (?:all )?the \w+ (?:in|of))?", "with", value_first=False), _takes_text),
    (Form("drag", "move", "to|into", value_first=False), _is_card),
)
