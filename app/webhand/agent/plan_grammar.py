"""Holding a plan to the calls' signatures, and its names and values to the request's own words."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Literal, TypeAlias

from webhand.agent.plan import INDENT, ON_RECORDS, RELATIONS, SIGNATURES, Call
from webhand.core.schemas import gbnf_literal
from webhand.grounding.spans import span_rules

Shape: TypeAlias = Literal["named", "all", "lookup"]
"""A plan changes records that are named, all that meet conditions, or one by a value that it looks up on another."""
MOST_CALLS = 10
MOST_TERMS = 14
FIXED_VALUES = ("yes", "no", "today", "")
SLOT = re.compile(r"\{(answer|text)\}")
"""Stands for what the plan last read, or last wrote."""
SETS_A_SLOT = ("read", "compose", "count", "names", "total", "average", "most", "least")
_FREE = r'free ::= "\"" [^"\n\\()=]+ "\""'


def grammar(request: str, names: Collection[str] = ON_RECORDS, shape: Shape = "named") -> str:
    """GBNF for a plan that uses only the named calls. `{answer}` and `{text}` come only after a call that sets one."""
    find, read = _call_rule("find", "early"), _call_rule("read", "early")
    roots = {
        "named": rf'(early "\n"){{0,{MOST_CALLS - 1}}} (early | setting ("\n" late){{0,{MOST_CALLS - 1}}})',
        "all": _line_rule("each", "early"),
        "lookup": rf'{find} "\n" {read} "\n" ({find} "\n" late | {_call_rule("create", "late")})',
    }
    fixed = " | ".join(map(gbnf_literal, FIXED_VALUES))
    setting = [name for name in names if name in SETS_A_SLOT]
    rules = [
        f"root ::= {roots[shape]}",
        f"setting ::= {' | '.join(_call_rule(name, 'early') for name in setting) or 'early'}",
        *_line_rules("early", [name for name in names if name not in setting], names),
        *_line_rules("late", names, names),
        rf'early-said ::= "\"" ({fixed} | span) "\""',
        rf'late-said ::= "\"" ({fixed} | slot | span (" " slot)?) "\""',
        'slot ::= "{answer}" | "{text}"',
        _FREE,
        "field ::= [a-z] [a-z0-9_]{0,30}",
    ]
    return "\n".join([*rules, *span_rules(request)])


def control_grammar(request: str, labels: Mapping[str, Collection[str]], end: str) -> str:
    """GBNF for calls on controls. `labels` has those that each call may name. `end` may stand in place of them all."""

    def rule(name: str) -> str:
        label = " | ".join(gbnf_literal(f'"{text}"') for text in labels[name])
        return f'"{name}(" ({label})' + ' ", " said' * (len(SIGNATURES[name].parameters) - 1) + ' ")"'

    calls = [*(rule(name) for name in labels if labels[name]), '"read(" free ")"', r'"step(\"" span "\")"']
    rules = [
        rf'root ::= call ("\n" call){{0,{MOST_TERMS}}}' + f" | {gbnf_literal(end)}" * bool(end),
        f"call ::= {' | '.join(calls)}",
        r'said ::= "\"" (span | "{answer}") "\""',
        _FREE,
    ]
    return "\n".join([*rules, *span_rules(request)])


def in_own_words(call: Call, request: str) -> Call:
    """The call with its values spelled as the request spells them. Raises ValueError for one that is not there."""
    parameters = zip(call.signature.parameters, call.arguments, strict=False)
    return replace(
        call,
        arguments=tuple(_as_said(text, request) if kind == "said" else text for kind, text in parameters),
        terms=tuple(term._replace(value=_as_said(term.value, request)) for term in call.terms),
        body=tuple(in_own_words(inner, request) for inner in call.body),
    )


def _as_said(value: str, request: str) -> str:
    words = SLOT.sub("", value).strip()
    if value in FIXED_VALUES or words in request:
        return value
    if found := re.search(r"\s+".join(map(re.escape, words.split())), request, re.IGNORECASE):
        return value.replace(words, found[0])
    raise ValueError(f"{value!r} is not in the request.")


def _line_rules(stage: str, names: Collection[str], inner: Collection[str]) -> list[str]:
    """The calls below a loop may use a slot that one of them sets."""
    body = " | ".join(_call_rule(name, "late") for name in inner if not SIGNATURES[name].has_body)
    return [
        f"{stage} ::= {' | '.join(_line_rule(name, stage) for name in names)}",
        f"{stage}-inner ::= {body}",
        f'{stage}-values ::= field "=" {stage}-said',
        f"{stage}-conditions ::= field ({' | '.join(map(gbnf_literal, RELATIONS))}) {stage}-said",
    ]


def _line_rule(name: str, stage: str) -> str:
    return _call_rule(name, stage) + rf' ":" ("\n{INDENT}" {stage}-inner){{1,4}}' * SIGNATURES[name].has_body


def _call_rule(name: str, stage: str) -> str:
    signature = SIGNATURES[name]
    first, *others = (
        kind if "free" in kind else f"{stage}-{kind}" for kind in signature.parameters or [signature.terms]
    )
    later = "".join(' (", " free)?' if kind == "free?" else f' ", " {kind}' for kind in others)
    terms = f' (", " {stage}-{signature.terms}){{0,{MOST_TERMS}}}' if signature.terms else ""
    return f'"{name}(" {first}{later}{terms} ")"'
