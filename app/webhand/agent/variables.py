"""A plan's names and values as variables, and variables as values again."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from webhand.agent.plan import Call, Term, walk
from webhand.agent.plan_grammar import FIXED_VALUES
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.values import PLACEHOLDER, Values, fresh_name, spell
from webhand.policy.redaction import without_secrets

ARGUMENT_NAMES = {"search": ("words",), "comment": ("comment",), "append": ("addition",), "replace": ("old", "new")}
"""Of the variables for a call's arguments. That of a record is its kind."""
WORDED = ("do", "step", "read", "compose")


def with_variables(request: str, calls: Sequence[Call], values: Values) -> tuple[str, list[Call], dict[str, str]]:
    """The request and the plan with a `{name}` for each name and value, and the text that each stands for.

    A request that has variables of its own gains no more. A secret that was spelled out gives way to its name, and
    one that stands anywhere else is masked.
    """
    names = {spell(text): name for name, text in values.spelled_out.items()}
    secrets, is_general = set(names.values()), values.variables.keys() & PLACEHOLDER.findall(request)

    def note(text: str, label: str) -> str:
        is_constant = text in FIXED_VALUES or "{" in text or values.mask(text) != text
        if not (is_general or is_constant or text in names) and re.search(_whole(text), request, re.IGNORECASE):
            names[text] = fresh_name(label, {"answer", "text", *names.values(), *values.variables})
        return text

    for call in calls:
        _rewritten(call, note)
    for text in sorted(names, key=len, reverse=True):
        request = _named(request, text, names[text])
    used = {text: name for text, name in names.items() if f"{{{name}}}" in request}
    general = [_rewritten(call, lambda text, _: f"{{{used[text]}}}" if text in used else text) for call in calls]
    for record in [call.arguments[0] for call in walk(calls) if call.name == "find" and call.arguments[0] in used]:
        general = [_mentioning(call, record, used[record]) for call in general]
    defaults = {name: text for text, name in used.items() if name not in secrets}
    return values.mask(request), without_secrets(general, values.mask), defaults


def filled(call: Call, texts: dict[str, str]) -> Call:
    """With its text in place of each `{name}` that has one. A blank leaves its field alone.

    The calls below a loop are filled as they run, and a step keeps its references.
    """

    def fill(text: str, *, may_be_blank: bool = False) -> str:
        for name in PLACEHOLDER.findall(text):
            if not may_be_blank and text == f"{{{name}}}" and not texts.get(name, name).strip():
                raise StepError(tr("{name} is blank. Give it a value.", name=name))
        return PLACEHOLDER.sub(lambda name: spell(texts[name[1]]) if name[1] in texts else name[0], text)

    if call.name == "step":
        return call
    terms = (Term(*term[:2], fill(term.value, may_be_blank=call.signature.terms == "values")) for term in call.terms)
    kept = tuple(term for term, before in zip(terms, call.terms, strict=True) if term.value or not before.value)
    return replace(call, arguments=tuple(map(fill, call.arguments)), terms=kept)


def _rewritten(call: Call, rewrite: Callable[[str, str], str]) -> Call:
    """`rewrite` is given each name or value, and a word for what it is."""
    labels = (*call.arguments[1:], "record")[:1] if call.name == "find" else ARGUMENT_NAMES.get(call.name, ())
    if call.name in ("type", "choose"):
        return replace(call, arguments=(call.arguments[0], rewrite(call.arguments[1], call.arguments[0])))
    return replace(
        call,
        arguments=(*map(rewrite, call.arguments, labels), *call.arguments[len(labels) :]),
        terms=tuple(term._replace(value=rewrite(term.value, term.field)) for term in call.terms),
        body=tuple(_rewritten(inner, rewrite) for inner in call.body),
    )


def _mentioning(call: Call, record: str, name: str) -> Call:
    """Words that repeat a record's name must follow its variable, or they would be about the first record for ever."""
    arguments = [_named(text, record, name) if call.name in WORDED else text for text in call.arguments]
    return replace(call, arguments=(*arguments,), body=tuple(_mentioning(inner, record, name) for inner in call.body))


def _named(words: str, text: str, name: str) -> str:
    """With `{name}` for the text, outside the variables that the words have already."""
    return re.sub(rf"{_whole(text)}(?![^{{]*}})", f"{{{name}}}", words, flags=re.IGNORECASE)


def _whole(text: str) -> str:
    return rf"(?<!\w){re.escape(text)}(?!\w)"
