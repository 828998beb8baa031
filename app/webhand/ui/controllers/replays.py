"""Replaying automations in the window, alone or as a group."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from webhand.automation.calls import has_for_each
from webhand.automation.format import Automation, secret_names
from webhand.automation.group_report import Verdict, report_text, write_report
from webhand.automation.library import Entry
from webhand.automation.sign_in import SignedOutError
from webhand.automation.step_tree import StepPath, step_at, step_target
from webhand.automation.variables import default_text, made_names, names_in_use, needed_secrets, values_for
from webhand.core.errors import SetupError, TargetMissingError
from webhand.core.i18n import tr, translatable
from webhand.core.steps import Status
from webhand.core.targets import Target
from webhand.core.values import Values
from webhand.runtime.requests import ReplayRequest
from webhand.runtime.results import ReplayResult, Totals
from webhand.runtime.secrets import find_secret, lacks_secret
from webhand.ui.controllers import recording
from webhand.ui.controllers.library_model import LibraryModel, Saved
from webhand.ui.controllers.observable import Notifier
from webhand.ui.controllers.run_state import Heading, Notice, Offer, RunSummary
from webhand.ui.controllers.runner import Runner
from webhand.ui.controllers.step_placement import list_repeated_at

if TYPE_CHECKING:
    from webhand.automation.steps.context import Remaining
    from webhand.runtime.session import Session


@dataclass(frozen=True, slots=True)
class ReplayRecovery:
    runner: Runner
    library_model: LibraryModel
    saved: Saved
    step: StepPath
    run_from: Callable[[Saved, StepPath | None], None]
    """Runs it again from a step, with the values of the run that stopped."""

    def offers(self, error: Exception | None) -> tuple[Offer, ...]:
        again = Offer(translatable("Run it again"), lambda: self._run(self.saved, None))
        show = Offer(translatable("Change this step"), self._show_step)
        if isinstance(error, SignedOutError):
            return (again,)
        if isinstance(error, TargetMissingError) and step_target(step_at(self.saved.automation, self.step)):
            return Offer(translatable("Point at the right place"), self._point), show, again
        return show, again

    def _show_step(self) -> None:
        self._open(self.saved)
        self.library_model.step_wanted.send(self.step)

    def _point(self) -> None:
        self._show_step()
        recording.point_at_element(self.runner, list_repeated_at(self.saved.automation, self.step), self._retarget)

    def _retarget(self, target: Target) -> None:
        self.library_model.editor.retarget(self.step, target)
        mended = self.saved._replace(automation=self.library_model.editor.automation)
        onward = Offer(translatable("Carry on from this step"), lambda: self._run(mended, self.step))
        text = tr("That step now uses “{label}”.", label=target.description.label)
        self.runner.state.notice.send(Notice(text, onward))

    def _run(self, saved: Saved, first: StepPath | None) -> None:
        self._open(saved)
        self.run_from(saved, first)

    def _open(self, saved: Saved) -> None:
        """Refuses an automation that was edited since the run, because the step's index may have changed."""
        if not self.library_model.holds(entry := Entry(*saved)):
            raise SetupError(
                tr("“{name}” has changed since that run. Click it at the left, and run it afresh.", name=entry.name)
            )
        self.library_model.open(entry)


class _Played(NamedTuple):
    outcome: RunSummary
    verdict: Verdict


class Replays:
    def __init__(self, runner: Runner, library_model: LibraryModel) -> None:
        self.strict = False
        """Fail wherever a step would need repair."""
        self.report_wanted: Notifier[Callable[[Path], None]] = Notifier()
        """Carries a function that writes a group's report to the file that the person chooses."""
        self._runner, self._library_model = runner, library_model
        self.repaired: Notifier[tuple[Saved, Automation]] = Notifier()
        """Sends the automation that was run, and its repaired version."""
        edit = translatable("Keep the repairs")
        self.repaired.listen(runner.state.guarded(lambda news: library_model.keep_change(edit, *news[0], news[1])))

    def run(
        self,
        saved: Saved,
        given: Mapping[str, str],
        first: StepPath | None = None,
        *,
        rehearse: bool = False,
        start_over: bool = False,
    ) -> None:
        values = values_for(saved.automation, given, find_secret)
        self._run_with(values, saved, first, rehearse=rehearse, start_over=start_over)

    def run_group(self, members: Sequence[Saved], secrets: Mapping[str, str]) -> None:
        """Run every one, whatever becomes of the others."""

        def job(session: "Session") -> RunSummary:
            played = []
            for number, saved in enumerate(members, 1):
                asked = {name: secrets[name] for name in secrets_to_ask(saved.automation) if name in secrets}
                values = values_for(saved.automation, asked, find_secret)
                title = tr("{number} of {total}: {name}", number=number, total=len(members), name=saved.automation.name)
                request = ReplayRequest(saved.automation, values, strict=self.strict)
                played.append(self._play(session, title, saved, request))
                if played[-1].outcome.result.status == "stopped":
                    break
            return self._summary(played)

        self._runner.run(job)

    def _run_with(
        self,
        values: Values,
        saved: Saved,
        first: StepPath | None,
        *,
        rehearse: bool = False,
        start_over: bool = False,
        remaining: "Remaining | None" = None,
    ) -> None:
        request = ReplayRequest(saved.automation, values, first, self.strict, rehearse, start_over, remaining)
        title = tr("Rehearsal: {run}", run=saved.automation.name) if rehearse else saved.automation.name
        self._runner.run(lambda session: self._play(session, title, saved, request).outcome)

    def _play(self, session: "Session", title: str, saved: Saved, request: ReplayRequest) -> _Played:
        values = request.values
        self._runner.tell(self._runner.state.heading, Heading(title, "replay"))
        outcome = self._runner.perform(session, request)
        result = outcome.result
        assert isinstance(result, ReplayResult)
        remarks = tuple(tr("Healed: {words}", words=repair.words) for repair in result.repairs)
        outcome = replace(outcome, remembered=result.remembered, remarks=remarks)
        if has_for_each(saved.automation) and result.table:
            tally = next(step.message for step in reversed(result.steps) if step.table)
            besides = {name: texts for name, texts in result.remembered.items() if name not in result.table.columns}
            outcome = replace(outcome, remembered=besides, remarks=(tally, *remarks))
        if request.rehearse:
            for_real = Offer(translatable("Run it for real"), lambda: self._run_with(values, saved, None))
            outcome = replace(outcome, offers=(for_real,) if result.status == "done" else ())
        elif result.status == "failed" and result.position:
            recovery = ReplayRecovery(
                self._runner,
                self._library_model,
                saved,
                result.position,
                partial(self._run_with, values, remaining=result.remaining),
            )
            outcome = replace(outcome, offers=recovery.offers(result.error))
        self._runner.keep(saved.automation.name, outcome, saved.path)
        if result.repaired:
            self._runner.tell(self.repaired, (saved, result.repaired))
        return _Played(outcome, Verdict(saved.automation.name, result, result.repairs))

    def _summary(self, played: Sequence[_Played]) -> RunSummary:
        verdicts = [each.verdict for each in played]
        *lines, total = report_text(verdicts).splitlines()
        totals = Totals()
        for verdict in verdicts:
            totals.add(verdict.result)
        status: Status = "done" if all(verdict.passed for verdict in verdicts) else "failed"
        result = totals.summary("stopped" if verdicts[-1].result.status == "stopped" else status, total)
        save = Offer(translatable("Save the report…"), lambda: self.report_wanted.send(partial(write_report, verdicts)))
        return RunSummary(result, sum(each.outcome.seconds for each in played), remarks=tuple(lines), offers=(save,))


def variables_to_ask(automation: Automation) -> dict[str, str]:
    """Each variable that the person may set, with today's default."""
    not_asked = {*made_names(automation), *secret_names(automation)}
    names = [name for name in names_in_use(automation) if name not in not_asked]
    return {name: default_text(automation.variables.get(name, "")) for name in names}


def missing_secrets(automation: Automation) -> list[tuple[str, str]]:
    """The secrets that have no value yet, each with the site that needs it."""
    return [(name, site) for name, site in needed_secrets(automation) if lacks_secret(name, site)]


def secrets_to_ask(automation: Automation) -> list[str]:
    return list(dict.fromkeys(name for name, _ in missing_secrets(automation)))
