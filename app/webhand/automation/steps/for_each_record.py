"""Steps done once for each record of a list, however often the run is cut short or repeated."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from selenium.common.exceptions import WebDriverException

from webhand.automation.format import Act, Automation, Collect, ForEach, RelativeDate, Repeat
from webhand.automation.listed_records import KeyedItem, ListedRecord, RecordList
from webhand.automation.stages import looks_up, presses, saving_step, says_it_submits
from webhand.automation.step_tree import StepPath, step_at, walk
from webhand.automation.steps.context import Context
from webhand.automation.steps.signing_in import SignIn, noting
from webhand.automation.variables import made_names, remembered_names
from webhand.browser.errors import why_failed
from webhand.core.actions import Download
from webhand.core.errors import NeedsApprovalError, StepError, outcome_of
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.record_results import MOST_FAILURES_IN_A_ROW, RecordResult, RecordResults, RecordStatus, ask_if_saved
from webhand.core.steps import Aimed, Step, StepEvent, changes_in
from webhand.core.tables import Table
from webhand.core.targets import Description
from webhand.core.values import Values
from webhand.policy.risks import risk_of
from webhand.storage.item_journal import ItemJournal, open_item_journal

LONGEST_NAME = 80


def for_each_record(step: ForEach, context: Context) -> Iterator[StepEvent]:
    run, outer = context.run, context.run.aim.item
    job = journal_job(run.automation, context.path, run.values)
    rehearses = run.stepper.access == "rehearse"
    with open_item_journal(job, step.again, rerun=run.stepper.rerun, read_only=rehearses) as journal:
        try:
            yield from _Pass(step, context, journal, rehearses=rehearses).events()
        finally:
            run.aim.item = outer


def journal_job(automation: Automation, path: StepPath, values: Values) -> object:
    """Edits and repairs keep the job. Other values than the usual ones, such as a row's, make another."""
    step, defaults = step_at(automation, path), automation.variables
    assert isinstance(step, ForEach)
    around = (step_at(automation, path[:depth]) for depth in range(1, len(path)))
    changing = set(made_names(automation)) - {group.name for group in around if isinstance(group, Repeat)}
    changing |= {name for name, default in defaults.items() if isinstance(default, RelativeDate)}
    given = {name: text for name, text in values.variables.items() if text != defaults.get(name)}
    return [step.job, {name: values.mask(text) for name, text in given.items() if name not in changing}]


class _Pass:
    def __init__(self, step: ForEach, context: Context, journal: ItemJournal, *, rehearses: bool) -> None:
        self._step, self._context, self._run = step, context, context.run
        self._journal, self._rehearses = journal, rehearses
        self._list = RecordList(self._run.stepper, step, self._run.values)
        self._sign_in = SignIn(self._run)
        saves = saving_step(step.steps)
        self._saves = saves and (*context.path, *saves)
        self._looks_up = looks_up(step.steps)
        self._names = remembered_names(Automation(name="", steps=step.steps))
        self._harmless: set[StepPath] = set()
        """Presses before the one that saves, which sent nothing for an earlier record."""
        self._results = RecordResults()
        self._is_tidy = True
        """The last record left nothing half done on the page."""
        self._may_be_taken = False

    def events(self) -> Iterator[StepEvent]:
        records = yield from self._list.gather()
        yield self._context.finish(tr("%n record(s).", "", len(records)))
        self._results.update({each.key: RecordResult(each.text, each.link) for each in records})
        failures = 0
        for record in sorted(records, key=lambda each: self._journal.turn(each.key)):
            status = yield from self._take(record, records)
            failures = failures + 1 if status in ("failed", "unsure") and not self._is_tidy else 0
            if failures == MOST_FAILURES_IN_A_ROW or status == "waiting":
                break
        else:
            self._journal.end_pass(unfinished=bool(self._results.left))
        self._run.position = self._context.path
        yield self._summary()
        self._run.halted |= self._rehearses  # Later steps would count on what was not done.

    def _take(self, record: ListedRecord, records: Sequence[ListedRecord]) -> Generator[StepEvent, None, RecordStatus]:
        if self._journal.state(record.key) == "begun" and not self._rehearses:
            self._ask_about(record, records)
        entry = self._journal.get(record.key)
        if entry and entry.state == "done":
            return self._results.note_earlier(record.key, entry.at, entry.remembered)
        if entry and entry.state == "begun":
            return self._results.note(
                record.key, "unsure", tr("It was cut off while saving. See whether the site has it.")
            )
        status, failure = yield from self._attempt(record)
        if failure and self._sign_in.is_lost(failure):
            if not (yield from self._sign_in.again(failure)):
                is_stuck = failure.outcome is Outcome.SIGNED_OUT and status != "unsure"
                return self._results.note(record.key, "waiting", failure.message) if is_stuck else status
            if status == "failed":
                status, _ = yield from self._attempt(record)
        return status

    def _ask_about(self, record: ListedRecord, records: Sequence[ListedRecord]) -> None:
        """A link whose words other records share, or that sounds like a command, is not opened to show the record."""
        is_own = sum(each.name == record.name for each in records) == 1
        opens = record.link and is_own and risk_of(Description(role="link", name=record.name)) is None
        self._list.load(record.link if opens else record.address)
        if (is_saved := ask_if_saved(self._run.person, _name(record))) is not None:
            self._journal.note(record.key, "done" if is_saved else "failed")

    def _attempt(self, record: ListedRecord) -> Generator[StepEvent, None, tuple[RecordStatus, Step | None]]:
        """What came of it, and the step that failed."""
        run, done = self._run, list[Step]()
        run.halted = self._may_be_taken = False
        for name in self._names:
            run.values.variables.pop(name, None)
        if not (yield from noting(self._reach(record), done)):
            if done and not done[-1].success:
                return self._results.note(record.key, "failed", done[-1].message), done[-1]
            return self._results.note(record.key, "missing", tr("It has left the list since the run began.")), None
        run.values.variables[self._step.name] = record.text
        run.aim.item = KeyedItem(run.stepper.page, self._step, record)
        done.clear()
        worked = yield from noting(self._steps_for(record), done)
        read = {name: run.values.mask(text) for name in self._names if (text := run.values.variables.get(name))}
        self._is_tidy = worked and not self._rehearses
        in_doubt = any(change.outcome is Outcome.UNKNOWN for change in changes_in(done))
        # The rehearsal of a loop inside this one halts the run with no failure.
        failure = None if worked else next((step for step in reversed(done) if not step.success), None)
        why = f"{failure.instruction}: {failure.message}" if failure else ""
        if in_doubt or (failure and self._may_be_taken):
            self._journal.note(record.key, "begun")
            why = f"{why} {tr('See whether the site has it.')}".strip()
            return self._results.note(record.key, "unsure", why, read), failure
        if failure:
            self._journal.note(record.key, "failed")
            return self._results.note(record.key, "failed", why, read), failure
        self._journal.note(record.key, "done", read, only_looked=not self._may_be_taken)
        return self._results.note(record.key, "rehearsed" if self._rehearses else "done", "", read), None

    def _reach(self, record: ListedRecord) -> Generator[StepEvent, None, bool]:
        context, number = self._context, [*self._results].index(record.key) + 1
        words = tr("{number} of {count}: {record}", number=number, count=len(self._results), record=_name(record))
        context.restart()
        try:
            found = (
                (self._is_tidy and self._list.is_at_hand(record))
                or (yield from self._list.return_to(record))
                or ((yield from self._retrace()) and (yield from self._list.seek(record)))
            )
        except NeedsApprovalError:
            raise
        except (StepError, WebDriverException) as error:
            self._is_tidy = False
            yield self._report(words, outcome_of(error), why_failed(error))
            return False
        yield self._report(words, Outcome.WORKED, "" if found else tr("It has left the list since the run began."))
        return found

    def _retrace(self) -> Generator[StepEvent, None, bool]:
        """Do the steps that led to the list again, for one that no address brings back. They may send no change."""
        run, (index, *within) = self._run, self._context.path
        way = [step for step in run.automation.steps[self._sign_in.length : index] if step.enabled]
        only_leads = all(isinstance(step, Act) and not isinstance(step.action, Download) for step in way)
        if within or not (way and only_leads and run.automation.start):
            return False
        self._list.load(run.automation.start)
        access, run.stepper.access = run.stepper.access, "rehearse"
        try:
            if (yield from run.run_steps(run.automation.steps[:index], (), (self._sign_in.length,))):
                return True
        finally:
            run.stepper.access = access
        raise StepError(tr("The record is not where it was, and I could not open the list anew."))

    def _steps_for(self, record: ListedRecord) -> Generator[StepEvent, None, bool]:
        """The journal says `begun` for as long as the site may have a change."""
        run, commits, is_noted = self._run, False, False
        with closing(run.run_steps(self._step.steps, self._context.path)) as events:
            for event in events:
                is_late = self._saves is not None and run.position >= self._saves
                is_press = isinstance(event, Aimed) and presses(event.action)
                is_held = isinstance(event, Step) and event.outcome is Outcome.HELD_BACK
                if self._rehearses and (is_held or (is_press and is_late)):
                    yield self._report(
                        event.instruction, Outcome.WORKED, tr("The rehearsal ends here: this would save.")
                    )
                    return True
                yield event
                if isinstance(event, Aimed) and is_press:  # It is done only when the next event is asked for.
                    commits = (is_late and not self._looks_up) or says_it_submits(event.action)
                    if not is_noted and (commits or run.position not in self._harmless):
                        self._journal.note(record.key, "begun")
                        is_noted = True
                elif isinstance(event, Step) and not event.incidental:
                    self._weigh(event, commits=commits)
                    if is_noted != self._may_be_taken:
                        self._journal.note(record.key, "begun" if self._may_be_taken else "failed")
                    commits, is_noted = False, self._may_be_taken
        return not run.halted

    def _weigh(self, step: Step, *, commits: bool) -> None:
        """A press that is there to save may have done so unseen, as by a plain link."""
        searched = step.confirmation is not None and step.confirmation.effect == "read"
        was_refused = step.outcome in (Outcome.REFUSED, Outcome.NEEDS_APPROVAL)
        if any(change.outcome is not Outcome.REFUSED for change in step.changes):
            self._may_be_taken = True
            self._harmless.discard(self._run.position)
        elif commits and not (searched or was_refused or step.changes):
            self._may_be_taken = True
        elif step.success and isinstance(step_at(self._run.automation, self._run.position), Act):
            # Any other step makes several presses from one position, and a later one may save.
            self._harmless.add(self._run.position)

    def _report(self, words: str, outcome: Outcome, message: str, table: Table | None = None) -> Step:
        self._run.stepper.clear_outline()
        return self._run.stepper.finish(Step(words, outcome, message=message, table=table), self._run.values)

    def _summary(self) -> Step:
        """Its table is the results sheet, unless the automation collects one of its own."""
        results, namesakes = self._results, self._list.namesakes
        left_out = tr("Left out %n item(s) that nothing tells from another.", "", namesakes) if namesakes else ""
        collects = any(isinstance(step, Collect) for _, step in walk(self._run.automation.steps, enabled_only=True))
        table = None if collects else results.table(self._names)
        outcome = Outcome.FAILED if results.left or namesakes else Outcome.WORKED
        return self._report(self._context.words, outcome, f"{results.summary()} {left_out}".strip(), table)


def _name(record: ListedRecord) -> str:
    return record.text if len(record.text) <= LONGEST_NAME else f"{record.text[: LONGEST_NAME - 1]}…"
