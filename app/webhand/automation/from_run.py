"""An automation from the steps of a finished run or a recording."""

from collections.abc import Iterable, Sequence

from webhand.automation.format import Act, Automation, Collect, SavedStep, references
from webhand.automation.from_plan import steps_for_plan, with_names_apart
from webhand.automation.secrets import with_secrets_in_run
from webhand.automation.variables import made_names
from webhand.core.actions import Action, Type, target_of, value_of
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.steps import RunResult, Step, changes_in
from webhand.core.tables import Collection
from webhand.core.targets import Target
from webhand.core.values import Joined, Secret, Value, Values, Variable, fresh_name, parts_of


def automation_from_run(name: str, start: str, steps: Iterable[Step], values: Values) -> Automation:
    return automation_from_runs(name, start, [RunResult("done", tuple(steps))], values)


def automation_from_runs(name: str, start: str, runs: Iterable[RunResult], values: Values) -> Automation:
    """Keep what the runs did on purpose. The values that they used become defaults, except for secrets."""
    saved: list[SavedStep] = []
    texts: dict[str, str] = {}
    for run in runs:
        steps = _saved_steps(run.steps, values)
        if run.plan:
            taken = {*texts, *made_names(Automation(name=name, start=start, steps=tuple(saved)))}
            plan = with_names_apart(run.plan, taken)
            steps, texts = steps_for_plan(plan, steps, run.answer, values, taken), texts | plan.defaults
        saved += steps
    if not saved:
        raise SetupError(tr("The run did nothing that could be saved. Run some steps first."))
    texts |= values.variables
    used = [found.variable for found in references(tuple(saved)) if isinstance(found, Variable)]
    defaults = {variable: texts[variable] for variable in used if variable in texts}
    return with_secrets_in_run(Automation(name=name, start=start, variables={**defaults}, steps=tuple(saved)), values)


def _saved_steps(steps: Sequence[Step], values: Values) -> list[SavedStep]:
    kept = list(filter(is_worth_keeping, steps))
    actions = iter(without_passwords([step.action for step in kept if step.action], values))
    doubtful = {change.serial for change in changes_in(steps) if change.outcome is Outcome.UNKNOWN}

    def act(step: Step) -> Act:
        is_proven = doubtful.isdisjoint(change.serial for change in step.changes)
        return Act(action=next(actions), confirmation=step.confirmation if is_proven else None)

    return [_collect(step.collection, values) if step.collection else act(step) for step in kept]


def is_worth_keeping(step: Step) -> bool:
    was_done = step.success or (step.outcome is Outcome.UNKNOWN and bool(step.changes))
    return was_done and bool(step.action or step.collection) and not step.incidental


def _collect(collection: Collection, values: Values) -> Collect:
    listing = collection.listing.model_copy(update={"label": values.mask(collection.listing.label)})
    return Collect(collection=collection.model_copy(update={"listing": listing}))


def without_passwords(actions: Sequence[Action], values: Values) -> list[Action]:
    """The actions with a secret in place of whatever went into a password's or a card's field."""
    passwords = _passwords(actions, values)
    return [_without_secrets(action, passwords, values) for action in actions]


def is_password(target: Target | None) -> bool:
    return target is not None and target.description.input_type == "password"


def _passwords(actions: Sequence[Action], values: Values) -> dict[str | Variable, Secret]:
    """A secret to stand for each text or variable that went into such a field."""
    taken = {*values.variables, *(found.secret for found in references(actions) if isinstance(found, Secret))}
    passwords: dict[str | Variable, Secret] = {}
    for action in actions:
        target = target_of(action)
        if not (isinstance(action, Type) and target and (kind := target.description.secret_kind)):
            continue
        for part in parts_of(action.value):
            if isinstance(part, Variable):
                passwords[part] = values.keep_secret(part.variable, values.variables.get(part.variable, ""))
            elif isinstance(part, str) and part and part not in passwords:
                passwords[part] = values.keep_secret(fresh_name(kind, taken), part)
                taken.add(passwords[part].secret)
    return passwords


def _without_secrets(action: Action, passwords: dict[str | Variable, Secret], values: Values) -> Action:
    changes: dict[str, Value | Target] = {}
    if (value := value_of(action)) is not None:
        parts = tuple(part if isinstance(part, Secret) else passwords.get(part, part) for part in parts_of(value))
        changes["value"] = parts[0] if len(parts) == 1 else Joined(parts=parts)
    if target := target_of(action):
        # A page may echo a secret in the text around an element.
        shown = {key: values.mask(getattr(target.description, key)) for key in ("row", "section", "group", "form")}
        changes["target"] = target.model_copy(update={"description": target.description.model_copy(update=shown)})
    return action.model_copy(update=changes)
