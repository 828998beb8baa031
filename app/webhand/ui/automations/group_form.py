"""Choosing several automations to run for one verdict."""

from PySide6.QtWidgets import QWidget

from webhand.core.errors import SetupError
from webhand.runtime.replays import Saved, secrets_to_ask
from webhand.runtime.workspace import Workspace
from webhand.ui.dialogs import ask
from webhand.ui.parts import CardList, Label, tick_box
from webhand.ui.value_form import ask_for_values
from webhand.webview.translation import tr

LONGEST_NAME = 48


def ask_for_group(parent: QWidget, workspace: Workspace) -> None:
    def run() -> None:
        chosen = [member for member, box in zip(members, boxes, strict=True) if box.isChecked()]
        if not chosen:
            raise SetupError(tr("Tick at least one automation."))
        names = [name for member in chosen for name in secrets_to_ask(member.automation)]
        workspace.replays.strict = strict.isChecked()
        ask_for_values(parent, {}, names, lambda secrets: workspace.replays.run_group(chosen, secrets))

    members = [Saved(entry.path, entry.automation) for entry in workspace.shelf.entries.value if entry.automation]
    boxes = [tick_box(_short(member.automation.name), ticked=True) for member in members]
    choices = CardList(tr("Automations to run"), margins=0)
    for box in boxes:
        choices.add(box)
    strict = tick_box(tr("Strict: fail if a page has changed, in place of adapting"), ticked=workspace.replays.strict)
    about = Label(tr("Each runs with its usual values. The group passes only if every one of them does."), "soft")
    ask(parent, tr("Run several automations"), [about, choices, strict], tr("Run them"), run)


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"{name[:LONGEST_NAME]}…"
