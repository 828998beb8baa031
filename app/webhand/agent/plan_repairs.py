"""Mending the slips that a small model makes, where the plan and the request show them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile, zip_longest

from webhand.agent.plan import NAMING, Call
from webhand.agent.plan_grammar import Shape
from webhand.policy.requested_risks import is_question
from webhand.text.instructions import quotations
from webhand.text.words import spoken


def repaired(calls: Sequence[Call], said: str) -> list[Call]:
    tidied = _with_record_first([_tidied(call, said) for call in calls], said)
    return _with_reading(_for_each_found(_without_needless_finds(_as_dictated(tidied, said))), said)


def left_out(calls: Sequence[Call], request: str) -> list[str]:
    """The figures, codes, addresses and quotations of the request that the plan has no use for."""
    planned = spoken(" ".join(call.source() for call in calls))
    given = [*quotations(request), *(word.strip(".,;:!?()") for word in request.split() if re.search(r"[\d@{]", word))]
    return [text for text in dict.fromkeys(given) if not set(filter(_is_telling, spoken(text))) <= set(planned)]


def shape_of(calls: Sequence[Call]) -> Shape:
    if any(call.name == "each" and (call.terms or len(calls) > 1) for call in calls):
        return "all"
    carries = any(call.signature.writes and "{answer}" in call.source() for call in calls)
    return "lookup" if carries and not writes_back(calls) else "named"


def writes_back(calls: Sequence[Call]) -> bool:
    """Whether it adds what it has read to the text of the very record that it read."""
    pairs = ((read, write) for read, write in pairwise(calls) if read.name == "read")
    return any(write.name in ("append", "comment") and write.arguments == ("{answer}",) for _, write in pairs)


def _is_telling(word: str) -> bool:
    """Not the "nd" of 2nd, nor a unit."""
    return word.isdigit() or len(word) > 3


def _tidied(call: Call, said: str) -> Call:
    """With a record's name apart from its kind, and no empty values."""
    if call.name == "find":
        name, kind, *_ = (*call.arguments, "")
        is_kind = _is_common_noun(name.replace(" ", "") if any(map(str.isdigit, kind)) else name)
        if kind and kind in said and is_kind and not _is_common_noun(kind.replace(" ", "")):
            return replace(call, arguments=(kind, name))
        if kind and name.endswith(f" {kind}"):
            return replace(call, arguments=(name[: -len(kind) - 1], kind))
        noun, _, code = name.rpartition(" ")
        if noun and len(code) > 3 and kind.startswith(code):  # It is cut short, as "spec" is of "specification".
            return replace(call, arguments=(noun, kind))
        is_code = any(map(str.isdigit, code)) and (noun == kind or not code.isdigit())
        return replace(call, arguments=(code, noun)) if is_code and _is_common_noun(noun.replace(" ", "")) else call
    if call.signature.terms == "values":
        return replace(call, terms=tuple(term for term in call.terms if term.value or call.name == "change"))
    return call


def _with_record_first(calls: list[Call], said: str) -> list[Call]:
    """What is read before a label of the model's own is the record. What is found before its list is the kind."""
    if len(calls) < 2:
        return calls
    first, second, *rest = calls
    if (first.name, second.name) == ("read", "read") and first.arguments[0] in said and second.arguments[0] not in said:
        return [replace(first, name="find"), second, *rest]
    kind = first.arguments[0] if first.name == "find" and second.signature.terms == "conditions" else None
    if kind in second.arguments:
        return [replace(second, arguments=tuple(sorted(second.arguments, key=lambda text: text != kind))), *rest]
    return calls


def _as_dictated(calls: list[Call], said: str) -> list[Call]:
    """Words after a colon or in quotation marks are the text itself, and no brief for one."""
    for at, (brief, use) in enumerate(pairwise(calls)):
        text = brief.arguments[0] if brief.name == "compose" else ""
        if text and use.arguments == ("{text}",) and (f": {text}" in said or text in quotations(said)):
            return [*calls[:at], replace(use, arguments=(text,)), *calls[at + 2 :]]
    return calls


def _without_needless_finds(calls: list[Call]) -> list[Call]:
    """A name that the next call gives as a value, such as a customer's, is no record to open first."""

    def is_needless(call: Call, after: Call | None) -> bool:
        if call.name != "find" or after is None or after.name in ("change", "fill"):
            return False
        return call.arguments[0] in [term.value for term in after.terms]

    return [call for call, after in zip_longest(calls, calls[1:]) if not is_needless(call, after)]


def _for_each_found(calls: list[Call]) -> list[Call]:
    """What follows several records of one kind is for each of them."""
    finds = list(takewhile(lambda call: call.name == "find", calls))
    rest, kinds = calls[len(finds) :], {call.arguments[1:] for call in finds}
    if len(kinds) != 1 or kinds == {()} or any(call.name in ("find", "create", "each") for call in rest):
        return calls
    return [call for find in finds for call in (find, *rest)]


def _with_reading(calls: list[Call], said: str) -> list[Call]:
    """A question is not answered by opening its record, nor by giving back the name that it asks about."""
    *earlier, last = calls
    if (
        last.name == "names"
        and len(last.terms) == 1
        and last.terms[0].field in NAMING
        and last.terms[0].relation == "="
    ):
        last = Call("find", (last.terms[0].value, *last.arguments))
    is_unanswered = last.name == "find" and is_question(said) and all(call.name == "find" for call in earlier)
    return [*earlier, last, Call("read", (said.replace('"', ""),))] if is_unanswered else calls


def _is_common_noun(text: str) -> bool:
    return text.isalpha() and text.islower()
