"""The values that a run has entered, and the changes that they become when they are sent."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from webhand.core.outcomes import Change, Outcome
from webhand.executor.effect import Verdict
from webhand.executor.evidence import Report, Request
from webhand.executor.press_context import Entry, PressContext


class _Doubt(NamedTuple):
    """A press that the page did not confirm, but from which it offers a way on."""

    press: PressContext
    next_page: float | None
    changes: Sequence[Change]


def changes_of(press: PressContext, entries: Sequence[Entry], outcome: Outcome, address: str = "") -> list[Change]:
    """One for each entry that alters its field or, with none, one for the press itself."""
    whole = Change(press.record, press.label, outcome=outcome, address=address, serial=press.serial)

    def of_field(entry: Entry) -> Change:
        control = entry.control
        name = control.group if control.role == "radio" and control.group else control.label
        record = control.row or press.record
        return replace(whole, record=record, field=name, old=entry.old, new=entry.new, serial=entry.serial)

    return [of_field(entry) for entry in entries if entry.old != entry.new] or [whole]


class ChangeTracker:
    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}
        """By their elements' keys."""
        self._doubt: _Doubt | None = None
        self._earlier: dict[float | None, list[str]] = {}
        """The values sent so far in a form of several pages, by the page on which it goes on."""

    @property
    def has_entries(self) -> bool:
        return bool(self._entries)

    def enter(self, key: str, entry: Entry) -> None:
        """A second value for a field replaces the first, unless that has gone to the site already."""
        key += entry.item
        if (first := self._entries.get(key)) and not first.is_sent:
            entry = replace(entry, old=first.old, serial=first.serial)
        self._entries[key] = entry

    def entries_on(self, page: float | None) -> list[Entry]:
        """Those of the loaded page. Any others were left behind unsent, and are forgotten."""
        self._entries = {key: one for key, one in self._entries.items() if one.page == page or None in (one.page, page)}
        return list(self._entries.values())

    def earlier_values(self, page: float | None) -> list[str]:
        return self._earlier.get(page, [])

    def mark_sent(self, entries: Sequence[Entry]) -> None:
        self._entries |= {key: replace(one, is_sent=True) for key, one in self._entries.items() if one in entries}

    def account(self, press: PressContext, verdict: Verdict, report: Report, writes: Sequence[Request]) -> list[Change]:
        """What the press changed, and what it settled of the press before."""
        page, address = report.page.get("id"), report.page.get("address", "")
        if verdict.outcome is Outcome.REFUSED:  # The form may have come back as a new page, with the same values.
            self._entries = {key: replace(entry, page=page) for key, entry in self._entries.items()}
            self._earlier = {page: [*press.earlier]}
        elif answer := report.answer:
            goes_on = answer.form == "gone" and answer.has_new_fields
            self._earlier = {page: [*press.earlier, *(entry.new for entry in press.entries)]} if goes_on else {}
        if verdict.sent is None:
            return []
        sends_form = bool(press.sending) or report.submitted or any(write.carries or write.form for write in writes)
        entries = press.entries if sends_form else ()
        changes = changes_of(press, entries, verdict.sent, address)
        settled = self._settled_by(press, address) if writes and verdict.sent is Outcome.WORKED else []
        goes_on_in_doubt = verdict.sent is Outcome.UNKNOWN and verdict.outcome.success
        self._doubt = _Doubt(press, page, changes) if goes_on_in_doubt else None
        if verdict.sent is Outcome.WORKED and (press.is_entry or not writes):
            self.mark_sent(entries)  # A later press may yet send them as part of the whole form.
        elif entries and verdict.outcome not in (Outcome.REFUSED, Outcome.NO_CHANGE):
            self._entries.clear()
        return [*settled, *changes]

    def _settled_by(self, press: PressContext, address: str) -> list[Change]:
        """The same button of the same form sends another record, and settles nothing."""
        doubt, control = self._doubt, press.control
        if doubt is None or control is None or doubt.press.control is None or doubt.next_page != control.page:
            return []
        if (doubt.press.label, doubt.press.control.fields) == (press.label, control.fields):
            return []
        return [replace(change, outcome=Outcome.WORKED, address=address) for change in doubt.changes]
