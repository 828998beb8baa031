"""Writing in the open record's texts: a comment, an addition, or a replacement."""

import re
from collections.abc import Sequence

from selenium.webdriver.common.by import By

from webhand.agent.actor import AbsentError, Actor, Doing
from webhand.agent.matcher import clear_leader, likeness
from webhand.agent.procedures.editor import in_editor
from webhand.agent.procedures.entering import send_form
from webhand.agent.procedures.fields import Field, Placement, whole_text
from webhand.agent.procedures.focus import record_name
from webhand.agent.procedures.forms import enter, unfold
from webhand.agent.procedures.reading_back import ReadBack
from webhand.core.actions import Type
from webhand.core.errors import AmbiguousStepError, StepError
from webhand.core.i18n import tr
from webhand.core.values import spell
from webhand.text.matching import misspelled
from webhand.text.words import spoken, terms

COMMENTING = ("comment", "note", "reply")
"""What its box or its tab might say. They only spare the model a question."""


def comment(actor: Actor, text: str) -> Doing[None]:
    """A record may take both a reply and a note, so the request's own word for it comes first."""
    said = set(terms(actor.request)) - set(terms(text))
    words = sorted(COMMENTING, key=lambda word: said.isdisjoint(terms(word)))

    def fit(fields: Sequence[Field], ask: bool) -> Field | None:
        lines = [one for one in fields if one.kind == "text" and terms(one.label) in map(terms, words)]
        boxes = [one for one in fields if one.is_long] or lines
        labels = [one.label * (ask or not one.value or terms(one.label) in map(terms, words)) for one in boxes]
        fitting = words if ask or "note" not in said else [word for word in words if word != "reply"]
        leaders = (clear_leader([likeness(word, label) for label in labels]) for word in fitting)
        named = next((index for index in leaders if index is not None), None)
        if named is None and len(boxes) == 1 and not boxes[0].value and len(fields) == 1:
            named = 0  # A form with nothing else, under a record, is for remarks on it.
        elif named is None and ask:
            named = actor.matcher.pick("field", "comment or note", [one.label * (not one.value) for one in boxes])
        if named is None and ask and len(boxes) == 1 and _is_one_text(actor, fields):
            named = 0
        return None if named is None else boxes[named]

    read_back = ReadBack(actor)
    if (box := (yield from in_editor(actor, words, fit))) is None:
        raise AbsentError(tr("“{record}” has no place for a comment.", record=record_name(actor)))
    yield from read_back.after(add_to(actor, box, text, ["comment"]), [Placement(box, text)])


def _is_one_text(actor: Actor, fields: Sequence[Field]) -> bool:
    """As a wiki's page is, which takes a note at its end. A comment that is asked for by that name is no note."""
    is_named = misspelled("comment", [word[:7] for word in spoken(actor.briefing.objective)])
    return not is_named and sum(bool(one.value) for one in fields if one.kind in ("text", "list")) <= 1


def append(actor: Actor, text: str) -> Doing[None]:
    def fit(fields: Sequence[Field], ask: bool) -> Field | None:
        lengths = {len(whole_text(actor, one)): one for one in reversed(fields) if one.is_long}
        return lengths[max(lengths)] if lengths and (max(lengths) or ask) else None

    read_back = ReadBack(actor)
    if (box := (yield from in_editor(actor, ["text"], fit))) is None:
        raise AbsentError(tr("“{record}” has no text to add to.", record=record_name(actor)))
    yield from read_back.after(add_to(actor, box, text), [Placement(box, text)])


def replace(actor: Actor, old: str, new: str, *, beside: str = "") -> Doing[None]:
    """The line with the old words has to have those `beside` them too."""
    wanted = re.compile(rf"(?<!\w){re.escape(actor.values.resolve(actor.values.parse(old)))}(?!\w)", re.IGNORECASE)

    def is_in(text: str) -> bool:
        lines = text.splitlines() if beside else [text]
        return any(wanted.search(line) and set(terms(beside)) <= set(terms(line)) for line in lines)

    def fit(fields: Sequence[Field], _: bool) -> Field | None:
        texts = sorted((one for one in fields if one.kind == "text"), key=lambda one: not one.is_long)
        return next((one for one in texts if is_in(whole_text(actor, one))), None)

    read_back = ReadBack(actor)
    if (box := (yield from in_editor(actor, ["text"], fit))) is None:
        raise AbsentError(tr("“{record}” does not say “{old}”.", record=record_name(actor), old=old))
    if box.element.description.tag not in ("input", "textarea") and _is_formatted(actor, box):
        raise StepError(tr("Retyping {label} would lose its formatting. Change it by hand.", label=box.label))
    before, *others = wanted.split(whole_text(actor, box))
    if len(others) > 1:
        raise AmbiguousStepError(tr("The text says “{old}” more than once. Give more of the words.", old=old))
    actor.approve(record_name(actor), [f"{box.label}: “{old}” → “{new}”"])
    yield from enter(actor, placement := Placement(box, spell(before) + new + spell(others[0])))
    yield from read_back.after(send_form(actor, [placement], "save the changes"), [Placement(box, new)])


def add_to(actor: Actor, box: Field, text: str, wordings: Sequence[str] = ()) -> Doing[None]:
    actor.approve(record_name(actor), [f"{box.label}: + “{text}”"])
    yield from unfold(actor, box)
    now = whole_text(actor, box)
    old = actor.entered.setdefault(box.element.key, now)
    added = text if not old.strip() or old.endswith("\n") else f"\n{text}" if box.is_long else f"; {text}"
    value, appends = (added, bool(old)) if now == old else (spell(old) + added, False)
    yield from actor.perform(Type(target=actor.page.target(box.element), value=value, append=appends), "write")
    yield from send_form(actor, [Placement(box, text)], "save", wordings)


def _is_formatted(actor: Actor, box: Field) -> bool:
    return bool(actor.page.handle(box.element).find_elements(By.CSS_SELECTOR, ":not(p, div, br)"))
