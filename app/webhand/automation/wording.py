"""Saved steps and conditions in plain words."""

from typing import assert_never

from webhand.automation.format import (
    Act,
    Calculate,
    Categorise,
    Check,
    Collect,
    Condition,
    ForEach,
    NotImported,
    OnlyIf,
    Otherwise,
    PageFact,
    PageList,
    Part,
    Pause,
    PlanStep,
    Presence,
    ReadValue,
    Relation,
    Remember,
    Repeat,
    RepeatTimes,
    RepeatUntil,
    RunAutomation,
    SavedStep,
    SetVariable,
    TakePart,
    WriteText,
)
from webhand.core.i18n import tr, translatable
from webhand.core.tables import Collection
from webhand.core.targets import Target
from webhand.core.values import Value, spell

RELATIONS: dict[Relation, str] = {
    "is": translatable("is"),
    "is_not": translatable("is not"),
    "contains": translatable("contains"),
    "lacks": translatable("does not contain"),
    "below": translatable("is below"),
    "at_most": translatable("is at most"),
    "above": translatable("is above"),
    "at_least": translatable("is at least"),
    "same_month": translatable("is in the same month as"),
}
DATE_RELATIONS: dict[Relation, str] = {
    "below": translatable("is before"),
    "at_most": translatable("is on or before"),
    "above": translatable("is after"),
    "at_least": translatable("is on or after"),
}
PARTS: dict[Part, str] = {
    "text": translatable("text"),
    "line": translatable("line"),
    "word": translatable("word"),
    "number": translatable("number"),
    "email": translatable("email address"),
}
POSITIONS = {
    1: translatable("the first {part}"),
    2: translatable("the second {part}"),
    3: translatable("the third {part}"),
    -2: translatable("the last {part} but one"),
    -1: translatable("the last {part}"),
}


def step_words(step: SavedStep) -> str:
    """The line that stands for the step in a list."""
    if step.words:
        return step.words
    match step:
        case Act(action=action):
            return action.words()
        case Remember(target=target, name=name, result=result):
            return tr(
                "Remember {what} as {name}",
                what=_subject(target),
                name=tr("the result {name}", name=name) if result else f"{{{name}}}",
            )
        case Check(condition=condition):
            return tr("Check that {condition}", condition=condition_words(condition))
        case OnlyIf(condition=condition):
            return tr("Only if {condition}", condition=condition_words(condition))
        case ForEach(items=items):
            return tr("For each record in {source}", source=items.label or tr("the list"))
        case Repeat(items=items, name=name):
            source = (items.label or tr("the list")) if isinstance(items, PageList) else _subject(items)
            return tr("For each {name} in {source}", name=f"{{{name}}}", source=source)
        case Collect(collection=collection):
            return collection_words(collection)
        case Pause(request=request):
            return tr("Pause for me: {request}", request=request)
        case NotImported(command=command):
            return tr("Not imported: {command}", command=command)
        case Otherwise():
            return tr("Otherwise")
        case RepeatUntil(condition=condition, holds=True):
            return tr("Repeat until {condition}", condition=condition_words(condition))
        case RepeatUntil(condition=condition):
            return tr("Repeat while {condition}", condition=condition_words(condition))
        case RepeatTimes(times=times):
            return tr("Repeat {number} times", number=spell(times))
        case SetVariable(name=name, value=value):
            return tr("Set {name} to {value}", name=_braced(name), value=_subject(value))
        case Calculate(name=name, formula=formula):
            return tr("Calculate {name} = {formula}", name=_braced(name), formula=spell(formula))
        case TakePart(name=name, value=value):
            return tr("Set {name} to {part} in {text}", name=_braced(name), part=_part_words(step), text=spell(value))
        case ReadValue(name=name, wanted=wanted, source=source):
            sources = {"page": tr("the page"), "download": tr("the downloaded PDF")}
            place = _subject(source) if isinstance(source, Target) else sources[source]
            return tr("Read {wanted} from {place} as {name}", wanted=spell(wanted), place=place, name=_braced(name))
        case Categorise(name=name, subject=subject, categories=categories):
            return tr(
                "Choose {name} for {text} from: {categories}",
                name=_braced(name),
                text=_subject(subject),
                categories=", ".join(categories),
            )
        case WriteText(name=name, instruction=instruction, approval=True):
            return tr("Write {name} for me to approve: {what}", name=_braced(name), what=spell(instruction))
        case WriteText(name=name, instruction=instruction):
            return tr("Write {name}: {what}", name=_braced(name), what=spell(instruction))
        case RunAutomation(automation=name):
            return tr("Run “{name}”", name=name)
        case PlanStep(request=request):
            return request
        case _:
            assert_never(step)


def _braced(name: str) -> str:
    return f"{{{name}}}"


def _part_words(step: TakePart) -> str:
    position = POSITIONS.get(step.position, translatable("{part} number {position}"))
    part = tr("the text") if step.part == "text" else tr(position, part=tr(PARTS[step.part]), position=step.position)
    after, before = _subject(step.after), _subject(step.before)
    if step.after and step.before:
        return tr("{part} between {after} and {before}", part=part, after=after, before=before)
    if step.after:
        return tr("{part} after {after}", part=part, after=after)
    return tr("{part} before {before}", part=part, before=before) if step.before else part


def collection_words(collection: Collection) -> str:
    items = tr('the items of "{label}"', label=label) if (label := collection.listing.label) else tr("the items")
    pages = tr("every page") if collection.every_page else tr("this page")
    more = (
        tr("opening each") if collection.open_items else "",
        collection.details and tr("with their {details}", details=", ".join(collection.details)),
        collection.condition and tr("where {condition}", condition=collection.condition),
    )
    return ", ".join(part for part in (tr("Collect {items} from {pages}", items=items, pages=pages), *more) if part)


def condition_words(condition: Condition) -> str:
    if isinstance(condition, Presence):
        return (
            tr("{subject} is there", subject=_subject(condition.subject))
            if condition.there
            else tr("{subject} is absent", subject=_subject(condition.subject))
        )
    relation = (RELATIONS | DATE_RELATIONS if condition.kind == "date" else RELATIONS)[condition.relation]
    value = _subject(condition.value) if condition.kind in ("text", "exact") else spell(condition.value)
    return f"{_subject(condition.subject)} {tr(relation)} {value}"


def _subject(subject: Target | PageFact | Value) -> str:
    if isinstance(subject, PageFact):
        return tr("the page's {page}", page=subject.page)
    if not isinstance(subject, Target):
        return f'"{spell(subject)}"'
    description = subject.description
    if description.role != "text":
        return description.label
    return (
        tr('the text after "{row}"', row=description.row)
        if description.row
        else tr('the text at "{label}"', label=description.label[:40])
    )
