"""Every change that a person can make to an automation, each of which can be undone."""

from collections.abc import Callable
from typing import NamedTuple

from webhand.automation.files import check_limits
from webhand.automation.format import (
    Automation,
    Calculate,
    PlanStep,
    RelativeDate,
    Repeat,
    SavedStep,
    Setter,
    SetVariable,
    references,
    secret_names,
)
from webhand.automation.formulas import parse_formula
from webhand.automation.from_run import is_password
from webhand.automation.secrets import with_secrets_in_vault
from webhand.automation.step_tree import (
    StepPath,
    change_step,
    splice,
    step_at,
    step_target,
    step_value,
    with_target,
    with_value,
)
from webhand.automation.variables import check_name, field_label, names_in_use
from webhand.core.errors import SetupError, StepError
from webhand.core.i18n import tr, translatable
from webhand.core.targets import Target
from webhand.core.values import PLACEHOLDER, Secret, Value, Values, Variable, fresh_name, parts_of
from webhand.text.relative_dates import parse_rule, patterns_of


class _Version(NamedTuple):
    edit: str
    automation: Automation


class Editor:
    """A change that cannot be made raises `SetupError` and changes nothing."""

    def __init__(self, automation: Automation, on_change: Callable[[Automation], None] = lambda _: None) -> None:
        self.automation = automation
        self._on_change = on_change
        self._undone: list[_Version] = []
        self._done: list[_Version] = []

    @property
    def undo_label(self) -> str | None:
        """The edit that Undo would take back, if there is one."""
        return self._done[-1].edit if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].edit if self._undone else None

    def undo(self) -> None:
        self._travel(self._done, self._undone)

    def redo(self) -> None:
        self._travel(self._undone, self._done)

    def apply(self, edit: str, automation: Automation) -> None:
        """Take a changed automation, such as a repaired one, as one edit."""
        automation = with_secrets_in_vault(automation)
        check_limits(automation)
        if automation != self.automation:
            self._undone = [_Version(edit, automation)]
            self.redo()

    def set_start(self, address: str) -> None:
        self._update(translatable("Change the start address"), start=address.strip())

    def insert(self, path: StepPath, *steps: SavedStep) -> None:
        """Add steps before the one at the path. An index past the end appends."""
        for step in steps:
            _check_step(step)
        self._update(translatable("Add a step"), steps=splice(self.automation.steps, path, 0, *steps))

    def replace(self, path: StepPath, step: SavedStep) -> None:
        _check_step(step)
        self._change(translatable("Change a step"), path, lambda _: step)

    def delete(self, path: StepPath) -> None:
        self._update(translatable("Delete a step"), steps=splice(self.automation.steps, path, 1))

    def move(self, path: StepPath, before: StepPath) -> StepPath:
        """Put a step where `insert(before)` would, and return its new path."""
        if before == path:
            return path
        if before[: len(path)] == path:
            raise SetupError(tr("A group cannot go inside itself. Drop it somewhere else."))
        level = len(path) - 1
        if len(before) > level and before[:level] == path[:level] and before[level] > path[level]:
            before = (*before[:level], before[level] - 1, *before[level + 1 :])
        step = step_at(self.automation, path)
        self._update(translatable("Move a step"), steps=splice(splice(self.automation.steps, path, 1), before, 0, step))
        return before

    def reword(self, path: StepPath, words: str) -> None:
        """Change what the step is called, not what it does. Empty words bring back the automatic ones."""
        self._change(translatable("Reword a step"), path, lambda step: step.model_copy(update={"words": words.strip()}))

    def set_enabled(self, path: StepPath, enabled: bool) -> None:
        edit = translatable("Turn a step on") if enabled else translatable("Turn a step off")
        self._change(edit, path, lambda step: step.model_copy(update={"enabled": enabled}))

    def retarget(self, path: StepPath, target: Target) -> None:
        step = with_target(step_at(self.automation, path), target)
        _check_step(step)
        self._change(translatable("Change a target"), path, lambda _: step)

    def set_value(self, path: StepPath, text: str) -> None:
        """`{name}` in the text is a variable or a secret. A new name becomes a variable with an empty default."""
        step = step_at(self.automation, path)
        secrets, known = secret_names(self.automation), names_in_use(self.automation)
        new = [name for name in PLACEHOLDER.findall(text) if name not in known]
        if is_password(step_target(step)):
            secrets, new = [*secrets, *new], []
        variables = {name: "" for name in [*known, *new] if name not in secrets}
        value = Values(variables, lambda _: "").parse(text)
        self._set_value(translatable("Change a value"), path, value, dict.fromkeys(new, ""))

    def make_variable(self, path: StepPath, name: str | None = None) -> str:
        """Turn the step's text into a variable whose default it is. Returns the name, by default the field's."""
        name = self._new_name(path, name)
        self._set_value(translatable("Make a variable"), path, Variable(variable=name), {name: self._literal(path)})
        return name

    def make_secret(self, path: StepPath, name: str | None = None) -> str:
        """Drop the step's text, to be asked for or looked up whenever it runs."""
        name = self._new_name(path, name)
        self._set_value(translatable("Make a secret"), path, Secret(secret=name), {})
        return name

    def date_patterns(self, path: StepPath) -> list[str]:
        """The ways that the step's present date could be written. With two, ask the person which."""
        value = step_value(step_at(self.automation, path))
        default = self.automation.variables.get(value.variable) if isinstance(value, Variable) else value
        if isinstance(default, RelativeDate):
            return [default.pattern]
        return patterns_of(default) if isinstance(default, str) else []

    def make_relative_date(self, path: StepPath, words: str, pattern: str | None = None) -> str:
        """Use a date such as "the first of last month", written like the present one. Returns its variable's name."""
        patterns = [pattern] if pattern else self.date_patterns(path) or ["%Y-%m-%d"]
        if len(patterns) > 1:
            raise SetupError(tr("This date could have its day or its month first. Choose how to write the new one."))
        value = step_value(step_at(self.automation, path))
        reused = isinstance(value, Variable) and value.variable in self.automation.variables
        name = value.variable if isinstance(value, Variable) and reused else self._new_name(path, None)
        self._set_value(
            translatable("Use a relative date"), path, Variable(variable=name), {name: _dated(words, patterns[0])}
        )
        return name

    def set_default(self, name: str, default: str | RelativeDate) -> None:
        check_name(name)
        if name in secret_names(self.automation):
            raise SetupError(tr("{name} is a secret, and secrets are never saved with an automation.", name=name))
        self._update(translatable("Change a default"), variables={**self.automation.variables, name: default})

    def _literal(self, path: StepPath) -> str:
        value = step_value(step_at(self.automation, path))
        if not isinstance(value, str):
            raise SetupError(tr("This step has no fixed text to turn into a variable. Choose a step that has."))
        return value

    def _new_name(self, path: StepPath, wanted: str | None) -> str:
        taken = names_in_use(self.automation)
        if wanted is None:
            return fresh_name(field_label(step_target(step_at(self.automation, path))), taken)
        check_name(wanted)
        if wanted in taken:
            raise SetupError(tr("There is already a variable called {wanted}. Choose another name.", wanted=wanted))
        return wanted

    def _set_value(self, edit: str, path: StepPath, value: Value, defaults: dict[str, str | RelativeDate]) -> None:
        step = with_value(step_at(self.automation, path), value)
        _check_step(step)
        if isinstance(value, Secret):
            step = step.model_copy(update={"words": ""})  # they may quote the text
        steps = splice(self.automation.steps, path, 1, step)
        self._update(edit, steps=steps, variables={**self.automation.variables, **defaults})

    def _change(self, edit: str, path: StepPath, change: Callable[[SavedStep], SavedStep]) -> None:
        self.apply(edit, change_step(self.automation, path, change))

    def _update(self, edit: str, **fields: object) -> None:
        self.apply(edit, self.automation.model_copy(update=fields))

    def _travel(self, source: list[_Version], destination: list[_Version]) -> None:
        if source:
            edit, automation = source.pop()
            destination.append(_Version(edit, self.automation))
            self.automation = automation
            self._on_change(automation)


def _check_step(step: SavedStep) -> None:
    if isinstance(step, Setter | Repeat) and (step.name or not isinstance(step, PlanStep)):
        check_name(step.name)
    if isinstance(step, SetVariable) and any(isinstance(found, Secret) for found in references(step)):
        raise SetupError(tr("A secret can only be typed into a page. Take it out of this step."))
    if isinstance(step, Calculate):
        try:
            parse_formula(step.formula)
        except StepError as error:
            raise SetupError(str(error)) from error
    parts = parts_of(step_value(step) or "")
    if is_password(step_target(step)) and any(part and not isinstance(part, Secret) for part in parts):
        raise SetupError(
            tr("A password is never saved with an automation. Write a name such as {password} in its place.")
        )


def _dated(words: str, pattern: str) -> RelativeDate:
    try:
        parse_rule(words)
    except ValueError as error:
        raise SetupError(str(error)) from error
    return RelativeDate(date=words.strip(), pattern=pattern)
