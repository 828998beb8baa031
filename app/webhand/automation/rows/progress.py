"""How every row of a plan stands, kept in step with the journal and the results sheet."""

import threading
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from webhand.automation.rows.journal import DamagedJournalError, Entry, Journal
from webhand.automation.rows.matching import Match, Matching, is_on_site
from webhand.automation.rows.plan import Plan, PlannedRow
from webhand.automation.rows.results_sheet import ResultsSheet, result_columns, written_statuses
from webhand.automation.rows.status import FINISHED, LEFT, STATUS_WORDS, RowResult, RowStatus
from webhand.core.errors import SetupError
from webhand.core.i18n import tr, translatable
from webhand.core.reruns import Rerun
from webhand.sheets.writer import check_destination

_DOUBTS = {
    "context": translatable("A row with the same values was sent {when}, but {differing} was different."),
    "other_sheet": translatable("A row with the same values was sent {when}, among other rows."),
    "corrected": translatable("A row that was sent {when} has gone from the sheet. This may be it, corrected."),
}


class Ledger:
    """Safe to share between threads."""

    def __init__(
        self,
        plan: Plan,
        earlier: Collection[Entry] = (),
        *,
        start_over: bool = False,
        resume: bool = False,
        since: datetime | None = None,
    ) -> None:
        """To `resume` is to keep what was only looked up. Rows that ran `since` that moment are this run's own."""
        self.plan = plan
        self.results: ResultsSheet | None = None
        self.has_progressed = False
        """Whether a row has run or been settled."""
        self._journal: Journal | None = None
        self._writing = threading.Lock()
        self._run, self._since = uuid.uuid4().hex[:12], since or now()
        self._revision = max((entry.revision for entry in earlier), default=0) + 1
        self._start_over = start_over
        self.rerun = Rerun(self._since if start_over else None)
        matching = Matching(plan, earlier, result_columns(plan))
        self._fingerprints = matching.fingerprints
        self._keeps_lookups = resume or any(match.entry.status == "waiting" for match in matching.matches.values())
        self._carried = self._carried_over(earlier, matching)
        self._problems = {row.number: row.problem for row in plan.rows}
        self._entries: dict[int, Entry] = {}
        self._similar: dict[int, Match | None] = {}
        """The rows that wait for the person to say whether they are new. The journal does not have them yet."""
        written = written_statuses(plan)
        self.row_results = {
            row.number: self._opening(row, matching.matches.get(row.number), written.get(row.number))
            for row in plan.rows
        }
        """By the row's number."""

    @property
    def finished(self) -> bool:
        return all(row_result.status in FINISHED for row_result in self.row_results.values())

    @property
    def similar(self) -> list[int]:
        return list(self._similar)

    def numbers(self, status: RowStatus) -> list[int]:
        return [number for number, row_result in self.row_results.items() if row_result.status == status]

    def keep_in(self, journal: Journal) -> None:
        own = {entry.key: entry for number, entry in self._entries.items() if number not in self._similar}
        journal.rewrite((self._carried | own).values())
        self._journal = journal

    def note(self, row: int, status: RowStatus, note: str = "", **details: Any) -> None:
        """What has come of running the row. The `details` are further fields of a `RowResult`."""
        with self._writing:
            self._store([self._fresh(row, self._entries[row].key, status=status, note=note, at=now(), **details)])
            if self.results:
                self.results.update(self.row_results, row)

    def settle(self, rows: Sequence[int], *, entered: bool) -> None:
        """The person has said that the site has the rows, or that they are to be entered."""
        unsure = self.numbers("unsure")
        allowed = {*unsure, *self.numbers("earlier"), *(() if entered else self.numbers("skipped"))}
        if wrong := [row for row in rows if row not in allowed]:
            listed = ", ".join(map(str, unsure)) or "none"
            raise SetupError(
                tr("Row {row} is not waiting to be checked. Those that are: {unsure}.", row=wrong[0], unsure=listed)
            )
        if not rows:
            return
        with self._writing:
            matches = filter(None, map(self._similar.get, rows))
            replaced = [match.entry for match in matches if match.doubt == "corrected" and not entered]
            if self._journal:
                self._journal.add(self._revised(entry, run="") for entry in replaced)
            self._store([self._found(row) if entered else self._to_enter(row) for row in rows])
            if self.results:
                self.results.write(self.row_results)

    def _carried_over(self, earlier: Collection[Entry], matching: Matching) -> dict[str, Entry]:
        """What the journal keeps, unless a row of this sheet takes its place."""
        dropped = {entry.key for entry in matching.dropped}
        kept = {
            entry.key: self._revised(entry, run="") if entry.key in dropped else entry
            for entry in earlier
            if is_on_site(entry) or (entry.status == "failed" and entry.key not in dropped)
        }
        for row, (entry, doubt, _) in matching.matches.items():
            if doubt == "corrected" and is_on_site(entry):  # It stays with this sheet, so that the next run asks too.
                kept[entry.key] = self._revised(entry, run=self._run, row=row)
        return kept

    def _opening(self, row: PlannedRow, match: Match | None, written: RowStatus | None) -> RowResult:
        number, choices = row.number, self.plan.choices
        if match and not self._start_over and self._stands(match):
            self._entries[number] = self._adopted(number, match.entry)
            return self._as_shown(self._entries[number])
        # A row takes the place of an entered one only if it has the same values, and can run.
        is_apart = match and is_on_site(match.entry) and (match.doubt in ("context", "corrected") or row.problem)
        entry = self._fresh(number, match.entry.key if match and not is_apart else uuid.uuid4().hex[:16])
        self._entries[number] = entry
        if row.problem:
            entry = entry.model_copy(update={"status": "failed", "note": row.problem})
        elif choices.skip_recorded and number == self.plan.recorded:
            recorded = tr("It was entered when the automation was recorded.")
            entry = entry.model_copy(update={"status": "skipped", "note": recorded})
        elif self._start_over or choices.rehearse:
            pass
        elif doubt := _doubt(match, written):
            self._similar[number] = match if match and is_on_site(match.entry) else None
            return RowResult(key=entry.key, row=number, status="unsure", note=doubt, similar=True)
        elif match and match.entry.status == "failed":
            why = tr("It failed, and has been changed since.") if match.doubt else match.entry.note
            entry = entry.model_copy(update={"status": "failed", "note": why})
        self._entries[number] = entry
        return entry

    def _stands(self, match: Match) -> bool:
        """Whether the entry holds for its row, which then does not run."""
        entry, rehearses = match.entry, self.plan.choices.rehearse
        if match.doubt or entry.status in LEFT or (rehearses and (entry.status == "unsure" or entry.only_looked)):
            return False
        return self._keeps_lookups or not entry.only_looked

    def _found(self, row: int) -> Entry:
        entry = self._adopted(row, match.entry) if (match := self._similar.get(row)) else self._entries[row]
        if entry.status in FINISHED:
            return entry
        return self._revised(entry, status="done", note=tr("You said that the site has it."))

    def _to_enter(self, row: int) -> Entry:
        key, shown = self._entries[row].key, self.row_results[row]
        if shown.status == "unsure" and not shown.similar:
            return self._fresh(row, key, status="failed", note=tr("You did not find it on the site."))
        return self._fresh(row, key, status="failed" if self._problems[row] else "waiting", note=self._problems[row])

    def _store(self, entries: Sequence[Entry]) -> None:
        if self._journal:
            self._journal.add(entries)
        for entry in entries:
            self._similar.pop(entry.row, None)
            self._entries[entry.row], self.row_results[entry.row] = entry, self._as_shown(entry)
        self.has_progressed = True

    def _fresh(self, row: int, key: str, **fields: Any) -> Entry:
        place = {"sheet": self.plan.sheet.path.name, "run": self._run, "revision": self._revision}
        return Entry(key=key, row=row, fingerprint=self._fingerprints[row], **(place | fields))

    def _adopted(self, row: int, entry: Entry) -> Entry:
        """A column that this sheet lacks may be in the next."""
        own = self._fingerprints[row]
        fingerprint = own.model_copy(update={"context": entry.fingerprint.context | own.context})
        return self._revised(entry, row=row, run=self._run, fingerprint=fingerprint)

    def _revised(self, entry: Entry, **fields: Any) -> Entry:
        return entry.model_copy(update={"revision": self._revision, **fields})

    def _as_shown(self, entry: Entry) -> RowResult:
        if entry.status != "done" or (entry.at and entry.at >= self._since):
            return entry
        words = translatable("Looked up {when}.") if entry.only_looked else translatable("Entered {when}.")
        when = tr(words, when=_when(entry)) if entry.at or not entry.note else ""
        return entry.model_copy(update={"status": "earlier", "note": f"{when} {entry.note}".strip()})


@contextmanager
def open_ledger(
    plan: Plan,
    automation: Path,
    results: Path | None,
    *,
    start_over: bool = False,
    resume: bool = False,
    since: datetime | None = None,
) -> Iterator[Ledger]:
    """With what the automation has entered so far. However it ends, the results are written."""
    if results and results.resolve() in (plan.sheet.path.resolve(), automation.resolve()):
        raise SetupError(tr("The results would overwrite {name} itself. Give them another name.", name=results.name))
    if results:
        check_destination(results)
    journal = Journal(automation, plan.automation, plan.sheet)
    with journal.claimed():
        try:
            earlier = journal.read()
        except DamagedJournalError:
            if not start_over:
                raise
            earlier = []
        ledger = Ledger(plan, earlier, start_over=start_over, resume=resume, since=since)
        if results:
            ledger.results = ResultsSheet(plan, results)
            ledger.results.write(ledger.row_results)
        if not plan.choices.rehearse:
            ledger.keep_in(journal)
        try:
            yield ledger
        finally:
            if ledger.results:
                ledger.results.write(ledger.row_results)


def now() -> datetime:
    return datetime.now().astimezone()


def _doubt(match: Match | None, written: RowStatus | None) -> str:
    """Why a row that does not stand as entered may have been entered all the same."""
    if match and is_on_site(match.entry):
        return tr(_DOUBTS[match.doubt], when=_when(match.entry), differing=", ".join(match.differing))
    if written in ("done", "earlier", "unsure") and not (match and not match.doubt):
        return tr("The sheet marks it “{status}”, but not from a run that is known here.", status=STATUS_WORDS[written])
    return ""


def _when(entry: Entry) -> str:
    if entry.at is None:
        return tr("earlier from {sheet}", sheet=entry.sheet)
    return tr("on {time} from {sheet}", time=f"{entry.at.astimezone():%Y-%m-%d %H:%M}", sheet=entry.sheet)
