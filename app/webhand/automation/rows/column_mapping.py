"""What an automation can take from a row, and which column is likely to hold each thing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from webhand.automation.editor import Editor
from webhand.automation.format import (
    Act,
    Automation,
    Check,
    Comparison,
    OnlyIf,
    RelativeDate,
    SavedStep,
    secret_names,
)
from webhand.automation.from_run import is_password
from webhand.automation.step_tree import StepPath, step_target, step_value, walk
from webhand.automation.variables import default_text, field_label, made_names, names_in_use, own_references
from webhand.core.actions import Choose, Tick, Type, Upload
from webhand.core.values import Variable, fresh_name
from webhand.sheets.headings import heading_key
from webhand.text.dates import date_readings
from webhand.text.numbers import number_readings

Kind: TypeAlias = Literal["text", "date", "number", "number_with_comma", "tick", "secret"]


@dataclass(frozen=True, slots=True)
class Need:
    name: str
    kind: Kind
    label: str = ""
    """What the page calls the field that it goes into."""
    recorded: str = ""
    """Its default."""
    required: bool = True
    """Without a column or a value for every row, nothing may run."""
    tick: StepPath | None = None
    """The step that it drives, if it is no variable but a box that the automation ticks."""

    @property
    def words(self) -> str:
        """What to call it in the window: as the page does, unless the person gave it a name of their own."""
        return self.label if self.label and self.name.startswith(fresh_name(self.label, ())) else self.name


def needs_of(automation: Automation, once: int = 0) -> list[Need]:
    """In the order of the steps, leaving out the first `once` of them."""
    secrets, made, taken = set(secret_names(automation)), set(made_names(automation)), set(names_in_use(automation))
    needs: dict[str, Need] = {}
    for path, step in walk(automation.steps, enabled_only=True):
        if path[0] < once:
            continue
        for found in own_references(step):
            name = found.variable if isinstance(found, Variable) else found.secret
            if name in secrets:
                needs[name] = Need(name, "secret", required=False)
            elif name not in made:
                need = _variable_need(name, automation.variables.get(name, ""), step)
                earlier = needs.get(name, need)
                needs[name] = replace(need if earlier.kind == "text" else earlier, label=earlier.label or need.label)
        if isinstance(step, Act) and isinstance(tick := step.action, Tick) and tick.target.description.role != "radio":
            label = tick.target.description.label
            taken.add(name := fresh_name(label, taken))
            needs[name] = Need(name, "tick", label, "yes" if tick.on else "no", required=False, tick=path)
    return list(needs.values())


def expected_headings(automation: Automation) -> set[str]:
    return {words for need in needs_of(automation) for words in (need.name, need.label)}


def match_columns(needs: Sequence[Need], columns: Sequence[str]) -> dict[str, str]:
    """Each need's column, where just one is called as the variable is or, failing that, as its field is."""

    def called(words: str) -> list[str]:
        return by_key[key] if (key := heading_key(words)) else []

    by_key, labels = defaultdict[str, list[str]](list), Counter(need.label for need in needs)
    for column in columns:
        by_key[heading_key(column)].append(column)
    matched = {need.name: found[0] for need in needs if len(found := called(need.name)) == 1}
    for need in needs:
        found = called(need.label)
        alone = labels[need.label] == 1
        if need.name not in matched and alone and len(found) == 1 and found[0] not in matched.values():
            matched[need.name] = found[0]
    return matched


def _variable_need(name: str, default: str | RelativeDate, step: SavedStep) -> Need:
    target = step_target(step) if isinstance(step, Act) and step_value(step) == Variable(variable=name) else None
    label = ""
    if target:
        label = target.description.group if target.description.role == "radio" else target.description.label
    recorded = default_text(default)
    return Need(name, _kind(recorded, step, name), label, recorded, required=isinstance(default, str))


def _kind(recorded: str, step: SavedStep, name: str) -> Kind:
    """Only the field, the comparison or the recorded value can tell a date or an amount from a code like it."""
    whole = Variable(variable=name)
    if isinstance(step, Check | OnlyIf) and isinstance(test := step.condition, Comparison) and test.kind != "exact":
        kind: Kind = "number_with_comma" if test.spelling == "decimal_comma" else test.kind
        return kind if whole in (test.subject, test.value) else "text"
    target = step_target(step)
    if target is None or step_value(step) != whole:
        return "text"
    field = target.description
    if field.tag == "select" or field.role in ("radio", "checkbox", "switch"):
        return "text"
    if field.input_type in ("date", "datetime-local") or (not recorded.isdigit() and date_readings(recorded)):
        return "date"
    if field.input_type in ("number", "range") or field.role in ("slider", "spinbutton"):
        return "number"
    match list(number_readings(recorded)):
        case ["point"] if "." in recorded:
            return "number"
        case ["comma"] if "," in recorded:
            return "number_with_comma"
    return "text"


def fixed_values(automation: Automation) -> dict[str, StepPath]:
    """Each step that enters a fixed text, by the name that its variable would have."""
    taken = {*names_in_use(automation), *(need.name for need in needs_of(automation))}
    found: dict[str, StepPath] = {}
    for path, step in walk(automation.steps, enabled_only=True):
        enters = isinstance(step, Act) and isinstance(step.action, Type | Choose | Upload)
        if enters and isinstance(step_value(step), str) and not is_password(target := step_target(step)):
            found[fresh_name(field_label(target), {*taken, *found})] = path
    return found


def with_variables(automation: Automation, values: Mapping[str, StepPath]) -> Automation:
    editor = Editor(automation)
    for name, path in values.items():
        editor.make_variable(path, name)
    return editor.automation
