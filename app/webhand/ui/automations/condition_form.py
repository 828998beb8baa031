"""The form for what a check or an only-if tests."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QLayout, QWidget

from webhand.automation.format import Comparison, Condition, Kind, PageFact, Presence, Spelling
from webhand.automation.wording import DATE_RELATIONS, RELATIONS
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.targets import Target
from webhand.core.values import Value, spell
from webhand.ui.dialogs import ask
from webhand.ui.widgets import Label, column, drop_down, line_edit, row

PRESENCES = {"there": tr("is there"), "absent": tr("is absent")}
FACTS = {"title": tr("The page’s title"), "address": tr("The page’s address"), "dialog": tr("The page’s question")}
READINGS: dict[tuple[Kind, Spelling | None], str] = {
    ("text", None): tr("as text"),
    ("exact", None): tr("as exact text"),
    ("number", None): tr("as a number"),
    ("number", "decimal_point"): tr("as a number like 1,234.50"),
    ("number", "decimal_comma"): tr("as a number like 1.234,50"),
    ("date", None): tr("as a date"),
    ("date", "day_first"): tr("as a date, day first"),
    ("date", "month_first"): tr("as a date, month first"),
}


def ask_for_condition(
    parent: QWidget,
    title: str,
    start: Condition,
    parse: Callable[[str], Value],
    submit: Callable[[Condition], object],
    *more: QLayout,
) -> None:
    form = _ConditionForm(start, parse)
    ask(parent, title, [form, *more], tr("Save"), lambda: submit(form.condition()))


class _ConditionForm(QFrame):
    def __init__(self, start: Condition, parse: Callable[[str], Value]) -> None:
        super().__init__()
        self._subject, self._parse = start.subject, parse
        tests = {} if isinstance(start.subject, PageFact) else dict(PRESENCES)
        tests.update({str(name): tr(words) for name, words in RELATIONS.items()})
        self._tests = list(tests)
        if isinstance(start, Comparison):
            test, value, reading = str(start.relation), spell(start.value), (start.kind, start.spelling)
        else:
            test, value, reading = "there" if start.there else "absent", "", ("text", None)
        self._words = line_edit(tr("Words to look for"), hint=tr("Words on the page, or a {variable}"))
        self._test = drop_down(tr("How it compares"), tests, test)
        self._value = line_edit(tr("Compared with"), value)
        self._reading = drop_down(tr("How to read it"), READINGS, reading)
        named = Label(look="strong")
        self.setLayout(column(named, self._words, row(self._test, self._value), self._reading))
        self._show_subject(named)
        self._test.currentIndexChanged.connect(self._suggest_month)
        self._test.currentIndexChanged.connect(self._adapt)
        self._reading.currentIndexChanged.connect(self._adapt)
        self._adapt()

    def condition(self) -> Condition:
        subject = self._subject if isinstance(self._subject, Target | PageFact) else self._parse(self._words.text())
        if subject == "":
            raise SetupError(tr("Type the words to look for."))
        test = self._tests[self._test.currentIndex()]
        if test in PRESENCES:
            return Presence.model_validate({"subject": subject, "there": test == "there"})
        kind, spelling = list(READINGS)[self._reading.currentIndex()]
        if test == "same_month" and kind != "date":
            raise SetupError(tr("Only dates have months. Choose “as a date”."))
        fields = {"relation": test, "value": self._parse(self._value.text()), "kind": kind, "spelling": spelling}
        return Comparison.model_validate({"subject": subject, **fields})

    def _show_subject(self, named: Label) -> None:
        self._words.setHidden(isinstance(self._subject, Target | PageFact))
        if isinstance(self._subject, Target):
            named.say(f"“{self._subject.description.label[:200]}”")
        elif isinstance(self._subject, PageFact):
            named.say(FACTS[self._subject.page])
        else:
            self._words.setText(spell(self._subject))

    def _suggest_month(self) -> None:
        if self._tests[self._test.currentIndex()] == "same_month":
            self._value.setText(self._value.text() or "last month")
            self._reading.setCurrentIndex(max(self._reading.currentIndex(), list(READINGS).index(("date", None))))

    def _adapt(self) -> None:
        kind, _ = list(READINGS)[self._reading.currentIndex()]
        self._value.setPlaceholderText(tr("A date, or “7 days ago”") if kind == "date" else "")
        for name, words in DATE_RELATIONS.items():
            self._test.setItemText(self._tests.index(name), tr(words if kind == "date" else RELATIONS[name]))
        for widget in (self._value, self._reading):
            widget.setHidden(self._tests[self._test.currentIndex()] in PRESENCES)
