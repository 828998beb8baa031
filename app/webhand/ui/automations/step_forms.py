"""The small forms that make or change a step."""

from collections.abc import Callable
from datetime import date

from PySide6.QtWidgets import QCheckBox, QWidget

from webhand.automation.date_rules import SUGGESTIONS
from webhand.automation.editor import Editor
from webhand.automation.format import Remember
from webhand.automation.tree import StepPath
from webhand.ui.dialogs import ask
from webhand.ui.parts import Label, drop_down, line_edit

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


def ask_for_relative_date(parent: QWidget, editor: Editor, path: StepPath) -> None:
    words = drop_down("Which day", {each: each for each in SUGGESTIONS}, SUGGESTIONS[0])
    words.setEditable(True)
    patterns = editor.date_patterns(path) or ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]
    written = drop_down(
        "How to write it", {each: f"written like {SAMPLE_DAY:{each}}" for each in patterns}, patterns[0]
    )
    about = Label("Choose a day, or describe one. It is worked out afresh for each run.", "soft")
    ask(
        parent,
        "Use a relative date",
        [about, words, written],
        "Save",
        lambda: editor.make_relative_date(path, words.currentText(), patterns[written.currentIndex()]),
    )
