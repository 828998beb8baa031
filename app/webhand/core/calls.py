"""Actions as calls, such as `type(CITY, "Oslo", submit=True)`: their signatures, and reading them."""

import ast
from collections.abc import Callable
from inspect import Parameter, Signature
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from webhand.core.actions import Action
from webhand.core.targets import Target

ACTIONS: dict[str, type[Action]] = {kind.model_fields["do"].default: kind for kind in get_args(get_args(Action)[0])}
_NOT_PARAMETERS = ("do", "risk", "after", "replaces")
_WRITABLE = (Target, str, tuple[str, ...], bool, int, float)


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
        shown = [each for each in signature(name).parameters.values() if _can_be_given(name, each.name)]
        lines.append(f"{name}{signature(name).replace(parameters=shown)}".replace("*, ", ""))
    return "\n".join(lines)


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


def _can_be_given(name: str, field: str) -> bool:
    return any(kind in _WRITABLE or get_origin(kind) is Literal for kind in _members(name, field))


def _members(name: str, field: str) -> tuple[Any, ...]:
    annotation = ACTIONS[name].model_fields[field].annotation
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
