"""One test as one automation, with a note for each command that is left out or changed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

from webhand.automation.files import MOST_LEVELS, MOST_STEPS, check_limits
from webhand.automation.format import (
    MOST_ROUNDS,
    Act,
    Automation,
    Calculate,
    NotImported,
    OnlyIf,
    Otherwise,
    Presence,
    Repeat,
    RepeatTimes,
    RepeatUntil,
    SavedStep,
    SetVariable,
)
from webhand.automation.side.blocks import ADVANCE_ANSWERS, Block, Node, too_deep, tree_of
from webhand.automation.side.expressions import Compiler
from webhand.automation.side.javascript import is_a_script, parse_expression
from webhand.automation.side.page_commands import PAGE_COMMANDS, PAGELESS_COMMANDS
from webhand.automation.side.project import Command, Project, Test, UnmappableError
from webhand.automation.side.scope import Scope
from webhand.automation.side.value_commands import VALUE_COMMANDS
from webhand.automation.side.variables import JsType, Passwords, Variables
from webhand.core.actions import GoTo
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.masking import replace_secrets
from webhand.core.strings import one_line
from webhand.core.values import Value

MOST_PASSES = 4
MOST_DEPTH = 3 * MOST_LEVELS
"""Of blocks and `run` commands together."""
LONGEST_QUOTE = 200
USUAL_LIMIT = 1000
_MAPPERS = PAGE_COMMANDS | VALUE_COMMANDS | PAGELESS_COMMANDS
_ITEM_TYPES: dict[JsType, JsType] = {"texts": "text", "numbers": "number"}
_SCRIPTS = ("runScript", "executeAsyncScript")
_HARMLESS = ("setWindowSize", "setSpeed", "debugger", "mouseOut")


@dataclass(frozen=True, slots=True)
class Note:
    kind: Literal["not_imported", "left_out", "changed"]
    """A command that is not imported stops the automation. One that is left out is there, unticked."""
    reason: str
    command: str = ""
    """Empty for a note on the whole test."""
    number: int = 0
    test: str = ""
    """The test that the command stands in, which may be one that this test runs."""


@dataclass(frozen=True, slots=True)
class Translation:
    automation: Automation
    notes: tuple[Note, ...]
    commands: int
    """How many were read, with those of the tests that it runs."""


class _WholeTestError(Exception):
    """No step can stand for what is wrong."""


def translate(project: Project, test: Test, passwords: Passwords) -> Translation:
    name, earlier = one_line(test.name) or tr("Untitled"), None
    try:
        for _ in range(MOST_PASSES):
            translator = _Translator(project, variables := Variables(passwords, earlier))
            steps = translator.test(test)
            if earlier and variables.types == earlier.types:
                break
            earlier = variables
        start, steps = _start_of(steps)
        automation = Automation(name=name, start=start, variables=dict(variables.defaults), steps=tuple(steps))
        check_limits(automation)
    except (UnmappableError, _WholeTestError, SetupError) as error:
        whole = NotImported(command=name, reason=str(error))
        return Translation(
            Automation(name=name, steps=(whole,)), (Note("not_imported", str(error)),), translator.commands
        )
    unset = [
        tr("No command sets {name}, so give it a value for each run.", name=f"{{{each}}}") for each in variables.unset
    ]
    return Translation(
        automation, (*dict.fromkeys(translator.notes), *(Note("changed", each) for each in unset)), translator.commands
    )


def _start_of(steps: list[SavedStep]) -> tuple[str, list[SavedStep]]:
    """A fixed address that is opened before any page is used becomes the start page."""
    for place, step in enumerate(steps):
        if step.enabled and not isinstance(step, Calculate | NotImported):
            if isinstance(step, Act) and isinstance(step.action, GoTo) and isinstance(step.action.value, str):
                return step.action.value, [*steps[:place], *steps[place + 1 :]]
            if not isinstance(step, SetVariable):
                break
    return "", steps


class _Translator:
    """One pass over a test. A test that it runs is written out in place, since they share variables and frames."""

    def __init__(self, project: Project, variables: Variables) -> None:
        self.notes: list[Note] = []
        self._tests = {test.name.strip(): test for test in reversed(project.tests)}
        self._scope = Scope(project.url.strip(), variables)
        self._running: list[Test] = []
        self._depth = self.commands = 0

    def test(self, test: Test) -> list[SavedStep]:
        nodes = tree_of(test.commands)
        self._running.append(test)
        self._count(len(test.commands))
        with self._deeper():
            steps = self._steps(nodes)
        self._running.pop()
        return steps

    def _count(self, commands: int) -> None:
        self.commands += commands
        if self.commands > MOST_STEPS:
            raise _WholeTestError(
                tr("It has more than {most} commands. Split it into several.", most=f"{MOST_STEPS:,}")
            )

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        if self._depth >= MOST_DEPTH:
            raise _WholeTestError(str(too_deep()))
        self._depth += 1
        yield
        self._depth -= 1

    def _steps(self, nodes: Sequence[Node]) -> list[SavedStep]:
        return [step for node in nodes for step in (self._block(node) if isinstance(node, Block) else self._one(node))]

    def _one(self, command: Command) -> list[SavedStep]:
        scope = self._scope
        if not command.is_enabled:
            return self._switched_off(command)
        if command.name in _HARMLESS:
            reason = tr("webhand has no such step, and most sites work without it.")
            return [self._not_imported(command, reason, enabled=False)]
        steps = [] if command.name in (*PAGELESS_COMMANDS, "run") else scope.catch_up()
        try:
            own = self._run(command) if command.name == "run" else self._mapped(command)
        except UnmappableError as error:
            own = [self._not_imported(command, str(error))]
            if command.value.strip() and command.name.startswith(("store", "execute")):
                scope.variables.declare(command.value, "unknown")
        if command.opens_window:
            scope.open_window(command.window_name)
        return [*steps, *own]

    def _mapped(self, command: Command) -> list[SavedStep]:
        if command.name in _SCRIPTS:
            raise is_a_script()
        if command.name in ADVANCE_ANSWERS:
            raise UnmappableError(tr("No command says when its dialog appears. Answer it in a step after that click."))
        if command.name not in _MAPPERS:
            raise UnmappableError(tr("webhand has no such step."))
        self._scope.remarks = []
        steps = list(_MAPPERS[command.name](command, self._scope))
        for remark in self._scope.remarks:
            self._note("changed", command, remark)
        if len(steps) == 1 and command.comment.strip():
            return [steps[0].model_copy(update={"words": self._quoted(command.comment)})]
        return steps

    def _switched_off(self, command: Command) -> list[SavedStep]:
        """It stays, unticked, and has no effect on the commands after it."""
        scope, outer = self._scope, self._scope.variables
        self._scope = Scope(scope.base_url, Variables(outer.passwords, outer), scope.place, is_conditional=True)
        noted = len(self.notes)
        try:
            steps = self._mapped(command)
        except UnmappableError:
            steps = []
        self._scope, self.notes = scope, self.notes[:noted]
        steps = steps or [NotImported(command=self._quoted(str(command)), reason=tr("It was switched off."))]
        return [step.model_copy(update={"enabled": False}) for step in steps]

    def _run(self, command: Command) -> list[SavedStep]:
        if (test := self._tests.get(command.target.strip())) is None:
            raise UnmappableError(tr("The project has no test of that name."))
        if any(test is each for each in self._running):
            raise UnmappableError(tr("That test would run itself."))
        return self.test(test)

    def _block(self, block: Block) -> list[SavedStep]:
        steps, place = self._scope.catch_up(), self._scope.place
        if block.head.name == "forEach":
            with suppress(UnmappableError):  # Its body needs the item's type. A fault is named below.
                self._items(block.head)
        body = self._body(block.body)
        if self._scope.place != place:
            reason = tr("Its commands end in another frame or window than they began in.")
            body.append(self._not_imported(block.head, reason))
            self._scope.place = place
        self._scope.shown = place.window
        try:
            steps += self._group(block.head, body)
        except UnmappableError as error:
            # Its steps are kept, unticked, for the person to give them a condition.
            unknown = Presence(subject=self._quoted(str(block.head)))
            steps += [
                self._not_imported(block.head, str(error)),
                OnlyIf(condition=unknown, steps=tuple(body), enabled=False),
            ]
        if block.alternative:
            with self._deeper():
                steps.append(Otherwise(steps=tuple(self._block(block.alternative)), enabled=steps[-1].enabled))
        return steps

    def _body(self, nodes: Sequence[Node]) -> list[SavedStep]:
        was_conditional, self._scope.is_conditional = self._scope.is_conditional, True
        with self._deeper():
            steps = [*self._steps(nodes), *self._scope.catch_up()]
        self._scope.is_conditional = was_conditional
        return steps

    def _group(self, head: Command, body: list[SavedStep]) -> list[SavedStep]:
        variables = self._scope.variables
        match head.name:
            case "else":
                return body
            case "times":
                return [RepeatTimes(times=variables.interpolate(head.target), steps=tuple(body))]
            case "forEach":
                items, name = self._items(head)
                return [Repeat(items=items, name=name, steps=tuple(body))]
            case "try":
                raise UnmappableError(tr("webhand has no such step."))
        compiler = Compiler(parse_expression(head.target), variables)
        condition, before = compiler.condition(), compiler.steps
        if head.name in ("if", "elseIf"):
            return [*before, OnlyIf(condition=condition, steps=tuple(body))]
        written = head.value.strip()
        limit = int(written) if written.isdecimal() and len(written) < 10 else USUAL_LIMIT
        loop = RepeatUntil(
            condition=condition,
            holds=False,
            at_least_once=head.name == "repeatIf",
            limit=max(1, min(limit, MOST_ROUNDS)),
            steps=(*body, *before),
        )
        return [loop] if loop.at_least_once else [*before, loop]

    def _items(self, head: Command) -> tuple[Value, str]:
        """The list of a `forEach`, and the variable for each item."""
        items, kind = self._scope.variables.reference(head.target.strip())
        name = self._scope.variables.declare(head.value, _ITEM_TYPES.get(kind, "unknown"))
        if kind not in _ITEM_TYPES:
            raise UnmappableError(tr("Its variable is not a plain list of texts or numbers."))
        return items, name

    def _not_imported(self, command: Command, reason: str, *, enabled: bool = True) -> NotImported:
        self._note("not_imported" if enabled else "left_out", command, reason)
        return NotImported(command=self._quoted(str(command)), reason=reason, enabled=enabled)

    def _note(self, kind: Literal["not_imported", "left_out", "changed"], command: Command, reason: str) -> None:
        self.notes.append(
            Note(kind, reason, self._quoted(str(command)), command.number, one_line(self._running[-1].name))
        )

    def _quoted(self, text: str) -> str:
        text = replace_secrets(self._scope.variables.passwords.mask(text), lambda kind, _: f"{{{kind}}}")
        return one_line(text)[:LONGEST_QUOTE]
