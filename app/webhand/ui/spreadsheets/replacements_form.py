"""Saying once what a column's values are called on the site."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QFormLayout, QWidget

from webhand.automation.rows.needs import Need
from webhand.ui.dialogs import ask
from webhand.ui.parts import CardList, Label, frame, line_edit

MOST_VALUES = 100


def ask_for_replacements(
    parent: QWidget,
    need: Need,
    cells: Sequence[str],
    pairs: Mapping[str, str],
    submit: Callable[[dict[str, str]], object],
) -> None:
    def save() -> None:
        others = {old: new for old, new in known.items() if old not in map(str.casefold, fields)}
        submit(others | {cell: field.text().strip() for cell, field in fields.items() if field.text().strip()})

    known = {old.casefold(): new for old, new in pairs.items()}
    fields = {
        cell: line_edit(f"In place of {cell}", known.get(cell.casefold(), ""), cell) for cell in cells[:MOST_VALUES]
    }
    form, scrolling = QFormLayout(), CardList("Replacements", margins=0)
    for cell, field in fields.items():
        form.addRow(Label(cell[:30], wrap=False), field)
    scrolling.add(frame(form))
    wanted = "yes or no" if need.kind == "tick" else "what the site calls it"
    example = f", such as “{need.recorded}”" if need.recorded and need.kind != "tick" else ""
    about = Label(f"Beside a value, type {wanted}{example}. The others are used as they are.", "soft")
    more = Label(f"These are the first {MOST_VALUES} of {len(cells):,}." if cells[MOST_VALUES:] else "", "small")
    ask(parent, f"Values for {need.name}", [about, scrolling, more], "Use them", save)
