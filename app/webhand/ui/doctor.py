"""Checking the installation: each finding as it comes, and then how well the models do."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar, QWidget

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.runtime.doctor.report import SETTINGS, Finding, Report, Trial, as_line
from webhand.runtime.failures import without_commands
from webhand.storage.settings import set_settings_aside
from webhand.ui.controllers.doctor import DoctorController
from webhand.ui.controllers.runner import Runner
from webhand.ui.dialogs import ask, show_dialog
from webhand.ui.widgets import STRETCH, CardList, Glyph, Label, button, column, frame, observe, row

WIDTH, LIST_HEIGHT = 680, 400
MARKS = {
    "ok": ("check-circle", "good", tr("Fine")),
    "note": ("information", "warn", tr("Worth knowing")),
    "problem": ("close-circle", "bad", tr("Needs mending")),
}


def show_doctor(parent: QWidget, runner: Runner) -> None:
    checkup = DoctorController(runner)
    view = _CheckupView(checkup)
    view.buttons.addWidget(button(tr("Close"), lambda: dialog.accept(), look="primary"))
    title = tr("Check this installation")
    dialog = show_dialog(parent, title, column(Label(title, "title"), view, margins=20), WIDTH)
    dialog.finished.connect(lambda: checkup.stop())
    view.start()


class _CheckupView(QFrame):
    def __init__(self, checkup: DoctorController) -> None:
        super().__init__()
        self._checkup = checkup
        self._verdict, self._score = Label(look="strong"), Label()
        self._busy = QProgressBar(textVisible=False, maximum=0)
        self._busy.setAccessibleName(tr("Checking"))
        self._list = CardList(tr("Findings"), margins=8)
        self._list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._list.setMinimumHeight(LIST_HEIGHT)
        self._stop = button(tr("Stop"), checkup.stop, "stop")
        self._again = button(tr("Check again"), self.start, "refresh")
        self.buttons = row(self._stop, self._again, button(tr("Copy the report"), self._copy, "content-copy"), STRETCH)
        self.setLayout(column(self._verdict, self._score, self._busy, self._list, self.buttons))
        observe(self, checkup.news, self._show_news)
        observe(self, checkup.running, self._show_running, at_once=False)

    def start(self) -> None:
        try:
            self._checkup.start()
        except SetupError as error:
            self._show_running(False)
            self._verdict.say(str(error))

    def _show_running(self, running: bool) -> None:
        self._busy.setVisible(running)
        self._stop.setEnabled(running)
        self._again.setEnabled(not running)
        if running:
            self._list.clear()
            self._score.say("")
        self._verdict.say(tr("Checking. This takes about a minute.") if running else _verdict(self._checkup.report))

    def _show_news(self, news: Finding | Trial) -> None:
        report = self._checkup.report
        if isinstance(news, Trial):
            self._verdict.say(tr("Testing the models on the pretend shop, out of sight."))
            self._score.say(_score(report))
        else:
            others = len(report.findings) - len(report.problems)
            self._list.add(self._row(news), from_end=others if news.state == "problem" else 0)

    def _row(self, finding: Finding) -> QFrame:
        glyph, tone, state = MARKS[finding.state]
        topic = Label(tr(finding.topic), "strong", wrap=False)
        topic.setMinimumWidth(self.fontMetrics().averageCharWidth() * 22)
        words = column(
            Label(without_commands(finding.detail), "soft"), Label(without_commands(finding.cure)), spacing=2
        )
        if finding.topic == SETTINGS and finding.state == "problem":
            words.addLayout(
                row(button(tr("Start afresh with the usual settings…"), self._offer_fresh_settings), STRETCH)
            )
        content = row(Glyph(glyph, tone), topic, words, margins=(0, 2, 0, 2))
        content.setStretch(2, 1)
        made = frame(content)
        made.setAccessibleName(f"{tr(finding.topic)}: {state}")
        return made

    def _offer_fresh_settings(self) -> None:
        def mend() -> None:
            set_settings_aside()
            self._checkup.restart()

        warning = tr("Any lists of allowed and blocked sites stop applying. The old file is kept as settings.old.json.")
        ask(self, tr("Use the usual settings?"), [Label(warning, "soft")], tr("Start afresh"), mend)

    def _copy(self) -> None:
        report = self._checkup.report
        lines = [*map(as_line, report.findings), *map(as_line, report.trials), _score(report)]
        QApplication.clipboard().setText("\n".join(lines).strip())


def _verdict(report: Report) -> str:
    if report.problems:
        return tr("Found %n thing(s) to mend.", "", len(report.problems))
    if report.stopped:
        return tr("Stopped. Nothing was wrong so far.")
    if not report.passed:
        return tr("The models get too much wrong. Download them again, or choose others, in Settings.")
    return tr("webhand works on this computer.")


def _score(report: Report) -> str:
    if not report.trials:
        return ""
    return tr(
        "The models got {right} of {asked} loosely worded instructions right ({share}), in about {seconds} s each.",
        right=report.right,
        asked=len(report.trials),
        share=f"{report.accuracy:.0%}",
        seconds=f"{report.median_seconds:.1f}",
    )
