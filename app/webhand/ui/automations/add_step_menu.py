"""Adding a step, mostly by pointing at the page."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from PySide6.QtWidgets import QMenu, QWidget

from webhand.automation.format import (
    Act,
    Calculate,
    Categorise,
    Check,
    Collect,
    OnlyIf,
    PageList,
    Pause,
    Presence,
    ReadValue,
    Remember,
    Repeat,
    RepeatTimes,
    RepeatUntil,
    RunAutomation,
    SavedStep,
    SetVariable,
    TakePart,
    WriteText,
)
from webhand.automation.from_run import is_password
from webhand.automation.step_tree import StepPath, step_value, with_value
from webhand.automation.variables import names_in_use
from webhand.core.actions import Download, SavePdf, Type
from webhand.core.i18n import tr
from webhand.core.targets import Target
from webhand.core.values import Secret, Variable, fresh_name
from webhand.ui.automations.condition_form import ask_for_condition
from webhand.ui.automations.forms_by_step import FORMS
from webhand.ui.automations.step_forms import ask_for_filing, ask_for_text, ask_what_to_remember
from webhand.ui.automations.variable_forms import StepForm
from webhand.ui.collecting.forms import ask_what_to_collect
from webhand.ui.controllers import recording
from webhand.ui.controllers.for_each import point_at_records
from webhand.ui.controllers.step_placement import list_repeated_at, usual_step
from webhand.ui.controllers.table_model import Board
from webhand.ui.controllers.workspace import Workspace
from webhand.ui.theme import icon

Entries: TypeAlias = dict[str, Callable[[], None]]


class StepAdder:
    """Builds the menu of steps that can be inserted at one position."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, place: StepPath, added: Callable[[StepPath], None]
    ) -> None:
        self._parent, self._runner, self._library_model = parent, workspace.runner, workspace.library_model
        self._collect_controller = workspace.collecting
        self._guarded = workspace.state.guarded
        self._place, self._added = place, added

    def fill(self, menu: QMenu) -> None:
        def add(glyph: str, words: str, action: Callable[[], None]) -> None:
            menu.addAction(icon(glyph), words, lambda: action())

        add("cursor-default-click-outline", tr("Click, type or choose…"), lambda: self._point(self._act))
        add(
            "download-outline",
            tr("Download a file…"),
            lambda: self._point(lambda link: self._save(Download(target=link))),
        )
        add("file-pdf-box", tr("Save the page as PDF…"), lambda: self._save(SavePdf()))
        add("record-circle-outline", tr("Record more steps"), self._record)
        menu.addSeparator()
        add("text-box-outline", tr("Remember some text…"), self._point_at_value)
        add("table-arrow-down", tr("Collect a list…"), lambda: self._collect_controller.point(self._collect))
        self._add_submenu(menu, "creation-outline", tr("Use the model"), self._model_steps())
        self._add_submenu(menu, "calculator-variant-outline", tr("Work out a value"), self._value_steps())
        add("check-circle-outline", tr("Check something on the page…"), lambda: self._point(self._check))
        add("check-circle-outline", tr("Check some words or a variable…"), lambda: self._check(""))
        menu.addSeparator()
        add("source-branch", tr("Only if something on the page…"), lambda: self._point(self._only_if))
        add("source-branch", tr("Only if some words or a variable…"), lambda: self._only_if(""))
        add(
            "repeat", tr("Repeat for each item in a list…"), lambda: recording.point_at_list(self._runner, self._repeat)
        )
        add(
            "playlist-check",
            tr("For each record of a list, once…"),
            lambda: point_at_records(self._runner, self._library_model, self._added),
        )
        self._add_submenu(menu, "repeat-variant", tr("Other ways to repeat"), self._loops())
        add(
            "play-box-multiple-outline",
            tr("Run another automation…"),
            self._guarded(lambda: self._ask(RunAutomation(automation=""))),
        )
        add("hand-back-left-outline", tr("Pause for me"), lambda: self._insert(Pause()))

    def _add_submenu(self, menu: QMenu, glyph: str, title: str, entries: Entries) -> None:
        submenu = menu.addMenu(icon(glyph), title)
        for words, action in entries.items():
            submenu.addAction(words, self._guarded(action))

    def _model_steps(self) -> Entries:
        def read(source: Target | Literal["page", "download"], *before: SavedStep) -> None:
            step = ReadValue(name=self._name("value"), wanted="", source=source, result=True)
            self._ask(step, lambda made: self._insert(*before, made))

        def categorise(subject: Target | str) -> None:
            name = self._name("category")
            self._ask(Categorise.model_construct(name=name, subject=subject, categories=(), result=True))

        def write_into(field: Target) -> None:
            def insert(made: WriteText) -> None:
                self._insert(made, Act(action=Type(target=field, value=Variable(variable=made.name))))

            self._ask(WriteText(name=self._name("text"), instruction=""), insert)

        return {
            tr("Read a value from the page…"): lambda: read("page"),
            tr("Read a value from a text that I point at…"): lambda: self._point(read),
            tr("Download a PDF and read a value…"): lambda: self._point(
                lambda link: read("download", Act(action=Download(target=link)))
            ),
            tr("Read a value from the PDF just downloaded…"): lambda: read("download"),
            tr("Choose a category for a text that I point at…"): lambda: self._point(categorise),
            tr("Choose a category for a variable…"): lambda: categorise(""),
            tr("Write a short text into a field…"): lambda: self._point(write_into),
            tr("Write a short text as a variable…"): lambda: self._ask(
                WriteText(name=self._name("text"), instruction="")
            ),
        }

    def _value_steps(self) -> Entries:
        return {
            tr("Calculate…"): lambda: self._ask(Calculate(name=self._name("amount"), formula="")),
            tr("Take part of a text…"): lambda: self._ask(TakePart(name=self._name("part"), value="")),
            tr("Set a variable…"): lambda: self._ask(SetVariable(name=self._name("value"), value="")),
        }

    def _loops(self) -> Entries:
        def until(subject: Target | str) -> None:
            self._ask(RepeatUntil(condition=Presence(subject=subject)))

        return {
            tr("Until something on the page…"): lambda: self._point(until),
            tr("Until some words or a variable…"): lambda: until(""),
            tr("A number of times…"): lambda: self._ask(RepeatTimes(times="2")),
        }

    def _ask(self, step: SavedStep, submit: Callable[[Any], object] | None = None) -> None:
        """Show the step's form, and insert what it makes."""
        FORMS[type(step)](StepForm(self._parent, self._library_model, submit or self._insert), step)

    def _point(self, then: Callable[[Target], None]) -> None:
        recording.point_at_element(
            self._runner, list_repeated_at(self._library_model.editor.automation, self._place), then
        )

    def _point_at_value(self) -> None:
        automation = self._library_model.editor.automation
        recording.point_at_value(self._runner, automation, list_repeated_at(automation, self._place), self._remember)

    def _insert(self, *steps: SavedStep) -> None:
        self._library_model.editor.insert(self._place, *steps)
        self._added((*self._place[:-1], self._place[-1] + len(steps) - 1))  # So that the next one follows them all.

    def _name(self, wanted: str) -> str:
        return fresh_name(wanted, names_in_use(self._library_model.editor.automation))

    def _act(self, target: Target) -> None:
        step = usual_step(target)
        if is_password(target):
            self._insert(with_value(step, Secret(secret=self._name("password"))))
        elif step_value(step) is None:
            self._insert(step)
        else:
            title = tr("What goes in {field}?", field=target.description.label[:60])
            ask_for_text(
                self._parent,
                title,
                "",
                "",
                lambda text: self._insert(with_value(step, self._library_model.parse(text))),
            )

    def _save(self, action: Download | SavePdf) -> None:
        ask_for_filing(self._parent, self._library_model.editor.automation, action, self._insert)

    def _record(self) -> None:
        recording.record(self._runner, lambda recording: self._insert(*recording.steps))

    def _remember(self, target: Target) -> None:
        ask_what_to_remember(self._parent, Remember(target=target, name=self._name("text"), result=True), self._insert)

    def _collect(self, board: Board) -> None:
        form = ask_what_to_collect(self._parent, board.wanted(), lambda it: self._insert(Collect(collection=it)))
        form.finished.connect(lambda _: self._collect_controller.remove_outlines())

    def _check(self, subject: Target | str) -> None:
        start, parse = Presence(subject=subject), self._library_model.parse
        ask_for_condition(
            self._parent, tr("Check that"), start, parse, lambda test: self._insert(Check(condition=test))
        )

    def _only_if(self, subject: Target | str) -> None:
        start, parse = Presence(subject=subject), self._library_model.parse_freely
        ask_for_condition(self._parent, tr("Only if"), start, parse, lambda test: self._insert(OnlyIf(condition=test)))

    def _repeat(self, items: PageList) -> None:
        self._insert(Repeat(items=items, name=self._name("item")))
