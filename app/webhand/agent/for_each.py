"""Carrying out some calls for each of several records, once each, however often the run is cut short."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace

from webhand.agent.actor import AbsentError, Actor, Doing, StepFailedError, StepLimitError
from webhand.agent.plan import Call, walk
from webhand.agent.procedures.finding import open_row
from webhand.agent.procedures.lists import Selection
from webhand.agent.procedures.reading_back import shows
from webhand.agent.procedures.rows import Row
from webhand.core.errors import NeedsApprovalError, StepError, WithdrawnError
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.sites import site_of
from webhand.core.tables import Table
from webhand.storage.item_journal import ItemJournal, open_item_journal

ONCE_ONLY = ("comment", "append", "create", "line", "do", "step")
"""Calls that would do harm if they were repeated."""
MOST_FAILURES = 3


class ForEach:
    def __init__(self, actor: Actor, call: Call, run_body: Callable[[], Doing[str]]) -> None:
        """`call` has the values in its body filled in. `run_body` acts on the open record, and returns what it read."""
        self._actor, self._call, self._run_body = actor, call, run_body
        self._results: list[tuple[str, str, str]] = []
        self._failed: list[str] = []

    def run(self, selection: Selection) -> Doing[None]:
        actor, call, rows = self._actor, self._call, selection.rows
        if not rows:
            raise AbsentError(tr("No record in the list meets the conditions."))
        is_journalled = any(inner.name in ONCE_ONLY for inner in walk(call.body)) and not actor.is_rehearsal
        job = [site_of(actor.home), call.source()]
        with open_item_journal(job) if is_journalled else nullcontext(ItemJournal()) as journal:
            left = [row for row in rows if journal.state(_key(row)) != "done"]
            self._results += [(row.name, tr("Done before"), "") for row in rows if row not in left]
            if left and any(inner.signature.writes for inner in walk(call.body)):
                actor.approve("; ".join(row.name for row in left), [inner.words() for inner in call.body])
            steps_left = actor.steps_left
            for row in left:
                actor.steps_left = steps_left  # The limit is for one record, however many there are.
                yield from self._try(row, selection.address, journal)
            if not self._failed:
                journal.end_pass()
        yield from self._sum_up(len(left), len(rows))

    def _try(self, row: Row, listed_at: str, journal: ItemJournal) -> Doing[None]:
        actor, key = self._actor, _key(row)
        if len(self._failed) >= MOST_FAILURES:
            self._results.append((row.name, tr("Not tried"), ""))
            return
        is_in_doubt, sent = journal.state(key) == "begun", len(actor.changes)
        try:
            yield from open_row(actor, row, listed_at)
            read = ""
            if not (is_in_doubt and self._was_done(row)):
                is_in_doubt = False
                journal.note(key, "begun")
                read = yield from self._run_body()
        except (NeedsApprovalError, StepLimitError, WithdrawnError):
            self._note_failure(journal, key, is_in_doubt, sent)
            raise
        except StepError as error:
            self._note_failure(journal, key, is_in_doubt, sent)
            actor.end_call()
            self._failed.append(f"{row.name}: {error}")
            self._results.append((row.name, tr("Failed"), str(error)))
        else:
            journal.note(key, "done")
            self._results.append((row.name, tr("Done"), read))

    def _note_failure(self, journal: ItemJournal, key: str, was_in_doubt: bool, sent: int) -> None:
        if not was_in_doubt and all(change.outcome is Outcome.REFUSED for change in self._actor.changes[sent:]):
            journal.note(key, "failed")

    def _was_done(self, row: Row) -> bool:
        """Of a record that an earlier run was cut off in. A text can be looked for; anything else is asked about."""
        if text := _text_written(self._call.body):
            return shows(self._actor, text)
        question = tr("An earlier run was cut off at “{record}”. Does the site have its change?", record=row.name)
        if (picked := self._actor.person.pick(question, [tr("Yes"), tr("No")])) is None:
            raise StepError(question)
        return picked == 0

    def _sum_up(self, tried: int, listed: int) -> Doing[None]:
        actor, done = self._actor, sum(status == tr("Done") for _, status, _ in self._results)
        message = tr("{done} of {listed} done now, {before} before.", done=done, listed=listed, before=listed - tried)
        table = Table((tr("Record"), tr("Status"), tr("Result")), tuple(self._results))
        outcome = Outcome.FAILED if self._failed else Outcome.WORKED
        step = actor.report(self._call.words(), " ".join([message, *self._failed]), outcome=outcome)
        yield (step := replace(step, table=table))
        if self._failed:
            raise StepFailedError(step)


def _key(row: Row) -> str:
    return row.link or row.name


def _text_written(body: Sequence[Call]) -> str:
    """Empty unless the body writes just one text, which is known beforehand."""
    writing = [call for call in walk(body) if call.signature.writes]
    is_text = len(writing) == 1 and writing[0].name in ("comment", "append") and "{" not in writing[0].arguments[0]
    return writing[0].arguments[0] if is_text else ""
