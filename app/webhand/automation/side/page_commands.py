"""Commands that act on a page, or choose the window or the frame."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, TypeAlias
from urllib.parse import urljoin, urlsplit

from webhand.automation.format import Act, Remember, SavedStep
from webhand.automation.side.keys import key_actions
from webhand.automation.side.locators import names_a_password, selector_of
from webhand.automation.side.project import Command, UnmappableError
from webhand.automation.side.scope import Scope
from webhand.automation.side.variables import REFERENCE, joined
from webhand.core import actions
from webhand.core.addresses import BLANK_PAGE
from webhand.core.i18n import tr
from webhand.core.targets import Selector, Target
from webhand.core.values import Value, Variable, parts_of

Mapper: TypeAlias = Callable[[Command, Scope], Sequence[SavedStep]]

_SELECTING: dict[str, Literal["set", "add", "remove"]] = {
    "select": "set",
    "addSelection": "add",
    "removeSelection": "remove",
}
_SUBMIT_BUTTON = Selector(
    by="xpath", value="ancestor-or-self::form[1]//*[@type='submit' or self::button[not(@type)] or @type='image']"
)


def seconds_in(milliseconds: str) -> float:
    if (
        not re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", milliseconds.strip())
        or float(milliseconds) > actions.LONGEST_WAIT * 1e3
    ):
        raise UnmappableError(tr("Its time is not a number of milliseconds up to an hour."))
    return float(milliseconds) / 1000


def entered(command: Command, target: Target, scope: Scope) -> Value:
    """The command's value for this field. A password becomes a secret."""
    value, query = scope.variables.interpolate(command.value), target.query
    if value and query and names_a_password((query.selector, *query.fallbacks)):
        if isinstance(value, str):
            return scope.variables.passwords.secret(value)
        if isinstance(value, Variable):
            scope.variables.typed_as_passwords.add(value.variable)
    return value


def _act(*done: actions.Action) -> list[SavedStep]:
    return [Act(action=action) for action in done]


def _open(command: Command, scope: Scope) -> list[SavedStep]:
    first, *rest = parts_of(scope.variables.interpolate(command.target))
    scope.move(frames=())
    try:
        if isinstance(first, str):
            # The filler keeps a `?` or `#` that a variable follows.
            first = urljoin(scope.base_url, f"{first}_")[:-1] if rest else urljoin(scope.base_url, first)
            if first != BLANK_PAGE and urlsplit(first).scheme not in ("http", "https"):
                raise ValueError(first)
        elif isinstance(first, Variable) and scope.variables.defaults.get(first.variable, "").startswith("/"):
            first, rest = urljoin(scope.base_url, "/").removesuffix("/"), [first, *rest]
    except ValueError:
        raise UnmappableError(tr("With the project's base URL, it does not make an http or https address.")) from None
    return _act(actions.GoTo(value=joined([first, *rest])))


def _click(how: Literal["single", "double"], command: Command, scope: Scope) -> list[SavedStep]:
    if command.name.endswith("At"):
        scope.remarks.append(tr("It clicks the middle of the element, not the recorded point."))
    return _act(actions.Click(target=scope.target(command), how=how))


def _is_local_file(text: str) -> bool:
    """A path on a network is not looked up: that alone would contact its server."""
    with suppress(OSError):
        return not re.match(r"[/\\]{2}", text) and Path(text).is_absolute() and Path(text).is_file()
    return False


def _upload(command: Command, scope: Scope) -> list[SavedStep]:
    """Selenium types a file's path to upload it. Empty for any other text."""
    path = command.value.strip()
    if "\\fakepath\\" in path:
        raise UnmappableError(tr("The browser did not let Selenium IDE record where this file is."))
    if _is_local_file(path):
        scope.remarks.append(tr("Its text names a file on this computer, so it uploads that file."))
        return _act(actions.Upload(target=scope.target(command), value=path))
    return []


def _type(command: Command, scope: Scope) -> list[SavedStep]:
    target = scope.target(command)
    return _upload(command, scope) or _act(actions.Type(target=target, value=entered(command, target, scope)))


def _send_keys(command: Command, scope: Scope) -> list[SavedStep]:
    target = scope.target(command)
    done = key_actions(target, command.value, scope.variables)
    if done and isinstance(typing := done[0], actions.Type) and isinstance(typing.value, str):
        text = command.model_copy(update={"value": command.value.partition("${KEY_")[0]})
        if not isinstance(secret := entered(text, target, scope), str):
            done[0] = typing.model_copy(update={"value": secret})
    return _upload(command, scope) or _act(*done)


def _select(command: Command, scope: Scope) -> list[SavedStep]:
    """An option that is given by its value, id or place has its words read first."""
    kind, _, written = command.value.strip().partition("=")
    if kind not in ("label", "value", "id", "index") or not written:
        kind, written = "label", command.value
    value, steps = scope.variables.interpolate(written.removeprefix("mostly-equals:")), list[SavedStep]()
    if kind != "label":
        if kind == "index":
            scope.remarks.append(tr("The first option counts as 1, as it does for selenium-side-runner."))
        option = (
            {"by": "css", "value": joined(["*:nth-child(", value, ")"])}
            if kind == "index"
            else {"by": kind, "value": value}
        )
        label = tr("the option {option} of {label}", option=command.value)
        words = scope.target(command, label=label, inside=option, reads="attribute", attribute="text")
        steps.append(Remember(target=words, name=(name := scope.variables.spare())))
        value = Variable(variable=name)
    choice = actions.Choose(target=scope.target(command), value=value, how=_SELECTING[command.name])
    return [*steps, *_act(choice)]


def _submit(command: Command, scope: Scope) -> list[SavedStep]:
    scope.remarks.append(tr("It presses the form's submit button, so the site also gets that button's name."))
    label = tr("the submit button of {label}")
    return _act(actions.Click(target=scope.target(command, label=label, inside=_SUBMIT_BUTTON)))


def _drag(command: Command, scope: Scope) -> list[SavedStep]:
    return _act(actions.Drag(target=scope.target(command), to=scope.target(command, command.value)))


def _answer_prompt(command: Command, scope: Scope) -> list[SavedStep]:
    return _act(actions.AnswerDialog(value=scope.variables.interpolate(command.target) or None))


def _close(_: Command, scope: Scope) -> list[SavedStep]:
    others = tuple(window for window in scope.place.windows if window != scope.place.window)
    if not others:
        scope.remarks.append(tr("The last tab stays open."))
        return []
    scope.move(windows=others, frames=())
    scope.shown = None
    return _act(actions.CloseTab())


def _select_frame(command: Command, scope: Scope) -> list[SavedStep]:
    locator, frames = command.target.strip(), scope.place.frames
    if locator.startswith("relative="):
        if locator not in ("relative=top", "relative=parent"):
            raise UnmappableError(tr("It names no frame."))
        frames = () if locator == "relative=top" else frames[:-1]
    elif locator.startswith("index="):
        for index in locator.removeprefix("index=").split("\\"):
            inner = Selector(by="index", value=scope.variables.interpolate(index))
            frames = frames[:-1] if index == ".." else (*frames, inner)
    else:
        frames = (*frames, selector_of(locator, scope.variables))
    scope.move(frames=frames)
    return []


def _select_window(command: Command, scope: Scope) -> list[SavedStep]:
    named = REFERENCE.fullmatch(command.target.strip().removeprefix("handle="))
    if not named or scope.handles.get(named[1]) not in scope.place.windows:
        raise UnmappableError(tr("It names no window that this test has stored or opened."))
    scope.move(window=scope.handles[named[1]], frames=())
    return scope.catch_up()


def _store_window(command: Command, scope: Scope) -> list[SavedStep]:
    scope.variables.declare(command.target, "window")
    scope.handles[command.target.strip()] = scope.place.window
    return []


def _accept(*_: object) -> list[SavedStep]:
    return _act(actions.AnswerDialog())


def _dismiss(*_: object) -> list[SavedStep]:
    return _act(actions.AnswerDialog(accept=False))


ANSWERS: dict[str, Mapper] = {
    "acceptAlert": _accept,
    "acceptConfirmation": _accept,
    "answerPrompt": _answer_prompt,
    "dismissConfirmation": _dismiss,
    "dismissPrompt": _dismiss,
    "webdriverAnswerOnVisiblePrompt": _answer_prompt,
    "webdriverChooseCancelOnVisibleConfirmation": _dismiss,
    "webdriverChooseCancelOnVisiblePrompt": _dismiss,
    "webdriverChooseOkOnVisibleConfirmation": _accept,
}
PAGE_COMMANDS: dict[str, Mapper] = {
    **ANSWERS,
    "addSelection": _select,
    "check": lambda command, scope: _act(actions.Tick(target=scope.target(command))),
    "click": partial(_click, "single"),
    "clickAt": partial(_click, "single"),
    "close": _close,
    "doubleClick": partial(_click, "double"),
    "doubleClickAt": partial(_click, "double"),
    "dragAndDropToObject": _drag,
    "editContent": _type,
    "mouseOver": lambda command, scope: _act(actions.Hover(target=scope.target(command))),
    "open": _open,
    "removeSelection": _select,
    "select": _select,
    "sendKeys": _send_keys,
    "submit": _submit,
    "type": _type,
    "uncheck": lambda command, scope: _act(actions.Tick(target=scope.target(command), on=False)),
}
PAGELESS_COMMANDS: dict[str, Mapper] = {
    "pause": lambda command, _: _act(actions.Wait(seconds=seconds_in(command.target or command.value or "0"))),
    "selectFrame": _select_frame,
    "selectWindow": _select_window,
    "storeWindowHandle": _store_window,
}
"""These do not care which window webhand is in."""
