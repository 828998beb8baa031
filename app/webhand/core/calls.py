"""Actions as calls, such as `type(CITY, "Oslo", submit=True)`: their signatures, their grammar, and reading them."""

import ast
import json
from collections.abc import Callable, Iterator
from inspect import Parameter, Signature
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from webhand.core.actions import Action
from webhand.core.targets import Target

ACTIONS: dict[str, type[Action]] = {kind.model_fields["do"].default: kind for kind in get_args(get_args(Action)[0])}
_NOT_PARAMETERS = ("do", "risk", "after", "replaces")
_RULES = {
    Target: "target",
    str: "text",
    tuple[str, ...]: '"[" text (", " text)* "]"',
    bool: '"True" | "False"',
    int: "[0-9]{1,4}",
    float: '[0-9]{1,4} ("." [0-9])?',
}
_TEXT_RULE = r'text ::= "\"" ([^"\\\n] | "\\" ["\\n])* "\""'


def signature(name: str) -> Signature:
    """The action's fields in order. Those with a default are given by keyword."""
    fields = {field: about for field, about in ACTIONS[name].model_fields.items() if field not in _NOT_PARAMETERS}
    return Signature(
        [
            Parameter(field, Parameter.POSITIONAL_OR_KEYWORD)
            if about.is_required()
            else Parameter(field, Parameter.KEYWORD_ONLY, default=about.default)
            for field, about in fields.items()
        ]
    )


def list_calls() -> str:
    """A line for each action, for a prompt."""
    lines = []
    for name in ACTIONS:
        shown = [parameter for parameter, _ in _writable(name)]
        lines.append(f"{name}{signature(name).replace(parameters=shown)}".replace("*, ", ""))
    return "\n".join(lines)


def grammar(target: str = "text") -> str:
    """GBNF for one call on each line. `target` is the rule for naming an element."""
    rules = []
    for name in ACTIONS:
        required = [f"({rule})" for parameter, rule in _writable(name) if parameter.default is Parameter.empty]
        optional = [f'"{each.name}=" ({rule})' for each, rule in _writable(name) if each.default is not Parameter.empty]
        arguments = ' ", " '.join(required) + _any_of(optional) if required else _any_leading(optional)
        rules.append(f'"{name}(" {arguments} ")"')
    return "\n".join(
        ['root ::= call ("\\n" call)*', f"call ::= {' | '.join(rules)}", f"target ::= {target}", _TEXT_RULE]
    )


def read_call(name: str, call: ast.Call, find: Callable[[ast.expr], Target]) -> Action:
    """Nothing is executed: arguments are literals, or elements for `find`. Raises ValueError if they do not fit."""
    try:
        given = signature(name).bind(*call.args, **{str(each.arg): each.value for each in call.keywords}).arguments
        fields = {
            field: find(node) if Target in _members(name, field) else ast.literal_eval(node)
            for field, node in given.items()
        }
    except TypeError as error:
        raise ValueError(error) from error
    # A dictionary would be taken for a reference to a secret, or for a folder to write in.
    if any(isinstance(value, dict) for value in fields.values()):
        raise ValueError("an argument must be text, a number, a truth value or a list of texts")
    return ACTIONS[name].model_validate(fields)


def _writable(name: str) -> Iterator[tuple[Parameter, str]]:
    """The parameters that a model can give, each with its rule."""
    for parameter in signature(name).parameters.values():
        if rules := [rule for member in _members(name, parameter.name) for rule in _rules_for(member)]:
            yield parameter, " | ".join(rules)


def _members(name: str, field: str) -> tuple[Any, ...]:
    annotation = ACTIONS[name].model_fields[field].annotation
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _rules_for(kind: Any) -> list[str]:
    if get_origin(kind) is Literal:
        return [json.dumps(json.dumps(choice)) for choice in get_args(kind)]
    return [_RULES[kind]] if kind in _RULES else []


def _any_of(keywords: list[str]) -> str:
    """Any of the keywords, in order, after an earlier argument."""
    return "".join(f' (", " {keyword})?' for keyword in keywords)


def _any_leading(keywords: list[str]) -> str:
    """Any of the keywords, in order, as the first arguments."""
    starts = [keyword + _any_of(keywords[index + 1 :]) for index, keyword in enumerate(keywords)]
    return f"({' | '.join(starts)})?" if starts else ""
