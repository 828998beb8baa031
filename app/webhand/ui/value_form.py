"""Asking for variables and secrets before a run."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from webhand.core.errors import SetupError
from webhand.ui.dialogs import ask
from webhand.ui.parts import Label, line_edit


def ask_for_values(
    parent: QWidget, variables: Mapping[str, str], secrets: Sequence[str], begin: Callable[[dict[str, str]], object]
) -> None:
    """With nothing to ask, begin at once."""

    def submit() -> None:
        if blank := [name for name in secrets if not fields[name].text()]:
            raise SetupError(f"Type the {blank[0]} first.")
        begin({name: field.text() for name, field in fields.items()})

    if not variables and not secrets:
        begin({})
        return
    fields = {name: line_edit(name, text) for name, text in {**variables, **dict.fromkeys(secrets, "")}.items()}
    form = QFormLayout()
    for name, field in fields.items():
        form.addRow(Label(name, wrap=False), field)
        if name in secrets:
            field.setEchoMode(QLineEdit.EchoMode.Password)
    promise = Label("A secret is used for this run only. To keep one, see Privacy." if secrets else "", "small")
    ask(parent, "Values for this run", [form, promise], "Run", submit)
