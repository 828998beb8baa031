"""The small forms that make or change a step."""

from collections.abc import Callable
from datetime import date

from PySide6.QtWidgets import QWidget

from webhand.automation.date_rules import SUGGESTIONS
from webhand.automation.editor import Editor
from webhand.automation.format import Remember
from webhand.automation.tree import StepPath
from webhand.ui.dialogs import ask
from webhand.ui.parts import Label, drop_down, line_edit, tick_box
from webhand.webview.translation import tr

SAMPLE_DAY = date(2030, 1, 31)


def ask_for_text(parent: QWidget, title: str, about: str, text: str, submit: Callable[[str], object]) -> None:
    field = line_edit(title, text)
    field.selectAll()
    ask(parent, title, [Label(about, "soft"), field], tr("Save"), lambda: submit(field.text()))


def ask_what_to_remember(parent: QWidget, step: Remember, submit: Callable[[Remember], object]) -> None:
    name = line_edit(tr("Name"), step.name)
    name.selectAll()
    result = tick_box(tr("Show it as a result when the run ends"), ticked=step.result)
    about = Label(
        tr("Give “{text}” a name. Later steps can use it by that name.", text=step.target.description.label[:80]),
        "soft",
    )
    ask(
        parent,
        tr("Remember this text"),
        [about, name, result],
        tr("Save"),
        lambda: submit(step.model_copy(update={"name": name.text().strip(), "result": result.isChecked()})),
    )


def ask_for_relative_date(parent: QWidget, editor: Editor, path: StepPath) -> None:
    words = drop_down(tr("Which day"), {each: each for each in SUGGESTIONS}, SUGGESTIONS[0])
    words.setEditable(True)
    patterns = editor.date_patterns(path) or ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]
    written = drop_down(
        tr("How to write it"),
        {each: tr("written like {example}", example=f"{SAMPLE_DAY:{each}}") for each in patterns},
        patterns[0],
    )
    about = Label(tr("Choose a day, or describe one. It is worked out afresh for each run."), "soft")
    ask(
        parent,
        tr("Use a relative date"),
        [about, words, written],
        tr("Save"),
        lambda: editor.make_relative_date(path, words.currentText(), patterns[written.currentIndex()]),
    )
