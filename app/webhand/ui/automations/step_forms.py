"""The small forms that make or change a step."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import TypeVar

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from webhand.automation.date_rules import SUGGESTIONS
from webhand.automation.editor import Editor
from webhand.automation.format import Comparison, Condition, Kind, Presence, Remember, Spelling
from webhand.automation.tree import StepPath
from webhand.automation.wording import DATE_RELATIONS, RELATIONS
from webhand.core.targets import Target
from webhand.core.values import Value, spell
from webhand.ui.dialogs import ask
from webhand.ui.parts import Item, Label, line_edit, row, set_shown

T = TypeVar("T")
PRESENCES = {"there": "is there", "absent": "is absent"}
READINGS: dict[tuple[Kind, Spelling | None], str] = {
    ("text", None): "as text",
    ("number", None): "as a number",
    ("number", "decimal_point"): "as a number like 1,234.50",
    ("number", "decimal_comma"): "as a number like 1.234,50",
    ("date", None): "as a date",
    ("date", "day_first"): "as a date, day first",
    ("date", "month_first"): "as a date, month first",
}
SAMPLE_DAY = date(2030, 1, 31)


def ask_for_text(parent: QWidget, title: str, about: str, text: str, submit: Callable[[str], object]) -> None:
    field = line_edit(title, text)
    field.selectAll()
    ask(parent, title, [Label(about, "soft"), field], "Save", lambda: submit(field.text()))


def ask_what_to_remember(parent: QWidget, step: Remember, submit: Callable[[Remember], object]) -> None:
    name = line_edit("Name", step.name)
    name.selectAll()
    result = QCheckBox("Show it as a result when the run ends")
    result.setChecked(step.result)
    about = Label(f"Give “{step.target.description.label[:80]}” a name. Later steps can use it by that name.", "soft")
    ask(
        parent,
        "Remember this text",
        [about, name, result],
        "Save",
        lambda: submit(step.model_copy(update={"name": name.text().strip(), "result": result.isChecked()})),
    )


def ask_for_condition(
    parent: QWidget, title: str, start: Condition, parse: Callable[[str], Value], submit: Callable[[Condition], object]
) -> None:
    def build() -> Condition:
        test = tests[relation.currentIndex()]
        if test in PRESENCES:
            return Presence(subject=start.subject, there=test == "there")
        kind, spelling = list(READINGS)[reading.currentIndex()]
        fields = {"relation": test, "value": parse(value.text()), "kind": kind, "spelling": spelling}
        return Comparison.model_validate({"subject": start.subject, **fields})

    def adapt() -> None:
        kind, _ = list(READINGS)[reading.currentIndex()]
        for name, words in DATE_RELATIONS.items():
            relation.setItemText(tests.index(name), words if kind == "date" else RELATIONS[name])
        for widget in (value, reading):
            set_shown(widget, tests[relation.currentIndex()] not in PRESENCES)

    wordings: dict[str, str] = PRESENCES | {str(name): words for name, words in RELATIONS.items()}
    tests = list(wordings)
    if isinstance(start, Comparison):
        relation = _choice("How it compares", wordings, start.relation)
        value, how = line_edit("Compared with", spell(start.value)), (start.kind, start.spelling)
    else:
        relation = _choice("How it compares", wordings, "there" if start.there else "absent")
        value, how = line_edit("Compared with"), ("text", None)
    reading = _choice("How to read it", READINGS, how)
    subject = start.subject.description.label if isinstance(start.subject, Target) else spell(start.subject)
    fields: list[Item] = [Label(f"“{subject[:120]}”", "strong"), row(relation, value), reading]
    ask(parent, title, fields, "Save", lambda: submit(build()))
    relation.currentIndexChanged.connect(adapt)
    reading.currentIndexChanged.connect(adapt)
    adapt()


def ask_for_relative_date(parent: QWidget, editor: Editor, path: StepPath) -> None:
    words = _choice("Which day", {each: each for each in SUGGESTIONS}, SUGGESTIONS[0])
    words.setEditable(True)
    patterns = editor.date_patterns(path) or ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]
    written = _choice("How to write it", {each: f"written like {SAMPLE_DAY:{each}}" for each in patterns}, patterns[0])
    about = Label("Choose a day, or describe one. It is worked out afresh for each run.", "soft")
    ask(
        parent,
        "Use a relative date",
        [about, words, written],
        "Save",
        lambda: editor.make_relative_date(path, words.currentText(), patterns[written.currentIndex()]),
    )


def _choice(name: str, options: Mapping[T, str], chosen: T) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.addItems(list(options.values()))
    box.setCurrentIndex(list(options).index(chosen) if chosen in options else 0)
    return box
