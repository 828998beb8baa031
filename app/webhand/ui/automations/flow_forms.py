"""The forms of the steps that repeat others, or run another automation."""

from collections.abc import Callable

from webhand.automation.calls import called_automations
from webhand.automation.format import (
    MOST_ROUNDS,
    Automation,
    Condition,
    ForEach,
    Input,
    RepeatTimes,
    RepeatUntil,
    RunAutomation,
    secret_names,
)
from webhand.automation.library import Library
from webhand.automation.variables import names_in_use, remembered_names
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.reruns import Again
from webhand.core.values import Secret, Value, Variable
from webhand.ui.automations.condition_form import ask_for_condition
from webhand.ui.automations.variable_forms import StepForm
from webhand.ui.controllers.replays import variables_to_ask
from webhand.ui.dialogs import ask
from webhand.ui.widgets import Label, drop_down


def ask_how_often(form: StepForm, step: RepeatTimes) -> None:
    times = form.value(tr("How many times"), step.times)
    ask(
        form.parent,
        tr("Repeat"),
        [form.layout],
        tr("Save"),
        lambda: form.submit(step.model_copy(update={"times": times()})),
    )


def ask_until_when(form: StepForm, step: RepeatUntil) -> None:
    def save(condition: Condition) -> None:
        fields = {"condition": condition, "holds": holds(), "limit": limit(), "at_least_once": once()}
        form.submit(step.model_copy(update=fields))

    holds = form.choice(tr("Repeat"), {True: tr("until that is so"), False: tr("while that is so")}, step.holds)
    limits = {rounds: f"{rounds:,}" for rounds in sorted({3, 10, 30, 100, 1000, MOST_ROUNDS, step.limit})}
    limit = form.choice(tr("Most rounds"), limits, step.limit)
    once = form.tick(tr("Do the steps once before looking"), ticked=step.at_least_once)
    ask_for_condition(form.parent, tr("Repeat"), step.condition, form.library_model.parse_freely, save, form.layout)


def ask_which_to_run(form: StepForm, step: RunAutomation) -> None:
    def choose(_: int = 0) -> None:
        while form.layout.rowCount() > 1:
            form.layout.removeRow(1)
        inputs.clear()
        other, given = others[which.currentText()], {each.name: each.value for each in step.inputs}
        for name, default in variables_to_ask(other).items():
            shared: Value = Variable(variable=name) if name in names_in_use(own) and not step.automation else ""
            inputs[name] = form.value(name, given.get(name, shared), default, required=False)

    def save() -> None:
        other = others[which.currentText()]
        values = {name: read() for name, read in inputs.items()}
        values |= {name: Secret(secret=name) for name in secret_names(other)}
        given = tuple(Input(name=name, value=value) for name, value in values.items() if value)
        fields = {"automation": other.name, "inputs": given, "outputs": tuple(remembered_names(other))}
        changed = step.model_copy(update=fields)
        called_automations(Automation(name=own.name, steps=(changed.model_copy(update={"enabled": True}),)))
        form.submit(changed)

    own = form.library_model.editor.automation
    others = {each.name: each.automation for each in Library().entries() if each.automation and each.name != own.name}
    if not others:
        raise SetupError(tr("There is no other automation to run. Record or save one first."))
    inputs: dict[str, Callable[[], Value]] = {}
    chosen = step.automation if step.automation in others else next(iter(others))
    which = drop_down(tr("Automation to run"), {name: name for name in others}, chosen)
    which.currentIndexChanged.connect(choose)
    form.add(tr("Automation to run"), which)
    choose()
    about = Label(tr("Leave a value empty for its usual one. Later steps can use whatever it remembers."), "soft")
    ask(form.parent, tr("Run another automation"), [about, form.layout], tr("Save"), save)


def ask_which_records(form: StepForm, step: ForEach) -> None:
    times: dict[Again, str] = {
        "next_day": tr("On a later day"),
        "never": tr("Never"),
        "next_run": tr("In every run"),
    }
    again = form.choice(tr("Do a record again"), times, step.again)
    every_page = form.tick(tr("Go through every page of the list"), ticked=step.every_page)
    about = Label(tr("A run that was cut short always carries on where it was, however much later."), "soft")
    ask(
        form.parent,
        tr("For each record"),
        [form.layout, about],
        tr("Save"),
        lambda: form.submit(step.model_copy(update={"again": again(), "every_page": every_page()})),
    )
