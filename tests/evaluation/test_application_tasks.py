"""The files of benchmarks/applications. The applications themselves are not installed here."""

import tomllib
from pathlib import Path

from webhand.evaluation.webarena.tasks import load_tasks

FOLDER = Path(__file__).parents[2] / "benchmarks" / "applications"
SITES = {"GITEA": "http://gitea.test", "DOKUWIKI": "http://dokuwiki.test"}


def test_every_task_loads_and_can_be_scored_without_a_model():
    tasks = load_tasks(FOLDER / "tasks.json", SITES)
    assert len({task.objective for task in tasks}) == len(tasks) >= 40
    assert [task.problem for task in tasks if task.problem] == []
    assert not any("fuzzy_match" in (task.config["eval"]["reference_answers"] or {}) for task in tasks)


def test_every_task_has_a_solution_and_a_slip_that_changes_it():
    solutions = tomllib.loads((FOLDER / "solutions.toml").read_text(encoding="utf-8"))
    assert list(solutions) == [str(task.config["task_id"]) for task in load_tasks(FOLDER / "tasks.json", SITES)]
    for task_id, solution in solutions.items():
        old, new = solution["slip"]
        assert old != new, task_id
        assert any(old in part for step in solution["steps"] for part in step), task_id
