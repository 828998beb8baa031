"""Another plan for the same request, once a call has failed with nothing changed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from webhand.agent.actor import AbsentError, Actor, NoSuchKindError
from webhand.agent.page_brief import FORM
from webhand.agent.plan import ANYWHERE, Call, Term
from webhand.agent.planner import Planner
from webhand.core.errors import StepError
from webhand.core.i18n import in_english
from webhand.storage.site_maps import load_map
from webhand.text.matching import holds_phrase
from webhand.text.words import terms


class Failure(NamedTuple):
    done: Sequence[Call]
    waiting: Sequence[Call]
    """The first of these has failed."""
    error: StepError


def second_plan(actor: Actor, planner: Planner | None, brief: str, failure: Failure) -> list[Call]:
    """Empty if there is none. A saved plan has no `planner`."""
    rearranged = _rearranged(actor, failure, may_create=planner is not None and not brief.startswith(FORM))
    return rearranged or (_rewritten(actor, planner, brief, failure) if planner else [])


def _rearranged(actor: Actor, failure: Failure, *, may_create: bool) -> list[Call]:
    """With the same words in other places: a name may be a value, and a label may be a name."""
    done, (failed, *later), error = failure
    words, kind, *_ = (*failed.arguments, "", "")
    if failed.name == "find" and later:
        use = later[0]
        if actor.only_looks and len(later) == 1 and use.signature.terms == "conditions":
            return [replace(use, terms=(*use.terms, Term(ANYWHERE, "=", words)))]
        if use.name == "create" and may_create:
            field = ANYWHERE if kind in ("", *use.arguments) else kind
            return [*done, replace(use, terms=(*use.terms, Term(field, "=", words))), *later[1:]]
    is_part = holds_phrase(terms(actor.request), terms(words)) and terms(words) != terms(actor.request)
    if failed.name == "read" and is_part and not (done or words.endswith("?")):
        return [Call("find", (words,)), *(later or [Call("read", (actor.request,))])]
    if isinstance(error, NoSuchKindError) and (own_word := _own_word_for(actor, words)):
        return [*done, replace(failed, arguments=(own_word, *failed.arguments[1:])), *later]
    return []


def _rewritten(actor: Actor, planner: Planner, brief: str, failure: Failure) -> list[Call]:
    first, failed, reasoning = [*failure.done, *failure.waiting], failure.waiting[0], actor.matcher.reasoning
    with suppress(StepError):
        second = planner.plan_afresh(brief, first, reasoning)
        if second and _gist(failed) not in map(_gist, second):
            return second
    is_question = actor.only_looks and sum(call.name == "read" for call in first) == 1
    is_for_form = failed.name == "find" and brief.startswith(FORM)
    is_topic = failed.name == "find" and is_question and failed.arguments[0].isalpha() and failed.arguments[0].islower()
    if isinstance(failure.error, AbsentError) and not (is_for_form or is_topic):
        return []
    if is_question and first[0].name != "read" and not is_for_form:
        return [Call("read", (actor.request,))]
    # With no page to go on, a small model only writes a worse plan.
    return planner.replan(brief, first, failed, in_english(failure.error), reasoning) if brief else []


def _own_word_for(actor: Actor, kind: str) -> str:
    """The name of the list in the site's map that is for that kind of record, if one is."""
    names = [page.name for page in load_map(actor.home).pages.values() if page.holds == "list"]
    index = actor.matcher.ask("kind", kind, names)
    shared = set.intersection(*(set(name.split()) for name in names)) if len(names) > 1 else set()
    return "" if index is None else " ".join(word for word in names[index].split() if word not in shared)


def _gist(call: Call) -> tuple[object, ...]:
    """What makes a call fail again, whatever it calls the kind of a record or a field."""
    name = call.arguments[:1] if call.name in ("find", "do", "replace") else ()
    return call.name, [*map(terms, name)], sorted(terms(term.value) for term in call.terms)
