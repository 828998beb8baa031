"""A name for an automation that the person has not named, taken from what it does."""

from webhand.automation.format import Act, Automation
from webhand.automation.library_search import LONGEST_NAME
from webhand.core.actions import Choose, Click, Download, Tick, Type, Upload
from webhand.core.i18n import tr
from webhand.core.targets import Target

TELLING_LENGTHS = range(2, 6)
"""In words."""
MOST_NAMED = 3


def named_for_its_form(automation: Automation, *, otherwise: str = "") -> Automation:
    """One that fills in a form and ends on its button takes that button's words, unless they are as bare as "Save"."""
    actions = [step.action for step in automation.steps if isinstance(step, Act)]
    name = otherwise or automation.name
    if any(isinstance(action, Type) for action in actions) and isinstance(last := actions[-1], Click):
        button = last.target.description if isinstance(last.target, Target) else None
        if button and button.role == "button" and len(button.name.split()) in TELLING_LENGTHS:
            name = button.name
    return automation.model_copy(update={"name": name})


def named_for_its_steps(recording: Automation) -> Automation:
    """By its last click and the fields before it, or else by its last few clicks."""
    fields: dict[str, None] = {}
    clicks: list[str] = []
    last_click = ""
    for action in (step.action for step in recording.steps if isinstance(step, Act)):
        if isinstance(action, Type | Choose | Tick | Upload) and isinstance(action.target, Target):
            about, last_click = action.target.description, ""
            fields[about.group if about.role == "radio" else about.name] = None
            if about.secret_kind == "password":  # Signing in is not what it is for.
                fields, clicks = {}, []
        elif isinstance(action, Click | Download) and isinstance(action.target, Target):
            clicks.append(last_click := action.target.description.name)
    filled = ", ".join(list(filter(None, fields))[-MOST_NAMED:])
    if filled and last_click:
        name = f"{last_click}: {filled}"
    else:
        name = tr("Fill in {fields}", fields=filled) if filled else " → ".join(filter(None, clicks[-MOST_NAMED:]))
    return named_for_its_form(recording, otherwise=name[:LONGEST_NAME])
