"""Which steps sign in, which only read, and which one submits a row or saves a record."""

import re
from collections.abc import Sequence

from webhand.automation.format import (
    Act,
    Categorise,
    Check,
    Collect,
    Group,
    PageFact,
    Pause,
    PlanStep,
    ReadValue,
    Remember,
    RunAutomation,
    SavedStep,
    SetVariable,
    references,
)
from webhand.automation.from_run import is_password
from webhand.automation.page_lists import item_path
from webhand.automation.step_tree import StepPath, walk
from webhand.core import actions
from webhand.core.actions import Action, target_of
from webhand.core.targets import Target
from webhand.core.values import Variable
from webhand.policy.risks import risk_of

_FILLING = actions.Type | actions.Choose | actions.Tick | actions.Upload
_SUBMITS = re.compile(
    r"\b(submit|save|send|create|confirm|finish|register|enrol+|publish|speichern|senden|absenden|enregistrer|envoyer"
    r"|guardar|enviar|salva|invia|opslaan|verzenden)\b",
    re.IGNORECASE,
)


def presses(action: Action) -> bool:
    """Whether the action could make the site do something."""
    match action:
        case actions.Press(keys=keys):
            return bool({"Enter", " ", "Control", "Meta"} & set(keys))
        case actions.Type(submit=submit):
            return submit
        case actions.AnswerDialog(accept=accept):
            return accept
    return isinstance(action, actions.Click | actions.Drag | actions.Download)


def types_password(steps: Sequence[SavedStep]) -> bool:
    return any(is_password(target_of(action)) for action in _actions(steps))


def reads(steps: Sequence[SavedStep]) -> bool:
    """Whether the steps bring something back: a text, a list, a verdict or a file."""
    return any(_reads(step) for _, step in walk(steps, enabled_only=True))


def _reads(step: SavedStep) -> bool:
    match step:
        case Act(action=actions.Download()) | Categorise(subject=Target()) | SetVariable(value=PageFact()):
            return True
        case PlanStep():
            return step.only_looks
    return isinstance(step, Remember | ReadValue | Collect | Check)


def looks_up(steps: Sequence[SavedStep]) -> bool:
    """Whether the steps read something, and none is known to write."""
    writes = any(_wrote(step) for _, step in walk(steps, enabled_only=True))
    return reads(steps) and not writes and not any(map(says_it_submits, _actions(steps)))


def presses_vary(steps: Sequence[SavedStep]) -> bool:
    """Whether one run may make a press that another did not."""
    return any(isinstance(step, Group | RunAutomation) and _may_press(step) for step in steps)


def sign_in_steps(steps: Sequence[SavedStep]) -> int:
    """How many of the first steps sign in: a name and a password, and perhaps a one-time code."""
    password = next((index for index, step in enumerate(steps) if types_password([step])), len(steps))
    end = next((index + 1 for index in range(password, len(steps)) if any(map(presses, _actions([steps[index]])))), 0)
    typed = sum(isinstance(action, actions.Type) for action in _actions(steps[:end]))
    risky = (risk_of(target.description) for action in _actions(steps[:password]) if (target := target_of(action)))
    if not end or typed > 2 or not steps[0].enabled or any(risky) or any(map(_stores_password, steps[password:end])):
        return 0
    if not (steps[end:] and isinstance(code := steps[end], Pause) and code.code_field):
        return end
    form = code.code_field.description.form
    for index, step in enumerate(steps[end + 1 :], end + 1):
        if not isinstance(step, Act) or ((target := target_of(step.action)) and target.description.form != form):
            break
        if presses(step.action):
            return index + 1
    return end + 1


def _stores_password(step: SavedStep) -> bool:
    """A sign-in is not offered to someone who is signed in, and its form does not come back empty for the next."""
    if not isinstance(step, Act):
        return False
    target, answer = target_of(step.action), step.confirmation
    return bool((target and target.sets_password) or (answer and answer.form == "cleared"))


def sign_in_length(steps: Sequence[SavedStep]) -> int:
    """The same, if a variable is still to be used after them."""
    end = sign_in_steps(steps)
    return end if any(isinstance(found, Variable) for found in references(steps[end:])) else 0


def opens_record(step: SavedStep) -> bool:
    """Whether it follows the link whose words differ from item to item, and so are the item's name."""
    target = target_of(step.action) if isinstance(step, Act) and isinstance(step.action, actions.Click) else None
    if target is None or target.description.role != "link" or risk_of(target.description):
        return False
    return (path := item_path(target)) is not None and not path.startswith(".//")


def saving_step(steps: Sequence[SavedStep]) -> StepPath | None:
    """As `submitting_step`, at any depth, for the steps that are done for one record of a list."""
    single = [(path, step) for path, step in walk(steps, enabled_only=True) if not isinstance(step, Group)]
    first = next((index + 1 for index, (_, step) in enumerate(single) if opens_record(step)), 0)
    plain = [step for _, step in single]
    index = submitting_step(plain, 0 if pressing_steps(plain[: max(0, first - 1)], 0) else first)
    return None if index is None else single[index][0]


def pressing_steps(steps: Sequence[SavedStep], first: int) -> list[int]:
    return [index for index in range(first, len(steps)) if _may_press(steps[index])]


def _may_press(step: SavedStep) -> bool:
    hands_over = any(isinstance(inner, PlanStep | RunAutomation) for _, inner in walk([step], enabled_only=True))
    return hands_over or any(map(presses, _actions([step])))


def submitting_step(steps: Sequence[SavedStep], first: int) -> int | None:
    """The earliest press that may submit: one that says so, or the one after the last field. None if nothing does.

    To guess too early only shortens a rehearsal. To guess too late would make it real.
    """
    filled = [index for index in range(first, len(steps)) if _fills(steps[index])]
    for index in pressing_steps(steps, filled[0] if filled else first):
        if (
            not filled
            or index >= filled[-1]
            or any(map(says_it_submits, _actions([steps[index]])))
            or _wrote(steps[index])
        ):
            return index
    return next(iter(pressing_steps(steps, first)), None)


def _wrote(step: SavedStep) -> bool:
    if isinstance(step, PlanStep):
        return not step.only_looks
    return isinstance(step, Act) and step.confirmation is not None and step.confirmation.effect == "write"


def _fills(step: SavedStep) -> bool:
    return any(isinstance(action, _FILLING) for action in _actions([step]))


def says_it_submits(action: Action) -> bool:
    target = target_of(action)
    if target is None or not presses(action):
        return False
    return bool(_SUBMITS.search(target.description.label) or risk_of(target.description))


def _actions(steps: Sequence[SavedStep]) -> list[Action]:
    return [step.action for _, step in walk(steps, enabled_only=True) if isinstance(step, Act)]
