"""The doctor in the window. It runs on the worker, with the models that are loaded there already."""

from functools import partial
from typing import TYPE_CHECKING

from webhand.core.errors import SetupError
from webhand.core.i18n import tr, translatable
from webhand.runtime.doctor.report import Finding, Report, Trial
from webhand.runtime.failures import explain
from webhand.ui.controllers.observable import Notifier, Observed
from webhand.ui.controllers.runner import Runner

if TYPE_CHECKING:
    from webhand.runtime.session import Session


class DoctorController:
    def __init__(self, runner: Runner) -> None:
        self.report = Report()
        """The findings so far."""
        self.news: Notifier[Finding | Trial] = Notifier()
        self.running = Observed(False)
        self._runner = runner
        self._again = False
        self.news.listen(lambda news: self.report.add(news))

    def start(self) -> None:
        def job(session: "Session") -> Report:
            try:
                from webhand.runtime.doctor.checks import examine

                return examine(session.models, partial(self._runner.tell, self.news), headless=True)
            except Exception as error:
                self._runner.tell(
                    self.news, finding := Finding(translatable("The check itself"), "problem", explain(error))
                )
                return Report([finding])

        def finish(report: Report) -> None:
            self.report = report
            self.running.send(False)
            if self._again:
                self.start()

        if not self._runner.idle:
            raise SetupError(tr("webhand is busy. Let it finish, or press Stop, and then check again."))
        self.report, self._again = Report(), False
        self.running.send(True)
        self._runner.start("preparing", job, finish)

    def restart(self) -> None:
        if self.running.value:
            self.stop()
            self._again = True
        else:
            self.start()

    def stop(self) -> None:
        self._again = False
        if self.running.value:
            self._runner.stop()
