"""Carrying out some calls for each of several records, once each, however often the run is cut short."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode, urlsplit

from webhand.agent.actor import AbsentError, Actor, Doing, StepFailedError, StepLimitError
from webhand.agent.plan import Call, walk
from webhand.agent.procedures.finding import open_row
from webhand.agent.procedures.lists import Selection
from webhand.agent.procedures.reading_back import shows
from webhand.agent.procedures.rows import Row
from webhand.core.errors import NeedsApprovalError, StepError, WithdrawnError
from webhand.core.i18n import tr
from webhand.core.outcomes import Outcome
from webhand.core.record_results import MOST_FAILURES_IN_A_ROW, RecordResult, RecordResults, RecordStatus, ask_if_saved
from webhand.core.sites import site_of
from webhand.core.steps import latest_reports
from webhand.storage.item_journal import ItemJournal, open_item_journal

ONCE_ONLY = ("comment", "append", "replace", "create", "line", "do", "step")
"""Calls that would do harm if they were repeated."""
SHORTEST_TOKEN = 16
ANSWER = "answer"


class ForEach:
    def __init__(self, actor: Actor, call: Call, run_body: Callable[[], Doing[str]]) -> None:
        """`call` has the values in its body filled in. `run_body` acts on the open record, and returns what it read."""
        self._actor, self._call, self._run_body = actor, call, run_body
        self._results = RecordResults()

    def run(self, selection: Selection) -> Doing[None]:
        actor, call, results, rows = self._actor, self._call, self._results, _by_key(selection.rows)
        if not rows:
            raise AbsentError(tr("No record in the list meets the conditions."))
        results.update({key: RecordResult(row.name, row.link) for key, row in rows.items()})
        # Rows with no link are known by their names, which another record's list may share.
        job = [site_of(actor.home), call.source(), actor.focus.name if actor.focus else ""]
        with (
            open_item_journal(job, rerun=actor.stepper.rerun, read_only=actor.is_rehearsal)
            if any(inner.name in ONCE_ONLY for inner in walk(call.body))
            else nullcontext(ItemJournal())
        ) as journal:
            yield from self._go_through(rows, selection.address, journal)
        step = actor.report(call.words(), results.summary(), outcome=Outcome.FAILED if results.left else Outcome.WORKED)
        has_read = any(each.remembered.get(ANSWER) for each in results.values())
        yield (step := replace(step, table=results.table([ANSWER] * has_read)))
        if not step.success:
            raise StepFailedError(step)

    def _go_through(self, rows: dict[str, Row], listed_at: str, journal: ItemJournal) -> Doing[None]:
        actor, body, left = self._actor, self._call.body, []
        for key in sorted(rows, key=journal.turn):
            if (entry := journal.get(key)) and entry.state == "done":
                self._results.note_earlier(key, entry.at, {})
            else:
                left.append(key)
        if left and any(inner.signature.writes for inner in walk(body)):
            actor.approve("; ".join(rows[key].name for key in left), [inner.words() for inner in body])
        steps_left, failures = actor.steps_left, 0
        for key in left:
            if failures == MOST_FAILURES_IN_A_ROW:
                return
            actor.steps_left = steps_left  # The limit is for one record, however many there are.
            status = yield from self._take(key, rows[key], listed_at, journal)
            failures = failures + 1 if status in ("failed", "unsure") else 0
        journal.end_pass(unfinished=bool(self._results.left))

    def _take(self, key: str, row: Row, listed_at: str, journal: ItemJournal) -> Doing[RecordStatus]:
        actor, read = self._actor, ""
        is_in_doubt, sent = journal.state(key) == "begun", len(actor.changes)

        def outcomes() -> set[Outcome]:
            return {change.outcome for change in latest_reports(actor.changes[sent:])}

        try:
            yield from open_row(actor, row, listed_at)
            if not (is_in_doubt and self._was_done(row)):
                is_in_doubt = False
                journal.note(key, "begun")
                read = yield from self._run_body()
        except StepError as error:
            if not (may_be_taken := is_in_doubt or outcomes() - {Outcome.REFUSED}):
                journal.note(key, "failed")
            if isinstance(error, NeedsApprovalError | StepLimitError | WithdrawnError):
                raise
            actor.end_call()
            if actor.is_rehearsal and isinstance(error, StepFailedError) and error.step.outcome is Outcome.HELD_BACK:
                return self._results.note(key, "rehearsed")
            return self._results.note(key, "unsure" if may_be_taken else "failed", f"{row.name}: {error}")
        if Outcome.UNKNOWN in outcomes():
            return self._results.note(key, "unsure", f"{row.name}: {tr('See whether the site has it.')}")
        journal.note(key, "done")
        return self._results.note(key, "rehearsed" if actor.is_rehearsal else "done", "", {ANSWER: read})

    def _was_done(self, row: Row) -> bool:
        """Of a record that an earlier run was cut off in. A text can be looked for; anything else is asked about."""
        if text := _text_written(self._call.body):
            return shows(self._actor, text)
        if (is_saved := ask_if_saved(self._actor.person, row.name)) is None:
            raise StepError(tr("It was cut off while saving. See whether the site has it."))
        return is_saved


def _by_key(rows: Sequence[Row]) -> dict[str, Row]:
    """Twins are told apart by their whole links or, with none, counted from the end."""
    keys = [_key(row) for row in rows]
    return {
        key if keys.count(key) == 1 else row.link or f"{key} {keys[index + 1 :].count(key) or ''}".strip(): row
        for index, (key, row) in enumerate(zip(keys, rows, strict=True))
    }


def _key(row: Row) -> str:
    """A long value in a link's query may be a token, which differs in the next run. The name stands in for it."""
    parts = urlsplit(row.link)
    query = parse_qsl(parts.query)
    short = [pair for pair in query if len(pair[1]) < SHORTEST_TOKEN]
    if short == query:
        return row.link or row.name
    return f"{row.name} {parts._replace(query=urlencode(short)).geturl()}"


def _text_written(body: Sequence[Call]) -> str:
    """Empty unless the body writes just one text, which is known beforehand."""
    writing = [call for call in walk(body) if call.signature.writes]
    is_text = len(writing) == 1 and writing[0].name in ("comment", "append") and "{" not in writing[0].arguments[0]
    return writing[0].arguments[0] if is_text else ""
