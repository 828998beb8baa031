"""Doing a named deed, such as closing or deleting, to the open record."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from webhand.agent.actor import Actor, Doing, Focus
from webhand.agent.matcher import SURE, likeness, says
from webhand.agent.plan import VAGUE, Term
from webhand.agent.procedures.changing import change
from webhand.agent.procedures.editor import AskedError, in_editor
from webhand.agent.procedures.fields import Field, fields_of, is_flag, place
from webhand.agent.procedures.focus import (
    bulk_forms,
    in_scope,
    open_own_page,
    record_name,
    row_ticks,
    select_row,
    without_other_rows,
)
from webhand.agent.procedures.forms import options_of, press
from webhand.agent.procedures.rows import beside_rows
from webhand.agent.procedures.ways import SIGNED, numbers_in
from webhand.agent.view import View, in_frame, label_of, leads_away, page_of
from webhand.core.actions import Choose
from webhand.core.errors import AmbiguousStepError, StepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.core.values import spell
from webhand.grounding.candidates import Kind
from webhand.policy.risks import risk_in, risk_of
from webhand.text.matching import same_text
from webhand.text.words import spoken, terms

LONGEST_COMMAND = 6
"""In words. A control with more is a record, whatever it says."""


def do(actor: Actor, deed: str, *, is_back: bool = False) -> Doing[None]:
    """By a control that says so, by a state that the record's form offers, or by a control that means it."""
    view = actor.look_when_loaded()
    controls = [one for one in _controls(actor, view) if _has_same_object(actor, deed, label_of(one), view)]
    button = _named(deed, controls)
    bulk = bulk_forms(view)
    fields = [one for one in fields_of(view, hidden=True) if one.element.form not in bulk]
    if not (button and (button.submits or leads_away(button))) and (state := _state_for(actor, deed, fields)):
        return (yield from change(actor, [state]))
    button = button or _meant(actor, deed, controls) or (yield from _for_selected(actor, deed))
    if button is None:
        if not is_back and (yield from open_own_page(actor)):
            return (yield from do(actor, deed))
        found = (yield from _in_its_form(actor, deed)) if actor.focus and not is_back else None
        if isinstance(found, Term):
            return (yield from change(actor, [found]))
        if found:
            actor.approve(record_name(actor), [tr("Press “{label}”", label=label_of(found))])
            yield from press(actor, found)
            return None
        if (focus := actor.focus) and focus.listed_at:
            yield from actor.visit(focus.listed_at)
            actor.stepper.executor.seek(focus.name)
            actor.focus = Focus(focus.name, focus.listed_at, in_row=True)
            return (yield from do(actor, deed, is_back=True))
        raise TargetMissingError(tr("I found no way to “{deed}” on this page.", deed=deed))
    rows = {one.description.row for one in controls if label_of(one) == label_of(button)}
    if actor.focus is None and len(rows - {""}) > 1:
        raise AmbiguousStepError(tr("Several records have “{label}”. Say which one.", label=label_of(button)))
    actor.approve(record_name(actor), [tr("Press “{label}”", label=label_of(button))])
    yield from press(actor, button)
    if _only_opened_a_page(actor, button):
        own = _named(deed, [one for one in _controls(actor, actor.look()) if one.submits])
        if own is None:
            raise StepError(tr("“{label}” only opened a page, and nothing was changed.", label=label_of(button)))
        yield from press(actor, own)


def button_for_state(actor: Actor, values: Sequence[Term]) -> str:
    """The button that puts the open record in the wanted state, where no field is for that."""
    if len(values) != 1 or values[0].field not in VAGUE or actor.focus is None:
        return ""
    view, state = actor.look(), values[0].value
    if place(actor, values, fields_of(view, hidden=True), ask=False):
        return ""
    commands = (one for one in _controls(actor, view) if not leads_away(one) and one.description.role == "button")
    own_words = set(terms(" ".join([state, actor.focus.kind, *view.names])))
    labels = {label_of(one) for one in commands if _verb(one) == terms(state) and not same_text(label_of(one), state)}
    named = {label for label in labels if own_words.issuperset(terms(label))}
    return named.pop() if len(named) == 1 else ""


def own_button_for(actor: Actor, kind: str, values: Sequence[Term]) -> str:
    """The open record's button that names the kind, if a new one of that kind is to hold nothing but this record."""
    if not (focus := actor.focus) or not all(says(term.value, focus.name) for term in values):
        return ""
    labels = {label_of(one) for one in _controls(actor, actor.look()) if not leads_away(one)}
    return named[0] if len(named := [label for label in labels if says(label, kind)]) == 1 else ""


def is_still_offered(actor: Actor, deed: str) -> bool:
    """Whether a control says so, other than the one that was just pressed."""
    controls = [one for one in _controls(actor, actor.look()) if one.visibility != "hidden"]
    return (button := _named(deed, controls)) is not None and not actor.confirmed.issuperset(terms(label_of(button)))


def _has_same_object(actor: Actor, deed: str, label: str, view: View) -> bool:
    """A deletion is of the record as a whole, or of the part that the deed names, as in "delete attachment"."""
    if risk_in(deed) != "delete" or actor.focus is None:
        return True
    whole = _words_for_record(actor, view)
    part, labelled = (set(terms(text)[1:]) - whole for text in (deed, label))
    if part or not labelled or risk_in(label.split()[0]) != "delete":
        return part <= labelled
    return actor.matcher.deletes_the_whole(label, actor.focus.kind or "record")


def _controls(actor: Actor, view: View) -> list[Element]:
    """Those in a closed menu count, and those of a closed form or box do not."""
    bulk = bulk_forms(view) if actor.focus else set()
    for_selection = [one for one in beside_rows(view) if one.submits and one.form in bulk] if bulk else []
    toggles = [one.element for one in view.shown if one.kind is Kind.TICK and one.element.description.tag != "input"]
    found = [
        one
        for one in (*toggles, *view.buttons)
        if len(label_of(one).split()) <= LONGEST_COMMAND
        and one.description.region not in ("header", "footer")
        and not (one.visibility == "hidden" and (one.form not in {"", *bulk} or one.description.region == "dialog"))
        and one not in for_selection
    ]
    return sorted(without_other_rows(actor, in_scope(actor, found)), key=in_frame)


def _named(deed: str, controls: Sequence[Element]) -> Element | None:
    """The first that fits, since a record's own commands come before those of its comments and parts."""
    wanted = set(terms(deed))
    controls = [one for one in controls if not _is_place(one, deed)]
    whole = [one for one in controls if wanted <= set(terms(label_of(one)))]
    begun = [one for one in controls if likeness(deed, label_of(one)) >= SURE and _verb(one) == terms(deed)[:1]]
    return next(iter([one for one in whole if _verb(one) == terms(deed)[:1]] or whole or begun), None)


def _is_place(control: Element, deed: str) -> bool:
    """As "Closed tickets" is: a plain link that has the deed's word in another form."""
    is_plain = leads_away(control) and not (SIGNED.search(control.href) or numbers_in(control.href))
    return is_plain and set(spoken(deed)).isdisjoint(spoken(label_of(control))[:1])


def _verb(control: Element) -> tuple[str, ...]:
    return terms(label_of(control))[:1]


def _for_selected(actor: Actor, deed: str) -> Doing[Element | None]:
    """A list's own command that says the deed, once the record's row is selected. It may be an option of a dropdown."""
    if not (actor.focus and actor.focus.in_row):
        return None
    view = actor.look()
    says_it = partial(_says_deed, actor, deed=deed, view=view)
    bulk = bulk_forms(view)
    dropdowns = [one for one in fields_of(view) if one.element.form in bulk]
    options = [(one.element, text) for one in dropdowns for text in one.options if says_it(text)]
    for dropdown, option in sorted(options, key=lambda pair: -likeness(deed, pair[1]))[:1]:
        after = (one for one in view.buttons if one.submits and one.number > dropdown.number)
        if (button := next(after, None)) and (yield from select_row(actor)):
            yield from actor.perform(Choose(target=actor.page.target(dropdown), value=spell(option)))
            return button
    is_listed = any(says_it(label_of(one)) for one in beside_rows(view))
    may_appear = bool(row_ticks(view)) and not actor.focus.link  # Some lists show their commands only for a selection.
    if not ((is_listed or may_appear) and (yield from select_row(actor))):
        return None
    shown = (one for one in beside_rows(actor.look()) if one.visibility != "hidden" and not leads_away(one))
    named = {label_of(one): one for one in shown if says_it(label_of(one))}
    return next(iter(named.values())) if len(named) == 1 else None


def _says_deed(actor: Actor, label: str, deed: str, view: View) -> bool:
    """And no more, but for words for the record. Any words for deleting it do for one another."""
    whole = _words_for_record(actor, view)
    said, wanted = ([term for term in terms(text) if term not in whole] for text in (label, deed))
    is_deletion = risk_in(deed) == risk_in(label) == "delete" and "all" not in said
    return bool(said) and (said == wanted or (is_deletion and _has_same_object(actor, deed, label, view)))


def _words_for_record(actor: Actor, view: View) -> set[str]:
    own = [actor.focus.name, actor.focus.kind] if actor.focus else []
    return set(terms(" ".join([*view.names, *own, "selected"])))


def _only_opened_a_page(actor: Actor, link: Element) -> bool:
    """A link that does something has a token, or leads on to another address."""
    is_there = leads_away(link) and actor.look().address == page_of(link.href)
    return is_there and not (actor.has_sent or actor.is_rehearsal or SIGNED.search(link.href))


def _in_its_form(actor: Actor, deed: str) -> Doing[Term | Element | None]:
    """The state that the record's form offers for the deed, or the form's own button for it."""

    def fit(fields: Sequence[Field], ask: bool) -> Term | Element | None:
        view, forms = actor.look(), {one.element.form for one in fields} - {""}
        forms -= bulk_forms(view)
        own = [one for one in view.buttons if one.form in forms and one.visibility != "hidden"]
        own = [one for one in without_other_rows(actor, own) if _has_same_object(actor, deed, label_of(one), view)]
        if button := _named(deed, own):
            return button
        states = [one for one in fields if one.kind in ("list", "radio") and one.label.lower() in VAGUE]
        states = [replace(one, options=dict.fromkeys(options_of(actor, one))) for one in states]
        if (state := _state_for(actor, deed, [*states, *fields])) or not (ask and states):
            return state
        options = [option for option in states[0].options if option != states[0].value]
        index = actor.matcher.ask("option", f"{states[0].label}: {deed}", options, wordings=[deed])
        is_meant = index is not None and actor.matcher.is_same(deed, options[index])
        return Term(states[0].label, "=", spell(options[index])) if index is not None and is_meant else None

    with suppress(TargetMissingError, AskedError):
        return (yield from in_editor(actor, VAGUE, fit))
    return None


def _state_for(actor: Actor, deed: str, fields: Sequence[Field]) -> Term | None:
    """The option or the tick box that the deed ends in, as in "close" and "mark as paid"."""

    def ends_it(text: str) -> bool:
        return bool(text) and terms(deed)[-len(terms(text)) :] == terms(text)

    def is_wanted(text: str) -> bool:
        return set(terms(deed)) <= {"mark", *terms(text)} or actor.matcher.is_ticked(deed, text)

    for one in fields:
        if is_flag(one) and (ends_it(one.label) or _is_derived(deed, one.label)):
            return Term(one.label, "=", "yes" if is_wanted(one.label) else "no")
        state = max(filter(ends_it, one.options), key=len, default="")
        if one.kind != "menu" and state and is_wanted(state):
            return Term(one.label, "=", spell(state))
    return None


def _is_derived(deed: str, label: str) -> bool:
    """As "deactivate" is from "Active"."""
    stem, *more = terms(label) or [""]
    return len(stem) > 3 and not more and stem in spoken(deed)[-1]


def _meant(actor: Actor, deed: str, controls: Sequence[Element]) -> Element | None:
    """The model is offered a control that deletes or pays only for a deed that does."""
    risk = risk_in(deed)
    if same_risk := [one for one in controls if risk == "delete" == risk_of(one.description)]:
        return same_risk[0]
    offered = [one for one in controls if risk_of(one.description) in (None, "send", risk) and not in_frame(one)]
    index = actor.matcher.pick("control", deed, [*map(label_of, offered)], doubt=-1.0)
    is_meant = index is not None and actor.matcher.is_same(deed, label_of(offered[index]), "deed")
    return offered[index] if index is not None and is_meant else None
