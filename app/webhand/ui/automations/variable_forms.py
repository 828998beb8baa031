"""The forms of the steps that give a variable its value."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias, TypeVar

from PySide6.QtWidgets import QFormLayout, QLineEdit, QMenu, QWidget

from webhand.automation.comparisons import read_list
from webhand.automation.format import (
    MOST_CATEGORIES,
    Calculate,
    Categorise,
    PageFact,
    ReadValue,
    SavedStep,
    Setter,
    SetVariable,
    TakePart,
    WriteText,
    secret_names,
)
from webhand.automation.variables import names_in_use
from webhand.automation.wording import PARTS, POSITIONS
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.targets import Target
from webhand.core.values import Value, spell
from webhand.ui.controllers.library_model import LibraryModel
from webhand.ui.dialogs import ask
from webhand.ui.widgets import Item, Label, drop_down, icon_button, line_edit, nothing, row, tick_box, with_menu

T = TypeVar("T")
Submit: TypeAlias = Callable[[SavedStep], object]


class StepForm:
    """Labelled fields. Adding one returns a function that reads it, and raises `SetupError` if it is wrong."""

    def __init__(self, parent: QWidget, library_model: LibraryModel, submit: Submit) -> None:
        self.layout = QFormLayout()
        self.parent, self.library_model, self.submit = parent, library_model, submit

    def text(self, label: str, text: str, hint: str = "") -> Callable[[], str]:
        field = line_edit(label, text, hint)
        self.add(label, field)
        return lambda: field.text().strip()

    def value(self, label: str, value: Value, hint: str = "", *, required: bool = True) -> Callable[[], Value]:
        """Text in which variables can be typed, or inserted from a menu."""

        def read() -> Value:
            if required and not field.text().strip():
                raise SetupError(tr("“{field}” is empty. Fill it in.", field=label))
            return self.library_model.parse_freely(field.text())

        field = line_edit(label, spell(value), hint)
        opener = icon_button(tr("Insert a variable in {field}", field=label), nothing, "code-braces")
        self.add(label, row(field, with_menu(opener, partial(self._fill_variables, field)), spacing=2))
        return read

    def choice(self, label: str, options: Mapping[T, str], chosen: T) -> Callable[[], T]:
        box = drop_down(label, options, chosen)
        self.add(label, box)
        return lambda: list(options)[box.currentIndex()]

    def tick(self, words: str, *, ticked: bool) -> Callable[[], bool]:
        self.layout.addRow(box := tick_box(words, ticked=ticked))
        return box.isChecked

    def add(self, label: str, field: Any) -> None:
        self.layout.addRow(Label(label, wrap=False), field)

    def ask(self, title: str, about: str, step: Setter, **fields: Callable[[], object]) -> None:
        """Add the variable's name, and show the form."""
        fields["name"] = self.text(tr("Name"), step.name)
        fields["result"] = self.tick(tr("Show it as a result when the run ends"), ticked=step.result)

        def save() -> None:
            self.submit(step.model_copy(update={name: read() for name, read in fields.items()}))

        items: list[Item] = [Label(about, "soft"), self.layout]
        ask(self.parent, title, items, tr("Save"), save)

    def _fill_variables(self, field: QLineEdit, menu: QMenu) -> None:
        automation = self.library_model.editor.automation
        for name in names_in_use(automation):
            if name not in secret_names(automation):
                menu.addAction(name, partial(field.insert, f"{{{name}}}"))
        if menu.isEmpty():
            menu.addAction(tr("There are no variables yet")).setEnabled(False)


def ask_to_set(form: StepForm, step: SetVariable) -> None:
    fields = {}
    if not isinstance(step.value, PageFact):
        fields["value"] = form.value(tr("Text"), step.value, tr("Words, with any variables"), required=False)
    form.ask(tr("Set a variable"), tr("Later steps can use it by its name."), step, **fields)


def ask_to_calculate(form: StepForm, step: Calculate) -> None:
    places: dict[int | None, str] = {None: tr("As many as needed")}
    places.update({number: str(number) for number in range(11)})
    form.ask(
        tr("Calculate"),
        tr("Use numbers, variables, + − × ÷ % and brackets. A currency sign in a variable does no harm."),
        step,
        formula=form.value(tr("Formula"), step.formula, "({price} + 4.90) × 2"),
        decimals=form.choice(tr("Decimals"), places, step.decimals),
        spelling=form.choice(tr("Numbers are like"), _spellings(), step.spelling),
    )


def ask_to_take_part(form: StepForm, step: TakePart) -> None:
    positions = {
        step.position: str(step.position),
        **{position: tr(words, part="…") for position, words in POSITIONS.items()},
    }
    form.ask(
        tr("Take part of a text"),
        tr("Narrow it down by the words around it, or pick a line, word, number or email address from it."),
        step,
        value=form.value(tr("Text"), step.value, tr("A variable")),
        after=form.value(tr("After the words"), step.after, tr("From the start"), required=False),
        before=form.value(tr("Before the words"), step.before, tr("To the end"), required=False),
        position=form.choice(tr("Take"), positions, step.position),
        part=form.choice(tr("Kind of part"), {part: tr(words) for part, words in PARTS.items()}, step.part),
    )


def ask_what_to_read(form: StepForm, step: ReadValue) -> None:
    wanted = form.value(tr("What to read"), step.wanted, tr("Such as: the date of delivery"))
    ways = {
        ("text", None): tr("Text, as it is written"),
        ("number", None): tr("A number like 1234.50"),
        ("number", "decimal_comma"): tr("A number like 1234,50"),
    }
    way = form.choice(tr("Keep it as"), ways, (step.kind, step.spelling if step.kind == "number" else None))
    form.ask(
        tr("Read a value from the PDF") if step.source == "download" else tr("Read a value from the page"),
        tr("The model finds it wherever it is, and shows the line that it came from. It can pick the wrong one."),
        step,
        wanted=wanted,
        kind=lambda: way()[0],
        spelling=lambda: way()[1],
    )


def ask_for_categories(form: StepForm, step: Categorise) -> None:
    def categories() -> tuple[str, ...]:
        names = tuple(dict.fromkeys(read_list(listed().replace(";", "\n"))))
        if not 2 <= len(names) <= MOST_CATEGORIES:
            raise SetupError(tr("Give from 2 to {most} categories, with commas between them.", most=MOST_CATEGORIES))
        return names

    fields = {}
    if not isinstance(step.subject, Target):
        fields["subject"] = form.value(tr("Text"), step.subject, tr("A variable"))
    between = "; " if any("," in name for name in step.categories) else ", "
    listed = form.text(tr("Categories"), between.join(step.categories), tr("Such as: Praise, Complaint, Question"))
    form.ask(
        tr("Choose a category"),
        tr("The model reads the text and picks one. An only-if can then act on it."),
        step,
        categories=categories,
        if_unsure=form.text(tr("If it is unsure"), step.if_unsure, tr("Ask me")),
        **fields,
    )


def ask_what_to_write(form: StepForm, step: WriteText) -> None:
    form.ask(
        tr("Write a short text"),
        tr("Say what the text should tell, with any variables. The model writes a sentence or two."),
        step,
        instruction=form.value(tr("What to write"), step.instruction, tr("Such as: thank them for their order")),
        approval=form.tick(tr("Show me the text before it is used"), ticked=step.approval),
    )


def _spellings() -> dict[str | None, str]:
    return {None: tr("Either, where it is clear"), "decimal_point": "1,234.50", "decimal_comma": "1.234,50"}
