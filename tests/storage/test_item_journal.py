from datetime import timedelta

import pytest

from webhand.core.errors import SetupError
from webhand.core.reruns import Rerun
from webhand.storage import item_journal
from webhand.storage.item_journal import open_item_journal

JOB = ["shop.example", "Chased."]
NOTED = {"a": "done", "b": "begun", "c": "failed"}


def fill(*, ends, unfinished=False):
    with open_item_journal(JOB) as journal:
        for key, state in NOTED.items():
            journal.note(key, "begun")
            journal.note(key, state)
        journal.note("d", "done", {"total": "7"}, only_looked=True)
        if ends:
            journal.end_pass(unfinished=unfinished)


def states(job=JOB, *again, **options):
    with open_item_journal(job, *again, **options) as journal:
        return {key: state for key in "abcd" if (state := journal.state(key))}


@pytest.mark.parametrize(
    ("ends", "again", "days", "left"),
    [
        (False, "next_run", 7, NOTED | {"d": "done"}),
        (True, "next_day", 0, {"a": "done", "b": "begun"}),
        (True, "never", 7, {"a": "done", "b": "begun"}),
        (True, "next_day", 1, {}),
        (True, "next_run", 0, {}),
    ],
)
def test_what_a_later_run_is_told(monkeypatch, midday, ends, again, days, left):
    fill(ends=ends)
    later = item_journal._now() + timedelta(days=days)
    monkeypatch.setattr(item_journal, "_now", lambda: later)
    assert states(JOB, again) == left
    assert states(["another job"]) == {}


def test_a_pass_that_left_items_undone_is_taken_up_on_a_later_day_but_not_by_a_schedule(monkeypatch):
    fill(ends=True, unfinished=True)
    later = item_journal._now() + timedelta(days=1)
    monkeypatch.setattr(item_journal, "_now", lambda: later)
    assert states() == {"a": "done", "b": "begun"}
    assert states(rerun=Rerun(is_scheduled=True)) == {}


def test_starting_over_keeps_what_the_same_run_has_done():
    rerun = Rerun(item_journal._now() - timedelta(seconds=1))
    fill(ends=True)
    assert states(rerun=rerun) == {"a": "done", "b": "begun"}


def test_a_line_cut_short_is_dropped_and_a_damaged_one_refused(home):
    fill(ends=False)
    [path] = (home / "items").glob("*.jsonl")
    path.write_bytes(path.read_bytes() + b'{"key": "e')
    assert len(states()) == 4
    path.write_bytes(b"nonsense\n")
    with pytest.raises(SetupError, match="cannot be read"):
        states()
    assert states(rerun=Rerun(item_journal._now())) == {}


def test_a_rehearsal_leaves_no_trace_and_a_second_process_waits_its_turn():
    with open_item_journal(JOB, read_only=True) as journal:
        journal.note("a", "done")
        with pytest.raises(SetupError, match="Another webhand"):
            states()
    assert states() == {}
