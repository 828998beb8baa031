"""What can be done with the selected step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QPushButton

from webhand.automation.format import (
    Act,
    Check,
    Collect,
    Group,
    NotImported,
    OnlyIf,
    Otherwise,
    Pause,
    PlanStep,
    Remember,
    SavedStep,
)
from webhand.automation.step_tree import StepPath, step_at, step_target, step_value, walk
from webhand.automation.variables import default_text
from webhand.core.actions import Download, SavePdf
from webhand.core.i18n import tr
from webhand.core.values import Value, Variable, holds_secret, spell
from webhand.ui.automations import step_forms
from webhand.ui.automations.condition_form import ask_for_condition
from webhand.ui.automations.forms_by_step import FORMS
from webhand.ui.automations.step_forms import ask_for_filing
from webhand.ui.automations.variable_forms import StepForm
from webhand.ui.collecting.forms import ask_what_to_collect
from webhand.ui.controllers import recording
from webhand.ui.controllers.step_placement import list_repeated_at, place_beside
from webhand.ui.controllers.workspace import Workspace
from webhand.ui.widgets import (
    STRETCH,
    Flow,
    Item,
    Label,
    button,
    column,
    icon_button,
    line_edit,
    nothing,
    row,
    tick_box,
)


class Inspector(QFrame):
    """The selected step's controls. It is rebuilt on each selection and after each edit."""

    def __init__(
        self,
        workspace: Workspace,
        path: StepPath,
        select: Callable[[StepPath], None],
        run_from: Callable[[StepPath], None],
    ) -> None:
        super().__init__()
        self._workspace, self._editor, self._path, self._select = (
            workspace,
            workspace.library_model.editor,
            path,
            select,
        )
        self._made_for = self._editor.automation
        self._commit_field: Callable[[], None] = nothing
        tools = row(
            self._link(tr("Run from here"), lambda: run_from(path), "play-outline"),
            STRETCH,
            self._mover(tr("Move up"), "arrow-up", down=False),
            self._mover(tr("Move down"), "arrow-down", down=True),
            icon_button(tr("Delete this step"), self._guarded(lambda: self._editor.delete(path)), "trash-can-outline"),
            spacing=0,
        )
        value = step_value(self._step)
        rows = [] if value is None else self._value_rows(value)
        if isinstance(self._step, Act) and isinstance(action := self._step.action, Download | SavePdf):
            rows.append(row(self._link(tr("Folder and name…"), lambda: self._file(action), "folder-outline"), STRETCH))
        if isinstance(self._step, PlanStep):
            rows.append(Label(self._step.plan, "small"))
        if isinstance(self._step, NotImported):
            rows.append(Label(self._step.reason, "small"))
        if isinstance(self._step, Check):
            rows.append(self._carry_on(self._step))
        if isinstance(self._step, Group) and not self._step.steps:
            rows.append(Label(tr("Add a step, or move one in here."), "small"))
        if isinstance(self._step, Pause) and self._step.code_field:
            advice = tr("To have the code typed for you, save the site’s key in Settings as the secret one_time_key.")
            rows.append(Label(advice, "small"))
        self.setProperty("look", "card")
        self.setLayout(column(*rows, Flow(*self._changes(), spacing=2), tools, margins=8, spacing=4))

    @property
    def _step(self) -> SavedStep:
        return step_at(self._editor.automation, self._path)

    def _guarded(self, action: Callable[[], object]) -> Callable[[], None]:
        """Buttons do not take the focus, so a value that is still being typed is applied first."""

        def commit_and_act() -> None:
            self._commit_field()
            action()

        return self._workspace.state.guarded(commit_and_act)

    def _value_rows(self, value: Value) -> list[Item]:
        editor, path = self._editor, self._path
        if holds_secret(value):
            return [
                Label(
                    tr("{name} is a secret. It is asked for at each run, and never saved.", name=spell(value)), "small"
                )
            ]
        dated = self._link(
            tr("Relative date…"), lambda: step_forms.ask_for_relative_date(self, editor, path), "calendar"
        )
        if isinstance(value, Variable) and value.variable in editor.automation.variables:
            name, default = value.variable, editor.automation.variables[value.variable]
            field = self._field(tr("Usual value"), default_text(default), lambda text: editor.set_default(name, text))
            about = Label("" if isinstance(default, str) else tr("Worked out as {day}.", day=default.date), "small")
            fix = self._link(tr("Make it fixed"), lambda: self._fix(name), "pin-outline")
            return [field, about, Flow(fix, dated, spacing=2)]
        field = self._field(tr("Value"), spell(value), lambda text: editor.set_value(path, text))
        if not isinstance(value, str):
            return [field]
        variable = self._link(tr("Make it a variable"), lambda: editor.make_variable(path), "code-braces")
        secret = self._link(tr("Secret"), lambda: editor.make_secret(path), "lock-outline")
        return [field, Flow(variable, dated, secret, spacing=2)]

    def _carry_on(self, check: Check) -> Item:
        box = tick_box(tr("Carry on if it fails"), ticked=check.carry_on)
        box.setToolTip(tr("The run then fails at its end."))
        box.clicked.connect(self._guarded(lambda: self._update(carry_on=not check.carry_on)))
        return box

    def _changes(self) -> list[QPushButton]:
        links = [self._link(tr("Reword…"), self._reword, "pencil-outline")]
        if step_target(self._step):
            links.append(self._link(tr("Point again"), self._retarget, "crosshairs-gps"))
        if isinstance(self._step, Check | OnlyIf | Remember | Collect | Pause) or type(self._step) in FORMS:
            links.append(self._link(tr("Change…"), self._change, "tune-variant"))
        if isinstance(self._step, OnlyIf) and not self._has_otherwise():
            links.append(self._link(tr("Add “otherwise”"), self._add_otherwise, "source-branch"))
        return links

    @property
    def _next(self) -> StepPath:
        return (*self._path[:-1], self._path[-1] + 1)

    def _has_otherwise(self) -> bool:
        return isinstance(dict(walk(self._editor.automation.steps)).get(self._next), Otherwise)

    def _add_otherwise(self) -> None:
        self._editor.insert(self._next, Otherwise())
        self._select(self._next)

    def _field(self, name: str, text: str, change: Callable[[str], None]) -> Item:
        def commit() -> None:
            # After another edit, this path may lead to another step.
            if field.text() != text and self._editor.automation is self._made_for:
                change(field.text())

        field = line_edit(name, text)
        field.editingFinished.connect(self._workspace.state.guarded(commit))
        self._commit_field = commit
        return row(Label(name, "small", wrap=False), field, margins=(4, 0, 0, 0))

    def _link(self, words: str, action: Callable[[], object], glyph: str) -> QPushButton:
        return button(words, self._guarded(action), glyph, "link")

    def _mover(self, name: str, glyph: str, *, down: bool) -> QPushButton:
        place = place_beside(self._editor.automation, self._path, down=down)
        move = self._guarded(lambda: place and self._select(self._editor.move(self._path, place)))
        mover = icon_button(name, move, glyph)
        mover.setEnabled(place is not None)
        return mover

    def _fix(self, variable: str) -> None:
        self._editor.set_value(self._path, default_text(self._editor.automation.variables[variable]))

    def _reword(self) -> None:
        about = tr("This changes what the step is called, not what it does. Leave it empty for the usual words.")
        step_forms.ask_for_text(
            self, tr("Reword"), about, self._step.words, lambda words: self._editor.reword(self._path, words)
        )

    def _retarget(self) -> None:
        inside = list_repeated_at(self._editor.automation, self._path)
        runner, retarget = self._workspace.runner, partial(self._editor.retarget, self._path)
        if isinstance(self._step, Remember):
            recording.point_at_value(runner, self._editor.automation, inside, retarget)
        else:
            recording.point_at_element(runner, inside, retarget)

    def _change(self) -> None:
        step, library_model = self._step, self._workspace.library_model
        if type(step) in FORMS:
            FORMS[type(step)](StepForm(self, library_model, self._replace), step)
        elif isinstance(step, Remember):
            step_forms.ask_what_to_remember(self, step, self._replace)
        elif isinstance(step, Collect):
            ask_what_to_collect(self, step.collection, lambda changed: self._update(collection=changed))
        elif isinstance(step, Pause):
            about = tr("What to tell you when the run gets here.")
            step_forms.ask_for_text(
                self, tr("Pause for me"), about, step.request, lambda text: self._update(request=text)
            )
        elif isinstance(step, Check | OnlyIf):
            title, parse = (
                (tr("Check that"), library_model.parse)
                if isinstance(step, Check)
                else (tr("Only if"), library_model.parse_freely)
            )
            ask_for_condition(self, title, step.condition, parse, lambda test: self._update(condition=test))

    def _file(self, action: Download | SavePdf) -> None:
        ask_for_filing(self, self._editor.automation, action, lambda step: self._update(action=step.action))

    def _update(self, **fields: object) -> None:
        self._replace(self._step.model_copy(update=fields))

    def _replace(self, step: SavedStep) -> None:
        self._editor.replace(self._path, step)
