"""The open page's controls by distinct labels, and the calls that operate one of them."""

from collections import Counter
from collections.abc import Sequence

from webhand.agent.actor import Actor, Doing
from webhand.agent.plan import Call
from webhand.agent.procedures.fields import Field, Placement
from webhand.agent.procedures.focus import record_name
from webhand.agent.procedures.forms import enter, press, settled
from webhand.agent.view import View, leads_away
from webhand.core.actions import Click, Tick
from webhand.core.errors import StepError, TargetMissingError
from webhand.core.i18n import tr
from webhand.core.observations import Element
from webhand.grounding.candidates import Candidate, Kind, own_label

LONGEST_LABEL = 5
"""In words. A page can say little to the model in so few."""
_RESERVED = str.maketrans('"|{}\\', "     ")


def controls_of(view: View) -> dict[str, Candidate]:
    """In the page's order. One with no label goes by its role. Those with one label get a number, and their row."""
    usable = [one for one in view.candidates if not one.element.disabled and one.kind is not Kind.FILE]
    labels = [*map(_label, usable)]
    totals, seen = Counter(labels), Counter[str]()
    controls = {}
    for label, one in zip(labels, usable, strict=True):
        seen[label] += 1
        row = _short(one.element.description.row) if one.kind is Kind.BUTTON else ""
        controls[f"{label} {seen[label]} {row}".strip() if totals[label] > 1 else label] = one
    return controls


def operate(actor: Actor, call: Call) -> Doing[None]:
    """The control decides whether a value is typed or chosen."""
    label, *values = call.arguments
    view = actor.look_when_loaded()
    if (control := controls_of(view).get(label)) is None:
        raise TargetMissingError(tr("The page no longer has “{label}”.", label=label))
    element = control.element
    if values:
        options: dict[str, Element | None] = dict.fromkeys(element.options)
        field = Field(label, "list" if control.kind is Kind.LIST else "text", element, options, element.value)
        yield from enter(actor, settled(actor, Placement(field, values[0])))
    elif call.name != "click":
        yield from actor.perform(Tick(target=actor.page.target(element), on=call.name == "tick"), "write")
    elif element.submits:
        yield from press(actor, element)
    else:
        yield from actor.perform(Click(target=actor.page.target(element)), "write")
    if dialog := actor.look().observation.dialog:
        asked = dialog.text
        raise StepError(tr("The page is waiting for an answer to “{asked}”. Answer OK or Cancel first.", asked=asked))


def ask_about(actor: Actor, calls: Sequence[Call]) -> None:
    """Before a round is begun, unless it only follows links."""
    view = actor.look()
    elements = {label: one.element for label, one in controls_of(view).items()}
    links = [label for label, one in elements.items() if leads_away(one) and view.is_harmless(one)]
    if any(call.name != "click" or call.arguments[0] not in links for call in calls):
        actor.approve(record_name(actor), [call.words() for call in calls])


def _label(control: Candidate) -> str:
    described = control.element.description
    hints = described.hints if control.kind is Kind.BUTTON else ""
    return _short(own_label(control.element) or described.placeholder or hints or described.role) or control.kind.value


def _short(text: str) -> str:
    return " ".join(text.translate(_RESERVED).split()[:LONGEST_LABEL])
