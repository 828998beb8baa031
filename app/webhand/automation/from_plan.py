"""The steps that keep a plan which the agent carried out."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from webhand.automation.approval import risks_of
from webhand.automation.format import Act, Automation, PlanStep, SavedStep, references
from webhand.core.actions import Choose, Type, Upload
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.masking import MASK
from webhand.core.steps import FollowedPlan
from webhand.core.values import PLACEHOLDER, Secret, Values, Variable, fresh_name


def steps_for_plan(
    plan: FollowedPlan, done: Sequence[SavedStep], answer: str | None, values: Values, taken: Collection[str]
) -> list[SavedStep]:
    """Its actions, which replay fastest and can be exported, if they say all that it does. Otherwise the plan."""
    texts = {name: text for name, text in (values.variables | plan.defaults).items() if values.mask(text) == text}
    names = list(dict.fromkeys(PLACEHOLDER.findall(plan.request)))
    variables = {texts[name]: name for name in names if name in texts}
    general = [_with_variable(step, variables) for step in done]
    used = {found.secret if isinstance(found, Secret) else found.variable for found in references(tuple(general))}
    if not plan.is_live and used.issuperset(names):
        return general
    if MASK in plan.source:
        raise SetupError(
            tr(
                "This goal cannot be saved, because a word of its plan is also one of your secrets. "
                "Say it in other words, or change that secret."
            )
        )
    step = PlanStep(
        request=plan.request,
        plan=plan.source,
        secrets=tuple(name for name in names if name not in texts),
        name=fresh_name("answer", {*taken, *names}) if answer else "",
        result=bool(answer),
        only_looks=plan.only_looks,
        risks=risks_of(Automation(name=plan.request, steps=tuple(done))),
        memo=plan.memo,
    )
    return [step]


def with_names_apart(plan: FollowedPlan, taken: Collection[str]) -> FollowedPlan:
    """With other names for the variables that an earlier plan of the same automation has."""
    names: dict[str, str] = {}
    for name in plan.defaults:
        names[name] = fresh_name(name, {*taken, *plan.defaults, *names.values()}) if name in taken else name

    def renamed(text: str) -> str:
        return PLACEHOLDER.sub(lambda found: f"{{{names.get(found[1], found[1])}}}", text)

    defaults = {names[name]: text for name, text in plan.defaults.items()}
    return replace(plan, request=renamed(plan.request), source=renamed(plan.source), defaults=defaults)


def _with_variable(step: SavedStep, variables: dict[str, str]) -> SavedStep:
    if not (isinstance(step, Act) and isinstance(action := step.action, Type | Choose | Upload)):
        return step
    name = variables.get(action.value) if isinstance(action.value, str) else None
    value = Variable(variable=name) if name else action.value
    return step.model_copy(update={"action": action.model_copy(update={"value": value})})
