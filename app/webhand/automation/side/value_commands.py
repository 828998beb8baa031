"""Commands that check a value, wait for one, or store one."""

import json
from functools import partial
from typing import NamedTuple

from webhand.automation.format import (
    Check,
    Comparison,
    Condition,
    PageFact,
    Presence,
    Relation,
    Remember,
    SavedStep,
    SetVariable,
)
from webhand.automation.side.expressions import Compiler, constant
from webhand.automation.side.javascript import is_a_script, parse_return
from webhand.automation.side.page_commands import Mapper, entered, seconds_in
from webhand.automation.side.project import Command, UnmappableError
from webhand.automation.side.scope import Scope
from webhand.automation.side.variables import JsType
from webhand.core.i18n import tr, translatable
from webhand.core.targets import Reading, Selector, Target
from webhand.core.values import Value, holds_secret


class _Property(NamedTuple):
    label: str
    reads: Reading
    attribute: str = ""
    inside: Selector | None = None


_TEXT = _Property(translatable("the text of {label}"), "text")
_VALUE = _Property(translatable("the value of {label}"), "attribute", "value")
_CHOICE = _Property(translatable("the choice in {label}"), "attribute", "text", Selector(by="css", value=":checked"))
_COUNT = _Property(translatable("the number of {label}"), "count")
_TICKED = _Property(translatable("whether {label} is ticked"), "checked")
_EDITABLE = _Property(translatable("whether {label} can be edited"), "editable")
_TEXTS = {"Text": _TEXT, "Value": _VALUE, "SelectedValue": _VALUE, "SelectedLabel": _CHOICE}
_STATES = {"Checked": _TICKED, "Editable": _EDITABLE}
DIALOG_CHECKS = tuple(verb + kind for verb in ("assert", "verify") for kind in ("Alert", "Confirmation", "Prompt"))


def _reading(read: _Property, command: Command, scope: Scope, locator: str | None = None) -> Target:
    return scope.target(
        command, locator, label=tr(read.label), reads=read.reads, attribute=read.attribute, inside=read.inside
    )


def _condition(what: str, command: Command, scope: Scope) -> Condition:
    """`what` is the command's name without its verb, such as `NotText` or `ElementPresent`."""
    subject, wanted = what.replace("Not", "").removeprefix("Element"), "Not" not in what
    relation: Relation = "is" if wanted else "is_not"
    variables = scope.variables
    if subject == "Present":
        count = _reading(_COUNT, command, scope, command.target)
        return Comparison(subject=count, relation="above" if wanted else "is", value="0", kind="number")
    if subject == "Visible":
        return Presence(subject=scope.target(command, command.target), there=wanted)
    if subject in _STATES:
        return Comparison(subject=_reading(_STATES[subject], command, scope), relation=relation, value="yes")
    if subject in _TEXTS:
        target = _reading(_TEXTS[subject], command, scope)
        value = entered(command, target, scope) if subject == "Value" else variables.interpolate(command.value)
        return Comparison(subject=target, relation=relation, value=value, kind="exact")
    if not subject:
        variable = variables.interpolate(f"${{{command.target.strip()}}}")
        return Comparison(subject=variable, relation="is", value=variables.interpolate(command.value), kind="exact")
    fact = PageFact(page="title" if subject == "Title" else "dialog")
    return Comparison(subject=fact, relation="is", value=variables.interpolate(command.target), kind="exact")


def _check(verb: str, what: str, command: Command, scope: Scope) -> list[SavedStep]:
    is_timed = verb == "waitFor" and what != "Text" and command.value.strip()
    seconds = seconds_in(command.value) if is_timed else None
    return [Check(condition=_condition(what, command, scope), carry_on=verb == "verify", seconds=seconds)]


def _remember(read: _Property, command: Command, scope: Scope) -> list[SavedStep]:
    target = _reading(read, command, scope, command.target if read is _COUNT else None)
    return [
        Remember(target=target, name=scope.variables.declare(command.value, "number" if read is _COUNT else "text"))
    ]


def _store_attribute(command: Command, scope: Scope) -> list[SavedStep]:
    locator, _, attribute = command.target.strip().rpartition("@")
    label = tr("the {attribute} of {label}", attribute=attribute)
    target = scope.target(command, locator.removesuffix("/"), label=label, reads="attribute", attribute=attribute)
    return [Remember(target=target, name=scope.variables.declare(command.value, "text"))]


def _store_xpath_count(command: Command, scope: Scope) -> list[SavedStep]:
    locator = f"xpath={command.target.strip().removeprefix('xpath=')}"
    return _remember(_COUNT, command.model_copy(update={"target": locator}), scope)


def _store_title(command: Command, scope: Scope) -> list[SavedStep]:
    name = scope.variables.declare(command.value or command.target, "text")
    return [SetVariable(name=name, value=PageFact(page="title"))]


def _set(written: str, value: Value, kind: JsType, scope: Scope) -> list[SavedStep]:
    if holds_secret(value):
        raise UnmappableError(tr("A password can only be typed into a page, not copied to a variable."))
    name = scope.variables.declare(written, kind)
    if isinstance(value, str) and kind == "text" and scope.variables.keep_password(name, value):
        if scope.is_conditional:
            raise UnmappableError(tr("A password can only be typed into a page, not copied to a variable."))
        return []
    if isinstance(value, str) and not scope.is_conditional and scope.variables.keep_constant(name, value):
        return []
    return [SetVariable(name=name, value=value)]


def _store(command: Command, scope: Scope) -> list[SavedStep]:
    return _set(command.value, scope.variables.interpolate(command.target), "text", scope)


def _store_json(command: Command, scope: Scope) -> list[SavedStep]:
    try:
        data = json.loads(command.target)
    except (ValueError, RecursionError):
        data = None
    return _set(command.value, *constant(None if "${" in command.target else data), scope)


def _execute_script(command: Command, scope: Scope) -> list[SavedStep]:
    if not command.value.strip():
        raise is_a_script()
    compiler = Compiler(parse_return(command.target), scope.variables)
    compiler.assign(scope.variables.declare(command.value, compiler.type()))
    scope.remarks.append(tr("Its script is not run. Steps that work out the same value take its place."))
    return compiler.steps


def _echo(command: Command, scope: Scope) -> list[SavedStep]:
    value = scope.variables.interpolate(command.target)
    if holds_secret(value):
        scope.remarks.append(tr("It is left out, because it would show a password."))
        return []
    return [SetVariable(name=scope.variables.echo, value=value, result=True)]


_CHECKED = [
    *(prefix + subject for subject in (*_TEXTS, *_STATES) for prefix in ("", "Not")),
    *("", "Title", "ElementPresent", "ElementNotPresent", "Alert", "Confirmation", "Prompt"),
]
_AWAITED = ["Text", *(f"Element{no}{state}" for state in ("Present", "Visible", "Editable") for no in ("", "Not"))]

VALUE_COMMANDS: dict[str, Mapper] = {
    **{verb + what: partial(_check, verb, what) for verb in ("assert", "verify") for what in _CHECKED},
    **{f"waitFor{what}": partial(_check, "waitFor", what) for what in _AWAITED},
    "echo": _echo,
    "executeScript": _execute_script,
    "store": _store,
    "storeAttribute": _store_attribute,
    "storeElementCount": partial(_remember, _COUNT),
    "storeJson": _store_json,
    "storeText": partial(_remember, _TEXT),
    "storeTitle": _store_title,
    "storeValue": partial(_remember, _VALUE),
    "storeXpathCount": _store_xpath_count,
}
