"""What an automation's own steps ask for, and this installation's approval of those steps."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress

from webhand.automation.format import Act, Automation, PlanStep, Repeat
from webhand.automation.step_tree import walk
from webhand.automation.variables import made_names
from webhand.core import actions
from webhand.core.errors import SetupError
from webhand.core.i18n import in_english
from webhand.core.risks import HARMS, Risk
from webhand.core.targets import Description
from webhand.core.values import Value, Values
from webhand.policy.mandate import Mandate
from webhand.policy.risks import risk_in, risk_of
from webhand.storage.approvals import Approval, changing_approvals, load_approvals


def mandate_of(automation: Automation, values: Values, address: str, approved: Collection[Risk]) -> Mandate:
    """Text that the steps read from a page is no part of it."""
    made = set(made_names(automation))
    given = Values({name: text for name, text in values.variables.items() if name not in made})
    mandate = Mandate(spelled_out=True, approved=approved)
    mandate.start_at(address)
    for risk in approved:
        mandate.expect(risk)
    for _, step in walk(automation.steps):
        if isinstance(step, Repeat) and isinstance(step.items, Value):
            mandate.supply([_text(step.items, given)])
        if isinstance(step, PlanStep) and step.enabled:
            mandate.hear(step.request)
            mandate.supply(given.variables.values())
            for risk in step.risks:
                mandate.expect(risk)
        if not isinstance(step, Act):
            continue
        action, text = step.action, _text(actions.value_of(step.action) or "", given)
        if isinstance(action, actions.GoTo | actions.NewTab):
            mandate.start_at(text)
        elif isinstance(action, actions.Upload):
            mandate.supply([text])
        elif isinstance(action, actions.Click | actions.Press | actions.AnswerDialog) and step.enabled:
            mandate.hear(step.words or in_english(action.words()))
        for control, risk in _risky_presses(action, text) if step.enabled else ():
            mandate.show(control, risk)
        if step.enabled and (noted := _noted_risk(action)):
            mandate.expect(noted)
    return mandate


def show_found(mandate: Mandate, action: actions.Action, values: Values) -> None:
    """An imported step asks for whatever its selector finds, which is known only once it has been aimed."""
    for control, risk in _risky_presses(action, _text(actions.value_of(action) or "", values)):
        mandate.show(control, risk)


def risks_of(automation: Automation) -> tuple[Risk, ...]:
    """The kinds of risky action that its steps take."""
    found = {risk for _, risk in _risky_actions(automation)}
    return tuple(risk for risk in HARMS if risk in found)


def approved_risks(automation: Automation) -> tuple[Risk, ...]:
    """What the person has allowed these very steps to do unasked, from this start page and with these defaults."""
    approval = load_approvals().get(_digest(automation))
    return approval.risks if approval else ()


def approve(automation: Automation, risks: Collection[Risk]) -> None:
    """Replace its approval, and that of its earlier and later versions. With no risks, revoke it."""
    digest = _digest(automation)
    with changing_approvals() as approvals:
        if earlier := approvals.get(digest):
            for version in [key for key, approval in approvals.items() if approval.origin == earlier.origin]:
                del approvals[version]
        if risks:
            approvals[digest] = Approval(risks=tuple(risk for risk in HARMS if risk in risks), origin=digest)


def carry_approval(before: Automation, after: Automation) -> None:
    """Keep the approval over a repair or an edit that was made here, unless that adds or alters a risky action."""

    def risky(automation: Automation) -> Counter[tuple[str, Risk]]:
        # Without what a run changes.
        return Counter(
            (each.model_dump_json(exclude={"target", "memo"}), risk) for each, risk in _risky_actions(automation)
        )

    if (approval := load_approvals().get(_digest(before))) and risky(after) <= risky(before):
        with changing_approvals() as approvals:
            approvals[_digest(after)] = approval


def _digest(automation: Automation) -> str:
    """Defaults are left out, so that a field that a later release adds does not change it."""
    content = automation.model_dump(mode="json", exclude={"name"}, exclude_defaults=True)
    kinds = [step.action.do if isinstance(step, Act) else step.step for _, step in walk(automation.steps)]
    return hashlib.sha256(json.dumps([kinds, content], sort_keys=True).encode()).hexdigest()


def _risky_actions(automation: Automation) -> Iterator[tuple[actions.Action | PlanStep, Risk]]:
    defaults = Values({name: text for name, text in automation.variables.items() if isinstance(text, str)})
    for _, step in walk(automation.steps, enabled_only=True):
        if isinstance(step, Act):
            action = step.action
            risks = {risk for _, risk in _risky_presses(action, _text(actions.value_of(action) or "", defaults))}
            if noted := "upload" if isinstance(action, actions.Upload) else _noted_risk(action):
                risks.add(noted)
            yield from ((action, risk) for risk in risks)
        elif isinstance(step, PlanStep):
            yield from ((step, risk) for risk in step.risks)


def _noted_risk(action: actions.Action) -> Risk | None:
    """One that only the page showed, when the step was done."""
    is_refusal = isinstance(action, actions.AnswerDialog) and not action.accept
    return None if is_refusal else getattr(action, "risk", None)


def _risky_presses(action: actions.Action, text: str) -> Iterator[tuple[Description, Risk]]:
    if (target := actions.target_of(action)) is None or isinstance(action, actions.Hover | actions.Scroll):
        return
    control = target.description
    enters = isinstance(action, actions.Press) or (isinstance(action, actions.Type) and action.submit)
    chosen = text if isinstance(action, actions.Choose) else ""
    # Enter presses the form's button, which is among the form's words.
    for risk in (risk_of(control), risk_in(control.form) if enters else None, risk_in(chosen)):
        if risk:
            yield control, risk


def _text(value: Value, given: Values) -> str:
    with suppress(SetupError):
        return given.without_secrets(value)
    return ""
