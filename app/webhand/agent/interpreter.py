"""Carrying out one call of a plan, by its procedure."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import takewhile

from webhand.agent.actor import Actor, Doing, Focus, StepFailedError
from webhand.agent.for_each import ForEach
from webhand.agent.plan import NAMING, Call, Term, walk
from webhand.agent.plan_grammar import SLOT
from webhand.agent.procedures import (
    changing,
    controls,
    creating,
    deeds,
    filters,
    finding,
    lists,
    reading,
    showing,
    writing,
)
from webhand.agent.procedures.conditions import meets
from webhand.agent.procedures.naming import holds_kind, is_page_of
from webhand.agent.procedures.reading import Answer
from webhand.agent.procedures.rows import Row
from webhand.agent.variables import filled
from webhand.core.actions import Choose, Tick, Type
from webhand.core.errors import AmbiguousStepError, StepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.prompts import load_prompt
from webhand.core.steps import Started, Step
from webhand.extraction.answering.columns import Column
from webhand.extraction.answering.passage_reader import READ_TEXT
from webhand.instructions.follower import Follower
from webhand.text.words import terms

ON_THE_RECORD = ("change", "comment", "append", "replace", "do", "read")
"""Calls that are about the open record itself, and not about records within it."""
LONGEST_TEXT = 80
"""In tokens, of a text that is composed."""


class Interpreter:
    def __init__(self, actor: Actor, follower: Follower) -> None:
        self._actor, self._follower = actor, follower
        self.answers: list[Answer] = []
        self.question = ""
        """The request, if all that it wants is one answer."""
        self._last_find: Call | None = None
        self._taken: list[Term] = []
        self._slots: dict[str, str] = {}

    def run(self, call: Call, later: Sequence[Call]) -> Doing[None]:
        """`later` are the calls that follow, which say what a record is wanted for."""
        actor, call = self._actor, self._filled(call)
        first, second, *_ = (*call.arguments, "", "")
        is_sent = (
            call.name == "do" and actor.confirmed.issuperset(terms(first)) and not deeds.is_still_offered(actor, first)
        )
        actor.confirmed = set()
        before = actor.call.partition(" ")[0]
        actor.call = " ".join([call.name, *(term.field for term in call.terms)])
        match call.name:
            case "find":
                return (yield from self._find(call, later))
            case "show":
                yield from showing.show(actor, first)
            case "search":
                yield from showing.search(actor, first)
            case "create" if button := deeds.own_button_for(actor, first, call.terms):
                yield from deeds.do(actor, button)
            case "create":
                yield from self._create(call, later)
            case "change" | "fill" | "comment" if before == "create" and self._taken == _values_of(call):
                pass  # The form for the new record took them.
            case "line" if before not in ("create", "line"):
                yield from changing.add_lines_to(actor, [call.terms, *self._lines(later)])
            case "line":
                pass  # It went into the form with the call before.
            case "change" | "fill" if not call.terms:
                pass  # Every value was blank.
            case "change" if button := deeds.button_for_state(actor, call.terms):
                yield from deeds.do(actor, button)
            case "change" | "fill":
                yield from changing.change(actor, call.terms, send=call.name == "change")
            case "comment":
                yield from writing.comment(actor, first)
            case "append":
                yield from writing.append(actor, first)
            case "replace":
                yield from writing.replace(actor, first, second)
            case "do" if is_sent:
                pass  # Sending the form was that deed.
            case "do":
                yield from deeds.do(actor, first)
                actor.confirmed = set()
            case "step":
                yield from self._step(first, is_last=not later)
            case "click" | "tick" | "untick" | "type" | "choose":
                yield from controls.operate(actor, call)
            case "read":
                yield from self._note(call, (yield from reading.read(actor, first, self.question)))
            case "compose":
                yield from self._compose(call)
            case "when":
                yield from self._when(call, later)
            case _:
                yield from self._over_list(call, later)
        actor.focus = actor.focus and replace(actor.focus, is_fresh=False)
        actor.end_call()

    def _find(self, call: Call, later: Sequence[Call]) -> Doing[None]:
        actor, (name, kind, *_) = self._actor, (*call.arguments, "")
        is_another, self._last_find = self._last_find not in (None, call), call
        if actor.focus and not actor.focus.is_fresh:
            if actor.focus.in_row:
                yield from actor.visit(actor.focus.address)  # The answer to a form may be no page to come back to.
            actor.focus = None
        fields = [text for use in later[:1] for text in (*use.arguments, *(term.field for term in use.terms))]
        to_read = not _changes_the_record(later)
        found = yield from finding.find(actor, name, kind, fields, to_read=to_read, is_another=is_another)
        is_for_itself = any(use.name in ON_THE_RECORD for use in later[:1]) and not found.in_row
        if is_for_itself and holds_kind(actor.look(), kind):
            raise TargetMissingError(tr("“{name}” is no {kind}, but has some. Say which one.", name=name, kind=kind))
        actor.focus = replace(found, kind=kind, is_fresh=True)

    def _create(self, call: Call, later: Sequence[Call]) -> Doing[None]:
        """What the next call has for the new record goes into its form, or else the record is opened for it."""
        actor, (kind,) = self._actor, call.arguments
        values = [term for following in later[:1] for term in _values_of(filled(following, actor.values.variables))]
        self._taken = yield from creating.create(actor, kind, call.terms, self._lines(later), values)
        actor.focus = None
        is_for_it = any(use.name in ("change", "comment", "append", "replace") for use in later[:1])
        if is_for_it and not (values and self._taken == values):
            name = next((term for term in call.terms if term.field in NAMING), call.terms[0]).value
            if is_page_of(view := actor.look_when_loaded(), actor.plain(name), by_fields=False):
                actor.focus = Focus(name, view.address, kind=kind)
            else:
                actor.focus = yield from finding.find(actor, name, kind, (), to_read=False, is_another=True)

    def _lines(self, later: Sequence[Call]) -> list[Sequence[Term]]:
        return [self._filled(call).terms for call in takewhile(lambda call: call.name == "line", later)]

    def _over_list(self, call: Call, later: Sequence[Call]) -> Doing[None]:
        actor, (kind, measure, *_) = self._actor, (*call.arguments, "")
        actor.focus = actor.focus if actor.focus and actor.focus.is_fresh else None
        selection = yield from lists.select(actor, kind, call.terms, measure)
        if call.name == "each":
            return (yield from self._each(call, selection))
        rows, answer = yield from self._figure(call, selection)
        if selection.default_filter and not later:  # The person may have meant either.
            yield from actor.visit(selection.address)
            if (yield from filters.widen(actor)):
                _, whole = yield from self._figure(call, (yield from lists.select(actor, kind, call.terms, measure)))
                both = tr(
                    "{whole} in all; {part} with {filter}",
                    whole=whole.text,
                    part=answer.text,
                    filter=selection.default_filter,
                )
                answer = answer if whole.text == answer.text else whole._replace(text=both)
        yield from self._note(call, answer)
        if len(rows) > 1 and _changes_the_record(later):
            raise AmbiguousStepError(tr("Several are equal: {rows}. Say which one.", rows=answer.text))
        if rows and later:
            yield from finding.open_row(actor, rows[0], selection.address)
        return None

    def _figure(self, call: Call, selection: lists.Selection) -> Doing[tuple[list[Row], Answer]]:
        """With the rows that it singles out, if it does."""
        actor, measure = self._actor, call.arguments[-1]
        match call.name:
            case "count":
                return [], selection.answer(str(len(selection.rows)))
            case "names":
                return [], selection.answer("; ".join(row.name for row in selection.rows) or tr("None"))
            case "total" | "average":
                return [], (yield from lists.total(actor, selection, measure, mean=call.name == "average"))
            case _:
                return (yield from lists.extreme(actor, selection, measure, most=call.name == "most"))

    def _each(self, call: Call, selection: lists.Selection) -> Doing[None]:
        actor, known = self._actor, len(self.answers)

        def run_body() -> Doing[str]:
            before, actor.call, actor.confirmed = len(self.answers), "", set()
            actor.focus = actor.focus and replace(actor.focus, kind=call.arguments[0])
            yield from self._run_all(call.body, ())
            return "; ".join(answer.text for answer in self.answers[before:])

        body = tuple(filled(inner, actor.values.variables) for inner in call.body)
        actor.is_in_loop = True
        try:
            yield from ForEach(actor, replace(call, body=body), run_body).run(selection)
        finally:
            actor.focus, actor.is_in_loop = None, False
        if any(inner.signature.writes for inner in walk(body)):
            del self.answers[known:]  # They were only on the way to the changes.

    def _when(self, call: Call, later: Sequence[Call]) -> Doing[None]:
        for condition in call.terms:
            value = (yield from reading.read(self._actor, condition.field)).text
            if not meets(self._actor, condition, Column(condition.field, (value,)), may_lack=True)[0]:
                yield self._actor.report(call.words(), tr("It is “{value}”, so I left it as it is.", value=value))
                return
        yield from self._run_all(call.body, later)

    def _run_all(self, calls: Sequence[Call], later: Sequence[Call]) -> Doing[None]:
        for index, call in enumerate(calls):
            yield from self.run(call, [*calls[index + 1 :], *later])

    def _step(self, words: str, *, is_last: bool) -> Doing[None]:
        actor, last, was_sent = self._actor, None, bool(self._actor.changes)
        actor.spend_step()
        actor.stepper.access = actor.writing
        with closing(self._follower.follow([words], actor.values)) as events:
            for event in events:
                yield event
                last = event if isinstance(event, Step) else last
        actor.has_written = True
        actor.changes += last.changes if last else ()
        if last and not last.success:
            raise StepFailedError(last)
        if is_last and was_sent and last and isinstance(last.action, Tick | Type | Choose) and not last.changes:
            raise StepError(tr("I did “{words}” only after the form was sent. Look on the site.", words=words))

    def _compose(self, call: Call) -> Doing[None]:
        yield Started(call.words())
        exchange = self._actor.roles.summary.generate(
            load_prompt("compose"), call.arguments[0], max_tokens=LONGEST_TEXT
        )
        self._actor.matcher.reasoning.exchanges.append(exchange)
        if not (text := exchange.reply.strip()):
            raise StepError(tr("The model wrote nothing. Give the text yourself."))
        self._slots["text"], self._actor.has_composed = text, True
        yield self._actor.report(call.words(), text)

    def _note(self, call: Call, answer: Answer) -> Doing[None]:
        yield Started(call.words())
        self._slots["answer"] = answer.text
        self.answers.append(answer)
        yield self._actor.report(call.words(), f"{answer.text} ({answer.source.passage})", READ_TEXT)

    def _filled(self, call: Call) -> Call:
        """With the variables' values, and with what was read or written in place of `{answer}` and `{text}`."""
        texts = self._actor.values.variables | self._slots
        if call.name in ("do", "step") and SLOT.search(call.arguments[0]):
            raise StepError(tr("The plan would take a page's words for an instruction. Reword the goal."))
        for name in set(SLOT.findall(replace(call, body=()).source())) - texts.keys():
            raise StepError(tr("The plan uses an {name} that it has not got. Reword the goal.", name=name))
        return filled(call, texts)


def _values_of(call: Call) -> list[Term]:
    """Those that it gives the open record. None while they depend on what is yet to be read."""
    values = [Term("comment", "=", call.arguments[0])] if call.name == "comment" else [*call.terms]
    return values if call.name in ("change", "fill", "comment") and not SLOT.search(call.source()) else []


def _changes_the_record(later: Sequence[Call]) -> bool:
    """Whether a call writes before the plan turns to another record."""
    following = [*walk(later)]
    until = next((index for index, call in enumerate(following) if call.name == "find"), len(following))
    return any(call.signature.writes for call in following[:until])
