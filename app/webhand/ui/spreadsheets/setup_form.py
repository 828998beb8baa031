"""Setting up a run for every row: the worksheet, each variable's column, the options, and a preview."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtWidgets import QComboBox, QFormLayout, QFrame, QWidget
from shiboken6 import isValid

from webhand.automation.rows.column_mapping import Need
from webhand.automation.rows.plan import Plan, is_only_hidden
from webhand.automation.rows.preview import KIND_WORDS, blank_cells, questionable_rows, quoted_row
from webhand.automation.stages import pressing_steps
from webhand.automation.wording import step_words
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.masking import MASK
from webhand.ui.controllers.row_setup import Draft
from webhand.ui.controllers.rows import RowRuns
from webhand.ui.dialogs import show_dialog
from webhand.ui.spreadsheets.replacements_form import ask_for_replacements
from webhand.ui.theme import icon
from webhand.ui.value_form import ask_for_values
from webhand.ui.widgets import (
    STRETCH,
    CardList,
    Item,
    Label,
    Table,
    button,
    column,
    drop_down,
    frame,
    relabel,
    row,
    set_shown,
    tick_box,
)

T = TypeVar("T")
WIDTH, HEIGHT = 1040, 640
CHOICES_WIDTH = 450
PREVIEW_ROWS = 200
SHORT = 44
MOST_WORKERS = 4
MOST_ROWS_ASKED = 12
"""Past this many, rows that look alike are asked about together."""
WAYS = {"dmy": tr("Day first"), "mdy": tr("Month first"), "point": tr("Decimal point"), "comma": tr("Decimal comma")}


class SetupForm(QFrame):
    def __init__(self, parent: QWidget, runs: RowRuns, draft: Draft) -> None:
        super().__init__()
        self._runs, self._draft = runs, draft
        self._choices = CardList(tr("How the sheet is used"), margins=(0, 0, 10, 0))
        self._choices.setFixedWidth(CHOICES_WIDTH)
        self._preview = Table(tr("Preview"))
        self._summary, self._notices, self._problem = Label(look="strong"), Label(look="small"), Label(look="bad")
        self._warnings = Label(look="warn")
        self._skip, self._start_over = tick_box(), tick_box(tr("Enter every row, even those entered before"))
        self._skip.clicked.connect(lambda: self._change(skip_recorded=self._skip.isChecked()))
        self._rehearse = button(tr("Rehearse"), partial(self._begin, rehearse=True))
        self._run = button(tr("Run the rows"), partial(self._begin, rehearse=False), "play", "primary")
        counts = {count: tr("%n browser(s) at once", "", count) for count in range(2, MOST_WORKERS + 1)}
        self._workers = drop_down(tr("Browsers at once"), {1: tr("One row at a time")} | counts, 1)
        apart = tr("The extra browsers work out of sight and start signed out, so the automation must sign in itself.")
        self._apart = Label(apart, "small")
        self._apart.hide()
        self._workers.currentIndexChanged.connect(lambda index: self._apart.setVisible(index > 0))
        speed = row(self._workers, self._apart, STRETCH)
        speed.setStretchFactor(self._apart, 99)
        preview = column(
            self._summary, self._preview, self._warnings, self._skip, self._notices, self._start_over, speed
        )
        buttons = row(
            self._problem, STRETCH, button(tr("Cancel"), lambda: self._dialog.reject()), self._rehearse, self._run
        )
        buttons.setStretchFactor(self._problem, 99)
        title = tr(
            "Run “{name}” for every row of {sheet}", name=draft.saved.automation.name, sheet=draft.sheet.path.name
        )
        self.setLayout(column(Label(title, "title"), row(self._choices, preview), buttons, spacing=14))
        self._dialog = show_dialog(
            parent, tr("Run for every row"), column(self, margins=20), WIDTH, QSize(WIDTH, HEIGHT)
        )
        self._show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel scrolls the choices. It must not change the one that it passes over."""
        if is_wheel := event.type() == QEvent.Type.Wheel:
            event.ignore()
        return is_wheel

    def _show(self) -> None:
        """Every choice can change the others, so they are laid out afresh, with the focus left where it was."""
        draft, focused = self._draft, self.focusWidget()
        form = QFormLayout()
        if draft.sheet.worksheets[1:]:
            names = {name: name for name in draft.sheet.worksheets}
            _add(form, tr("Worksheet"), _chooser(tr("Worksheet"), names, draft.sheet.worksheet, self._read_worksheet))
        self._add_columns(form)
        self._add_spellings(form)
        self._add_blank_and_hidden(form)
        if draft.plan:
            self._add_non_records(form, draft.plan)
        self._add_steps(form)
        self._choices.clear()
        self._choices.add(choices := frame(form))
        for widget in choices.findChildren(QComboBox):
            widget.installEventFilter(self)
            if focused and widget.accessibleName() == focused.accessibleName():
                widget.setFocus()
        self._show_preview()

    def _change(self, **choices: object) -> None:
        self._draft.change(**choices)
        self._show()

    def _add_columns(self, form: QFormLayout) -> None:
        draft = self._draft
        form.addRow(Label(tr("Which column holds what"), "strong"))
        for need in draft.needs:
            options: dict[str | None, str] = {name: name for name in draft.sheet.columns}
            options[""] = _without_a_column(need)
            chosen = draft.layout.columns.get(need.name, "")
            missing = not chosen and need.required and need.name not in draft.choices.fixed
            options = {None: tr("Choose a column…"), **options} if missing else options
            box = _chooser(
                tr("Column for {name}", name=need.name), options, None if missing else chosen, partial(self._use, need)
            )
            replace = button(tr("Replace…"), partial(self._replace_values, need), look="link")
            replace.setAccessibleName(tr("Replace values for {name}", name=need.name))
            replace.setEnabled(bool(chosen) and need.kind != "secret")
            _add(form, need.words, box, replace, look="bad" if missing else "")

    def _add_spellings(self, form: QFormLayout) -> None:
        draft = self._draft
        for name, doubt in draft.doubts.items():
            ways = {way: f"{WAYS[way]}: {reading}" for way, reading in doubt.readings.items()}
            options: dict[str | None, str] = {None: tr("Choose what it means…")}
            options.update({**ways, "text": tr("Type it as it is written")} if name == "dates" else ways)
            about = tr("The sheet’s dates") if name == "dates" else tr("The sheet’s numbers")
            box = _chooser(about, options, getattr(draft.choices, name), partial(self._answer, name))
            _add(form, f"“{doubt.cell}”", box)

    def _add_blank_and_hidden(self, form: QFormLayout) -> None:
        draft = self._draft
        if draft.plan and blank_cells(draft.plan):
            ways = {"keep": tr("Leave what the page has"), "clear": tr("Erase what the page has")}
            box = _chooser(tr("Blank cells"), ways, draft.choices.blanks, partial(self._answer, "blanks"))
            _add(form, tr("Blank cells"), box)
        if any(each.hidden for each in (*draft.sheet.rows, *draft.sheet.left_out)):
            use = {False: tr("Leave them out"), True: tr("Enter them")}
            box = _chooser(tr("Hidden rows"), use, draft.choices.hidden_rows, lambda to: self._change(hidden_rows=to))
            _add(form, tr("Hidden rows"), box)

    def _add_non_records(self, form: QFormLayout, plan: Plan) -> None:
        rows = [each for each in questionable_rows(plan) if not is_only_hidden(plan.sheet, each, plan.choices)]
        groups = defaultdict(list)
        for each in rows:
            groups[each.number if len(rows) <= MOST_ROWS_ASKED else plan.sheet.non_records[each.number]].append(each)
        if rows:
            form.addRow(frame(column(Label(tr("Rows that may not be records"), "strong"), margins=(0, 10, 0, 0))))
        for first, *others in groups.values():
            kind, certain = plan.sheet.non_records[first.number]
            chosen = plan.choices.rows.get(first.number, False if certain else None)
            options: dict[bool | None, str] = {None: tr("Choose…")} if chosen is None else {}
            options[False] = tr("Leave out: it is {what}", what=tr(KIND_WORDS[kind]))
            options[True] = tr("Enter: it is a record")
            include = partial(self._include, [each.number for each in (first, *others)])
            box = _chooser(tr("Row {number}", number=first.number), options, chosen, include)
            words = tr("Row {number}: {text}", number=first.number, text=quoted_row(plan, first))
            alike = tr("Row {number} and %n more", "", len(others), number=first.number)
            _add(form, alike if others else words, box, look="bad" if chosen is None else "")

    def _include(self, numbers: list[int], included: bool | None) -> None:
        self._change(rows=self._draft.choices.rows | dict.fromkeys(numbers, bool(included)))

    def _add_steps(self, form: QFormLayout) -> None:
        draft, steps = self._draft, self._draft.automation.steps
        words = [f"{number}. {step_words(step)}"[:SHORT] for number, step in enumerate(steps, 1)]
        form.addRow(frame(column(Label(tr("Steps"), "strong"), margins=(0, 10, 0, 0))))
        first = _chooser(tr("Each row starts at"), dict(enumerate(words)), draft.layout.once, self._start_rows_at)
        _add(form, tr("Each row starts at"), first)
        form.addRow(Label(tr("Steps before it, such as signing in, run only once."), "small"))
        if draft.layout.submits is not None:
            presses = {index: words[index] for index in pressing_steps(steps, draft.layout.once)}
            box = _chooser(tr("It is submitted by"), presses, draft.layout.submits, lambda to: self._change(submits=to))
            _add(form, tr("It is submitted by"), box)
            form.addRow(Label(tr("A rehearsal stops just before this step."), "small"))

    def _show_preview(self) -> None:
        draft, plan = self._draft, self._draft.plan
        earlier = draft.earlier_runs()
        self._problem.say(draft.problem)
        self._warnings.say("\n".join(notice.text for notice in draft.notices))
        self._notices.say(" ".join([*draft.sheet.notices, earlier]).strip())
        set_shown(self._start_over, bool(earlier))
        recorded = plan and plan.recorded
        relabel(self._skip, tr("Skip row {number}, which was entered while recording", number=recorded))
        self._skip.setChecked(draft.choices.skip_recorded)
        set_shown(self._skip, bool(recorded))
        self._run.setEnabled(not draft.problem)
        self._rehearse.setEnabled(not draft.problem and draft.layout.submits is not None)
        if plan is None:
            self._summary.say(tr("The sheet as it is"))
            lines = [
                [str(each.number), *draft.layout.masked(draft.sheet, each)] for each in draft.sheet.rows[:PREVIEW_ROWS]
            ]
            self._preview.fill([tr("Row"), *draft.sheet.columns], lines)
            return
        bad, needs = [each for each in plan.rows if each.problem], plan.layout.supplied
        rows = [*bad, *(each for each in plan.rows if not each.problem)][:PREVIEW_ROWS]
        count = tr("What will be entered: %n row(s)", "", len(plan.rows))
        if bad:
            count += ". " + tr(
                "%n cannot run. Row {number}: {why}", "", len(bad), number=bad[0].number, why=bad[0].problem
            )
        self._summary.say(count)
        lines = [
            [str(each.number), *(MASK if need.kind == "secret" else each.values[need.name] for need in needs)]
            for each in rows
        ]
        for item in self._preview.fill([tr("Row"), *(need.words for need in needs)], lines)[: len(bad)]:
            item.setIcon(0, icon("alert-circle", "bad"))

    def _use(self, need: Need, chosen: str | None) -> None:
        self._draft.use_column(need, chosen or "")
        self._show()

    def _answer(self, name: str, way: str | None) -> None:
        self._change(**{name: way})

    def _start_rows_at(self, index: int) -> None:
        self._change(once=index, submits=None)

    def _replace_values(self, need: Need) -> None:
        def use(pairs: dict[str, str]) -> None:
            self._draft.replace_values(need, pairs)
            self._show()

        ask_for_replacements(self, need, self._draft.cells_of(need), self._draft.choices.maps.get(need.name, {}), use)

    def _read_worksheet(self, name: str) -> None:
        def show(read: Draft | SetupError) -> None:
            if isValid(self):
                self.setEnabled(True)
                self._draft = read if isinstance(read, Draft) else self._draft
                self._show()
                self._problem.say(str(read) if isinstance(read, SetupError) else read.problem)

        self.setEnabled(False)
        self._runs.read(self._draft.saved, self._draft.sheet.path, name, show)

    def _begin(self, *, rehearse: bool) -> None:
        def run(given: dict[str, str]) -> None:
            start_over, workers = self._start_over.isChecked(), self._workers.currentIndex() + 1
            self._runs.run(self._draft, given, rehearse=rehearse, start_over=start_over, workers=workers)
            self._dialog.accept()

        ask_for_values(self, *self._draft.left_to_ask(), run)


def _without_a_column(need: Need) -> str:
    if need.kind == "secret":
        return tr("Ask me once")
    if need.tick:
        return tr("Always tick it") if need.recorded == "yes" else tr("Always untick it")
    return tr("Always “{value}”", value=" ".join(need.recorded.split())[:24]) if need.recorded else tr("Always blank")


def _chooser(name: str, options: Mapping[T, str], chosen: T, change: Callable[[T], object]) -> QComboBox:
    box = drop_down(name, options, chosen)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.currentIndexChanged.connect(lambda index: change(list(options)[index]))
    return box


def _add(form: QFormLayout, words: str, box: QComboBox, *beside: Item, look: str = "") -> None:
    line = row(box, *beside, spacing=4)
    line.setStretch(0, 1)
    form.addRow(Label(words[:24], look, wrap=False), line)
