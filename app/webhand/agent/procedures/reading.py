"""Reading a value by its label, or the answer to a question, from fields as well as text."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from webhand.agent.actor import AbsentError, Actor, Doing
from webhand.agent.matcher import SURE, clear_leader, field_likeness
from webhand.agent.procedures.exploring import explore
from webhand.agent.procedures.facts import facts_of
from webhand.agent.procedures.fields import fields_of
from webhand.agent.procedures.focus import open_own_page, tabs_of_record
from webhand.agent.procedures.naming import Fit, fit_of, uncounted
from webhand.agent.procedures.rows import lists_of_records
from webhand.agent.procedures.ways import Goal
from webhand.agent.view import View, in_frame, label_of
from webhand.core.errors import TargetMissingError
from webhand.core.i18n import tr
from webhand.core.prompts import load_prompt
from webhand.core.steps import Source
from webhand.extraction.answering.columns import UNNAMED
from webhand.extraction.answering.passage_reader import asked_terms
from webhand.extraction.answering.passages import Passage, outline
from webhand.grounding.embeddings import closeness
from webhand.grounding.spans import copy_span
from webhand.text.dates import dates_in
from webhand.text.words import terms

MOST_EMBEDDED = 60
MOST_TABS = 5
MOST_READ = 5
"""Passages that the model is shown."""
WORTH_READING = 0.6
"""The score that a page needs while no record is open. One with every word and the same meaning has about 2."""
LONGEST_LABEL, LONGEST_CAPTION = 4, 2
"""In words."""
SEPARATOR = " | "


class Answer(NamedTuple):
    text: str
    source: Source


def read(actor: Actor, wanted: str, request: str = "") -> Doing[Answer]:
    """From the open record or, with none, from whichever page of the site says. `request` is the whole question."""
    focus, question = actor.focus, wanted if wanted.endswith("?") else request or wanted

    def arrive(view: View) -> Doing[Answer | None]:
        yield from ()
        return _by_model(actor, view, wanted, question, WORTH_READING)

    if focus is None:
        view = actor.look()
        answer = _by_label(actor, facts_of(view), wanted, view.address)
        answer = answer or (yield from explore(actor, Goal(question, [question], "answer", 5), arrive))
    elif not (answer := _by_label(actor, _whole_cells(focus.facts, wanted), wanted, focus.address)):
        yield from open_own_page(actor)
        view = actor.look_when_loaded()
        is_shared = focus.is_mention or (actor.focus or focus).in_row
        facts = {} if focus.is_mention else focus.facts if is_shared else focus.facts | facts_of(view)
        answer = (
            _by_label(actor, facts, wanted, view.address)
            or _by_model(actor, view, wanted, question, 0)
            or (None if is_shared else (yield from _on_its_tabs(actor, wanted, question)))
            or _by_meaning(actor, facts, wanted, view.address)
        )
    if answer is None:
        where = f"“{focus.name}”" if focus else tr("the pages that I read")
        raise AbsentError(tr("Nothing on {where} answers “{question}”.", where=where, question=wanted))
    is_count = focus is not None and answer.text.isdigit() and _is_question(question)
    return (is_count and (yield from _names_behind_count(actor, answer, question))) or answer


def _whole_cells(cells: Mapping[str, str], wanted: str) -> dict[str, str]:
    """A row answers only under the very label, and not with a text that is cut short."""
    own = (label for label in cells if terms(label) == terms(wanted))
    return {label: cells[label] for label in own if not cells[label].endswith(("…", "..."))}


def _on_its_tabs(actor: Actor, wanted: str, question: str) -> Doing[Answer | None]:
    """The model reads only a tab that has brought some word of the question."""
    first, asked = actor.look(), {*asked_terms(wanted), *asked_terms(question)}
    known = {one.text for one in first.passages}
    for label in [*tabs_of_record(first)][:MOST_TABS]:
        if tab := tabs_of_record(actor.look()).get(label):
            yield from actor.open(tab)
            view = actor.look_when_loaded()
            brought = terms(" ".join([label, *(one.text for one in view.passages if one.text not in known)]))
            answer = _by_label(actor, facts_of(view), wanted, view.address)
            if answer := answer or (None if asked.isdisjoint(brought) else _by_model(actor, view, wanted, question, 0)):
                return answer
    return None


def _names_behind_count(actor: Actor, count: Answer, question: str) -> Doing[Answer | None]:
    """A tab such as "Members (2)" says how many. Who they are is in its list."""
    view, wanted = actor.look(), count.source.passage.rpartition(" · ")[2].partition(": ")[0]
    own = (
        one
        for one in view.buttons
        if view.is_harmless(one) and (one.href.startswith(view.address) or not in_frame(one))
    )
    tab = next((one for one in own if terms(uncounted(label_of(one))) == terms(wanted)), None)
    if tab is None or actor.matcher.wants_a_number(question):
        return None
    yield from actor.open(tab)
    for _, rows in lists_of_records(view := actor.look_when_loaded())[:1]:
        return _answer(actor, names := "; ".join(row.name for row in rows), f"{label_of(tab)}: {names}", view.address)
    raise TargetMissingError(tr("I found no list of each {kind}.", kind=wanted))


def _by_label(actor: Actor, facts: Mapping[str, str], wanted: str, address: str) -> Answer | None:
    """The label meant it before, or has the first word that is wanted: "Date" is not the "due date"."""
    labels = [label for label in facts if terms(wanted)[:1] and terms(wanted)[0] in terms(label)]
    index = None if wanted.endswith("?") else clear_leader([field_likeness(wanted, label) for label in labels])
    if index is None:
        index = actor.matcher.recall("field", wanted, labels := [label for label in facts if facts[label]])
    return (
        None
        if index is None or not facts[labels[index]]
        else _answer(actor, facts[labels[index]], f"{labels[index]}: {facts[labels[index]]}", address)
    )


def _by_meaning(actor: Actor, facts: Mapping[str, str], wanted: str, address: str) -> Answer | None:
    """The fact whose label means what is wanted. A question is left to the reading of passages."""
    labels = [label for label in facts if label[:2].isalpha() and not UNNAMED.fullmatch(label)]
    labels = [label for label in labels if not (facts[label] and set(terms(facts[label])) <= set(terms(wanted)))]
    labels = [label for label in labels if not (actor.focus and fit_of(actor.focus.name, facts[label]) is Fit.WHOLE)]
    dated = [label for label in labels if "date" in terms(wanted) and dates_in(facts[label])]
    if _is_question(wanted) or (index := actor.matcher.ask("field", wanted, labels := dated or labels)) is None:
        return None
    text = facts[labels[index]]
    return _answer(actor, text, f"{labels[index]}: {text}", address) if any(map(str.isalnum, text)) else None


def _by_model(actor: Actor, view: View, wanted: str, question: str, least: float) -> Answer | None:
    """The model can only copy words of the few passages that fit best, or say that they do not tell."""
    passages = _passages(actor, view)
    asked = {*asked_terms(wanted), *asked_terms(question)}
    shared = {one: len(asked & set(terms(f"{one.text} {one.heading}"))) / (len(asked) or 1) for one in passages}
    nearest = sorted(shared, key=lambda one: -shared[one])[:MOST_EMBEDDED]
    meanings = closeness(question, [one.text for one in nearest], actor.embedder)
    scores = {one: shared[one] + meaning for one, meaning in zip(nearest, meanings, strict=True)}
    label_words = set(asked_terms(wanted))
    best = sorted(scores, key=lambda one: (not label_words <= set(terms(one.text)), -scores[one]))[:MOST_READ]
    if max(scores.values(), default=-1) < least:
        return None
    text = SEPARATOR.join(one.text for one in passages if one in best)
    span = copy_span(
        actor.roles.summary, load_prompt("reading"), text, f"Question: {question}", actor.matcher.reasoning
    )
    span = (span or "").partition(SEPARATOR)[0].strip(SEPARATOR)
    source = next((one for one in best if span and span in one.text), None)
    if source is None or not any(map(str.isalnum, span)) or set(terms(span)) <= set(terms(question)):
        return _whole_passage(actor, view, best[0], wanted, question)
    label, _, value = source.text.partition(": ")
    if (
        span == value
        and len(label.split()) <= LONGEST_LABEL
        and not _is_question(wanted)
        and not _may_mean(actor, wanted, label)
    ):
        return _whole_passage(actor, view, best[0], wanted, question)  # It copied the whole of another fact.
    outline(view.page, source)
    return _answer(actor, span, source.text, view.address)


def _whole_passage(actor: Actor, view: View, passage: Passage, wanted: str, question: str) -> Answer | None:
    """A small model often says that a page does not tell. A passage with all the words, and more, is shown whole."""
    said = set(terms(passage.text))
    is_about_it = any(asked and said.issuperset(asked) for asked in (asked_terms(wanted), asked_terms(question)))
    if question == wanted or actor.focus is None or not is_about_it or len(said - set(terms(question))) < 2:
        return None
    outline(view.page, passage)
    return _answer(actor, passage.text, passage.text, view.address)


def _is_question(wanted: str) -> bool:
    """And no label."""
    return wanted.endswith("?") or len(wanted.split()) > LONGEST_LABEL


def _may_mean(actor: Actor, wanted: str, label: str) -> bool:
    return (
        not any(map(str.isalpha, label))
        or field_likeness(wanted, label) >= SURE
        or actor.matcher.is_same(wanted, label)
    )


def _passages(actor: Actor, view: View) -> list[Passage]:
    """The page's text and fields, and its rows with their headings. Of other records' rows, none."""
    focus = actor.focus
    if focus and focus.in_row and focus.facts:
        return [Passage("", f"{label}: {value}") for label, value in focus.facts.items() if value]
    rows = [row for listing, rows in lists_of_records(view) if listing.headings for row in rows]
    lines = [", ".join(f"{label}: {cell}" for label, cell in row.cells.items() if cell) for row in rows]
    plain = {" · ".join(filter(None, row.cells.values())) for row in rows}
    fields = [f"{one.label}: {one.value}" for one in fields_of(view) if one.value and one.kind != "tick"]
    own = [one for one in view.passages if one.region not in ("header", "nav") and one.text not in plain]
    captions = {one.label for one in fields_of(view) if one.kind != "menu"}
    own = [one for one in own if one.text.rstrip(":* ") not in captions]
    commands = {label_of(one) for one in view.buttons if len(label_of(one).split()) <= LONGEST_CAPTION}
    own = [_with_value(one, following) for one, following in zip_longest(own, own[1:]) if one.text not in commands]
    return list(dict.fromkeys([*own, *(Passage("", text) for text in (*lines, *fields))]))


def _with_value(passage: Passage, following: Passage | None) -> Passage:
    """A word or two alone may be the caption of what follows."""
    is_short = not passage.label and len(passage.text.split()) <= LONGEST_CAPTION
    is_caption = following and is_short and len(following.text) < 60
    return replace(passage, text=f"{passage.text}: {following.text}") if following and is_caption else passage


def _answer(actor: Actor, text: str, passage: str, address: str) -> Answer:
    return Answer(text, Source(address, f"{actor.focus.name} · {passage}" if actor.focus else passage))
