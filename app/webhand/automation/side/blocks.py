"""A test's flat list of commands as a tree, with what Selenium IDE records twice or leaves unsaid put straight."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

from webhand.automation.files import MOST_LEVELS
from webhand.automation.side.page_commands import ANSWERS
from webhand.automation.side.project import Command, UnmappableError
from webhand.automation.side.value_commands import DIALOG_CHECKS
from webhand.core.i18n import tr

ADVANCE_ANSWERS = {
    "answerOnNextPrompt": "answerPrompt",
    "chooseCancelOnNextConfirmation": "dismissConfirmation",
    "chooseCancelOnNextPrompt": "dismissPrompt",
    "chooseOkOnNextConfirmation": "acceptConfirmation",
}
_CLOSERS = {"if": "end", "while": "end", "times": "end", "forEach": "end", "try": "end", "do": "repeatIf"}
_BRANCHES = ("elseIf", "else")
_SELECTS = ("select", "addSelection", "removeSelection")
_AN_OPTION = re.compile(r"(css=|[\s>/])option(\[[^/]*\]|:[\w()-]+)?$")


@dataclass(slots=True)
class Block:
    head: Command
    """For `do`, its `repeatIf`, once that has been reached."""
    body: "list[Node]" = field(default_factory=list)
    alternative: "Block | None" = None
    """The `elseIf` or `else` that follows."""


Node: TypeAlias = Command | Block


def tree_of(commands: Sequence[Command]) -> list[Node]:
    """Raises `UnmappableError` if its blocks do not pair up."""
    numbered = [each.model_copy(update={"number": number}) for number, each in enumerate(commands, 1) if each.name]
    top = Block(Command(command=""))
    opened, branches = [top], [top]
    for command in _with_answers(_without_select_clicks(numbered)):
        name = command.name if command.is_enabled else ""
        if name in _CLOSERS:
            if len(opened) > MOST_LEVELS:
                raise too_deep()
            branches[-1].body.append(block := Block(command))
            opened.append(block)
            branches.append(block)
        elif name in _BRANCHES and branches[-1].head.name in ("if", "elseIf"):
            branches[-1].alternative = branch = Block(command)
            branches[-1] = branch
        elif name == _CLOSERS.get(opened[-1].head.name):
            block, _ = opened.pop(), branches.pop()
            block.head = command if name == "repeatIf" else block.head
        elif name in (*_BRANCHES, *_CLOSERS.values()):
            raise UnmappableError(
                tr("Command {number}, {name}, belongs to no block.", number=command.number, name=name)
            )
        else:
            branches[-1].body.append(command)
    if (head := opened[-1].head).name:
        raise UnmappableError(tr("Command {number}, {name}, has no end.", number=head.number, name=head.name))
    return top.body


def too_deep() -> UnmappableError:
    return UnmappableError(tr("Its blocks, or the tests that it runs, are nested too deeply."))


def _without_select_clicks(commands: Sequence[Command]) -> list[Command]:
    """The recorder also notes the clicks that open a list and pick from it, which choosing an option includes."""
    clicks = set()
    for one, other in pairwise(each for each in commands if each.is_enabled):
        if one.name == "click" and other.name in _SELECTS and one.target == other.target:
            clicks.add(one.number)
        if (
            one.name in _SELECTS
            and other.name == "click"
            and (one.target == other.target or _AN_OPTION.search(other.target))
        ):
            clicks.add(other.number)
    return [each for each in commands if each.number not in clicks]


def _with_answers(commands: Sequence[Command]) -> Iterator[Command]:
    """Version 3 may answer a dialog in advance, and closes one by checking it. Here the answer follows the dialog.

    An advance answer that no dialog command follows is left in, to be named as not imported.
    """
    enabled = [each for each in commands if each.is_enabled]
    following = {one.number: other.name for one, other in pairwise(enabled)}
    of_dialogs = [each for each in enabled if each.name in (*ADVANCE_ANSWERS, *ANSWERS, *DIALOG_CHECKS)]
    pairs = [(one, other) for one, other in pairwise(of_dialogs) if one.name in ADVANCE_ANSWERS]
    advance = {other.number: one for one, other in pairs if other.name not in ADVANCE_ANSWERS}
    used = {each.number for each in advance.values()}
    for command in commands:
        if command.number not in used:
            yield command
        if command.is_enabled and command.name in DIALOG_CHECKS and following.get(command.number) not in ANSWERS:
            given = advance.get(command.number)
            name = ADVANCE_ANSWERS[given.name] if given else "acceptAlert"
            yield Command(command=name, target=given.target if given else "", number=command.number)
