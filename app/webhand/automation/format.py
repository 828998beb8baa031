"""What an automation is. Its file is these types as JSON: see docs/reference/automation-format.md."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, field_validator, model_validator

from webhand.core.actions import LONGEST_WAIT, Action
from webhand.core.outcomes import Confirmation
from webhand.core.record import Record
from webhand.core.reruns import Again
from webhand.core.risks import Risk
from webhand.core.tables import Collection
from webhand.core.targets import Frame, Target
from webhand.core.values import PLACEHOLDER, Secret, Value, Variable, address_value
from webhand.text.relative_dates import parse_rule

Relation: TypeAlias = Literal[
    "is", "is_not", "contains", "lacks", "below", "at_most", "above", "at_least", "same_month"
]
Kind: TypeAlias = Literal["text", "exact", "number", "date"]
Spelling: TypeAlias = Literal["day_first", "month_first", "decimal_point", "decimal_comma"]
Part: TypeAlias = Literal["text", "line", "word", "number", "email"]
MOST_ROUNDS = 10_000
MOST_CATEGORIES = 50


class RelativeDate(Record):
    """A date that is worked out afresh for each run."""

    date: str
    """Such as `the first of last month`."""
    pattern: str = "%Y-%m-%d"
    """How to write it, as for `strftime`."""

    @field_validator("date")
    @classmethod
    def _is_understood(cls, words: str) -> str:
        parse_rule(words)
        return words


class PageFact(Record):
    page: Literal["address", "title", "dialog"]


class Presence(Record):
    """An element, or some text anywhere on the page, is there or is absent."""

    test: Literal["presence"] = "presence"
    subject: Target | Value
    there: bool = True


class Comparison(Record):
    """The text of an element, or a value, stands in a relation to another value."""

    test: Literal["comparison"] = "comparison"
    subject: Target | PageFact | Value
    relation: Relation
    value: Value
    kind: Kind = "text"
    spelling: Spelling | None = None
    """How to read `01/02/2030` or `1.234`. Needed only where the two readings give different answers."""

    @model_validator(mode="after")
    def _months_are_dates(self) -> Self:
        if self.relation == "same_month" and self.kind != "date":
            raise ValueError("only dates can be in the same month")
        return self


Condition: TypeAlias = Annotated[Presence | Comparison, Field(discriminator="test")]


class PageList(Record):
    """The look-alike items of a list, table or grid on the page."""

    selector: str
    """CSS that matches every item."""
    label: str = ""
    tab: int = 0
    frames: tuple[Frame, ...] = ()
    shadows: tuple[str, ...] = ()


class _Step(Record):
    step: str
    words: str = ""
    """The person's own wording. Without it, the step is worded from what it does."""
    enabled: bool = True


class Act(_Step):
    step: Literal["act"] = "act"
    action: Action
    confirmation: Confirmation | None = None


class Remember(_Step):
    """Keep an element's text as a variable and, if `result`, report it when the run ends."""

    step: Literal["remember"] = "remember"
    target: Target
    name: str
    result: bool = False


class Check(_Step):
    """Fail the run unless the condition holds."""

    step: Literal["check"] = "check"
    condition: Condition
    seconds: float | None = Field(default=None, ge=0, le=LONGEST_WAIT)
    """How long the page is given to come right, if not as long as usual."""
    carry_on: bool = False
    """The steps after it are still done, and the run fails at its end."""


class OnlyIf(_Step):
    step: Literal["only_if"] = "only_if"
    condition: Condition
    steps: "tuple[SavedStep, ...]" = ()


class Otherwise(_Step):
    """Do the steps if the only-if just before it did not do its own."""

    step: Literal["otherwise"] = "otherwise"
    steps: "tuple[SavedStep, ...]" = ()


class RepeatUntil(_Step):
    """Do the steps until the condition holds or, without `holds`, until it no longer does."""

    step: Literal["repeat_until"] = "repeat_until"
    condition: Condition
    holds: bool = True
    at_least_once: bool = False
    limit: int = Field(default=100, ge=1, le=MOST_ROUNDS)
    """The run fails if it would take more rounds."""
    steps: "tuple[SavedStep, ...]" = ()


class RepeatTimes(_Step):
    step: Literal["repeat_times"] = "repeat_times"
    times: Value
    steps: "tuple[SavedStep, ...]" = ()


class Repeat(_Step):
    """Do the steps for each item on the page, or for each line (or comma-separated part) of a value."""

    step: Literal["repeat"] = "repeat"
    items: PageList | Value
    name: str = "item"
    """The variable that holds the item's text."""
    steps: "tuple[SavedStep, ...]" = ()


class ForEach(Repeat):
    """Do the steps once for each record of a list, on all its pages. A journal knows which are done."""

    step: Literal["for_each"] = "for_each"  # type: ignore[assignment]
    items: PageList
    job: str
    """Names the journal, which so outlasts edits and repairs."""
    named_by: str = "./."
    """XPath from an item to the link or text that tells it from the others."""
    parameters: tuple[str, ...] | None = ()
    """Those in that link's query that tell it from the others. With None, the link's words do."""
    every_page: bool = True
    again: Again = "next_day"


class Collect(_Step):
    """Gather the items of a list into the run's table."""

    step: Literal["collect"] = "collect"
    collection: Collection


class Pause(_Step):
    step: Literal["pause"] = "pause"
    request: str = "Do what the page asks, then continue."
    code_field: Target | None = None
    """Where a one-time code goes. With a key among the secrets, the code is typed and there is no pause."""


class NotImported(_Step):
    """A command of Selenium IDE that no step does. While it is switched on, the automation does not start."""

    step: Literal["not_imported"] = "not_imported"
    command: str
    reason: str


class SetVariable(_Step):
    step: Literal["set"] = "set"
    name: str
    value: PageFact | Value
    result: bool = False


class Calculate(_Step):
    step: Literal["calculate"] = "calculate"
    name: str
    formula: Value
    """Numbers, variables, `+ - * / %` and brackets."""
    decimals: int | None = Field(default=None, ge=0, le=10)
    spelling: Literal["decimal_point", "decimal_comma"] | None = None
    """How the result is written, and how to read a number such as `1.234`."""
    trimmed: bool = False
    """Without `decimals`, 1.50 + 1 is 2.5 and not 2.50."""
    result: bool = False


class TakePart(_Step):
    """Cut the text down to what lies between `after` and `before`, then take one part of that."""

    step: Literal["take_part"] = "take_part"
    name: str
    value: Value
    after: Value = ""
    before: Value = ""
    part: Part = "text"
    position: int = 1
    """1 is the first such part, and -1 the last."""
    result: bool = False

    @field_validator("position")
    @classmethod
    def _is_not_zero(cls, position: int) -> int:
        if position == 0:
            raise ValueError("the first part is 1, and the last is -1")
        return position


class ReadValue(_Step):
    """The model copies a described value from the page, a part of it, or the PDF that was downloaded last."""

    step: Literal["read"] = "read"
    name: str
    wanted: Value
    source: Target | Literal["page", "download"] = "page"
    kind: Literal["text", "number"] = "text"
    spelling: Literal["decimal_point", "decimal_comma"] | None = None
    """How a number is written in the variable."""
    result: bool = False


class Categorise(_Step):
    step: Literal["categorise"] = "categorise"
    name: str
    subject: Target | Value
    categories: tuple[str, ...] = Field(min_length=2, max_length=MOST_CATEGORIES)
    if_unsure: str = ""
    """The value to take when no category leads clearly. Without it, the person is asked."""
    result: bool = False


class WriteText(_Step):
    step: Literal["write"] = "write"
    name: str
    instruction: Value
    approval: bool = True
    """Whether the person sees the text before it is used."""
    result: bool = False


class Input(Record):
    """A value for a variable of the automation that is run. A secret goes by its own name."""

    name: str
    value: Value


class RunAutomation(_Step):
    step: Literal["run"] = "run"
    automation: str
    """Its name."""
    inputs: tuple[Input, ...] = ()
    outputs: tuple[str, ...] = ()
    """Its variables that later steps of this one may use."""


class PlanStep(_Step):
    """A sentence and the agent's plan for it. The step's variables are the `{names}` in the sentence."""

    step: Literal["plan"] = "plan"
    request: str
    plan: str
    secrets: tuple[str, ...] = ()
    """The names that stand for secrets."""
    name: str = ""
    """The variable that takes the answer, if there is one."""
    result: bool = False
    only_looks: bool = False
    risks: tuple[Risk, ...] = ()
    """The kinds of risky action that it took when it was first carried out."""
    memo: dict[str, Any] = Field(default_factory=dict)
    """What the agent found and decided, so that it need not ask the model again."""


Group: TypeAlias = OnlyIf | Otherwise | Repeat | ForEach | RepeatUntil | RepeatTimes
Setter: TypeAlias = Remember | SetVariable | Calculate | TakePart | ReadValue | Categorise | WriteText | PlanStep
"""A step that gives the variable `name` a value and, if `result`, reports it when the run ends."""
SavedStep: TypeAlias = Annotated[
    Act | Check | Collect | NotImported | Pause | RunAutomation | Setter | Group, Field(discriminator="step")
]


class Automation(Record):
    name: str
    start: str = ""
    """The address to open first. Empty means whatever page is open. Its password may be the `{name}` of a secret."""
    variables: dict[str, str | RelativeDate] = Field(default_factory=dict)
    """Each variable's default."""
    steps: tuple[SavedStep, ...] = ()


def references(saved: object) -> Iterator[Variable | Secret]:
    """Every variable and secret that a record, or a sequence of them, refers to."""
    if isinstance(saved, Variable | Secret):
        yield saved
    elif isinstance(saved, Target):
        yield from references([saved.record, saved.query])
    elif isinstance(saved, PlanStep):
        for name in PLACEHOLDER.findall(saved.request):
            if name not in saved.secrets:
                yield Variable(variable=name)
        yield from (Secret(secret=name) for name in saved.secrets)
    elif isinstance(saved, Record):
        yield from references([field for _, field in saved])
    elif isinstance(saved, Sequence) and not isinstance(saved, str):
        for part in saved:
            yield from references(part)


def secret_names(automation: Automation) -> list[str]:
    used = references([address_value(automation.start), automation])
    return list(dict.fromkeys(found.secret for found in used if isinstance(found, Secret)))
