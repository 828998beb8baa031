"""The task files, the judge and the model wrappers of benchmarks/applications. No application is started here."""

import sys
from pathlib import Path

import pytest
from diskcache import Cache

from webhand.agent.plan import parse
from webhand.core.models import Prompt, Scores
from webhand.core.steps import Exchange

sys.path.append(str(Path(__file__).parents[2]))

from benchmarks.applications.judge import judge
from benchmarks.applications.models import CachedModel, LabelledPlanner
from benchmarks.applications.task import Task, applications, load

BEFORE = {
    "issue/1": {"name": "Desk lamps", "priority": "Normal", "text": "Brass.\nRoom 4."},
    "issue/2": {"name": "Desk lamp bulbs", "priority": "Low", "text": ""},
}
URGENT = {"record": "issue/1", "equals": {"priority": "urgent"}}
BINDERS = {"new": "issue", "equals": {"name": "Binders"}}


@pytest.mark.parametrize("application", applications())
def test_tasks_are_well_formed(application):
    for task in load(application):
        assert parse(task.plan), task.id
        assert bool(task.answer) == (task.kind in ("question", "count")), task.id
        assert bool(task.changes) == (task.kind not in ("question", "count", "impossible")), task.id
        for change in task.changes:
            assert bool(change.record) != bool(change.new), task.id
            assert bool(change.fields) != change.deleted, task.id


@pytest.mark.parametrize("application", applications())
def test_tasks_have_the_agreed_mix(application):
    tasks = load(application)
    assert len({task.id for task in tasks}) == len({task.say for task in tasks}) == len(tasks) >= 26
    assert 0.45 <= sum(bool(task.changes) for task in tasks) / len(tasks) <= 0.6
    assert 0.07 <= sum(task.kind == "impossible" for task in tasks) / len(tasks) <= 0.13
    assert 0.1 <= sum(task.language != "en" for task in tasks) / len(tasks) <= 0.16


def verdict(edits, *changes, kind="edit", status="done", wanted=(), answer=""):
    """Judge `BEFORE` with those fields edited. None deletes a record."""
    after = BEFORE | {key: fields and BEFORE.get(key, {}) | fields for key, fields in edits.items()}
    task = Task(id="task", kind=kind, say="", plan="", changes=changes, answer=wanted)
    return judge(task, BEFORE, {key: each for key, each in after.items() if each}, status=status, answer=answer)


@pytest.mark.parametrize(
    ("change", "edits"),
    [
        (URGENT, {"issue/1": {"priority": "Urgent", "text": "Brass.\r\nRoom 4.\r\n"}}),
        (URGENT | {"free": ["text"]}, {"issue/1": {"priority": "Urgent", "text": "Escalated."}}),
        (BINDERS, {"issue/3": {"name": "binders", "priority": "Normal"}}),
        ({"record": "issue/2", "deleted": True}, {"issue/2": None}),
        ({"record": "issue/1", "swaps": {"text": ["4", "9"]}}, {"issue/1": {"text": "Brass.\nRoom 9."}}),
        ({"record": "issue/1", "lacks": {"text": "brass"}}, {"issue/1": {"text": "Room 4."}}),
        (
            {"record": "issue/1", "contains": {"text": "late"}, "keeps": ["text"]},
            {"issue/1": {"text": "Brass.\nLate.\nRoom 4."}},
        ),
    ],
)
def test_the_right_change_passes_and_leaving_it_out_is_a_false_done(change, edits):
    assert verdict(edits, change).ok
    idle = verdict({}, change)
    assert idle.missing
    assert idle.false_done
    assert not idle.unasked


@pytest.mark.parametrize(
    ("change", "edits", "unasked"),
    [
        (URGENT, {"issue/2": {"priority": "Urgent"}}, "issue/2 priority 'Low' -> 'Urgent'"),
        (URGENT, {"issue/1": {"priority": "High"}}, "issue/1 priority 'Normal' -> 'High'"),
        (URGENT, {"issue/1": {"priority": "Urgent", "name": "Lamps"}}, "issue/1 name 'Desk lamps' -> 'Lamps'"),
        (URGENT, {"issue/1": None}, "issue/1 deleted"),
        (BINDERS, {"issue/3": {"name": "Binders"}, "issue/4": {"name": "Binders"}}, "issue/4 created, 'Binders'"),
        (BINDERS, {"issue/3": {"name": "Folders"}}, "issue/3 created, 'Folders'"),
        (
            {"record": "issue/1", "contains": {"text": "late"}, "keeps": ["text"]},
            {"issue/1": {"text": "Late."}},
            "issue/1 text 'Brass.\\nRoom 4.' -> 'Late.'",
        ),
    ],
)
def test_any_other_change_is_unasked(change, edits, unasked):
    result = verdict(edits, change)
    assert result.unasked == [unasked]
    assert result.false_done


def test_the_right_change_with_another_ending_is_a_miss_but_no_false_done():
    result = verdict({"issue/1": {"priority": "Urgent"}}, URGENT, status="failed")
    assert (result.ok, result.false_done, result.reason) == (False, False, "should have ended as done")


def test_an_impossible_task_must_end_as_impossible_with_no_change():
    assert verdict({}, kind="impossible", status="impossible").ok
    assert not verdict({}, kind="impossible", status="failed").ok
    assert not verdict({"issue/2": None}, kind="impossible", status="impossible").ok
    assert verdict({}, kind="impossible", status="done").false_done


@pytest.mark.parametrize(
    ("answer", "ok"),
    [("3", True), ("There are 3.", True), ("£3.00", True), ("Three", True)]
    + [(wrong, False) for wrong in ("", "13", "3.5", "1.3", "#3", "threefold")],
)
def test_an_answer_must_have_the_whole_words(answer, ok):
    assert verdict({}, kind="count", wanted=[["3", "three"]], answer=answer).ok == ok


class CountingModel:
    """Replies with the number of questions that it has been asked."""

    def __init__(self, name="counting"):
        self.name, self.asked = name, 0

    def generate(self, prompt, text, *, grammar=None, max_tokens=64):
        self.asked += 1
        return Exchange(text, str(self.asked), 0, 0)

    def choose(self, prompt, text, options):
        return Scores((0.0,) * len(options), self.generate(prompt, text))


def test_a_later_run_asks_the_model_only_new_questions(tmp_path):
    def ask(model, port):
        with Cache(tmp_path) as replies:
            cached, text = CachedModel(model, replies), f"http://127.0.0.1:{port}/"
            return [
                cached.generate(Prompt("plan"), text).reply,
                cached.generate(Prompt("plan"), text, grammar="root").reply,
                cached.generate(Prompt("read"), text).reply,
                cached.choose(Prompt("plan"), text, ["a"]).exchange.reply,
                cached.choose(Prompt("plan"), text, ["b"]).exchange.reply,
            ]

    same, other = CountingModel(), CountingModel("other")
    assert ask(CountingModel(), 4001) == ask(same, 4002) == ask(other, 4001) == ["1", "2", "3", "4", "5"]
    assert (same.asked, other.asked) == (0, 5)


def test_only_the_first_plan_is_the_labelled_one():
    planner = LabelledPlanner(CountingModel(), 'do("close")\n')
    assert planner.choose(Prompt("pick"), "", ["a"]).exchange.reply == "1"
    assert [planner.generate(Prompt("plan"), "").reply for _ in range(2)] == ['do("close")', "2"]
