import pytest

from support.automations import target
from webhand.automation.text_edits import edits_of

OLD = "Rota\nMon: Ann in room 4\nTue: Bo in room 4\n"


@pytest.mark.parametrize(
    ("new", "meant"),
    [
        (OLD + "Wed: Cy", {"value": "Wed: Cy", "append": True}),
        (OLD.rstrip() + "\nWed: Cy\n", {"value": "Wed: Cy\n", "append": True}),
        (OLD.rstrip() + " or 5\n", {"value": " or 5", "append": True}),
        ("Draft\n" + OLD, {"value": "Draft\n", "after": ""}),
        (OLD.replace("Rota\n", "Rota\nSun: Di\n"), {"value": "\nSun: Di", "after": "Rota"}),
        (OLD.replace("Ann", "Anna"), {"value": "Anna", "replaces": "Ann"}),
        (OLD.replace("Bo in room 4", "Bo in room 5"), {"value": "5", "after": "Bo in room", "replaces": "4"}),
        (OLD.replace("Ann in ", ""), {"value": "", "replaces": "Ann in"}),
        ("Nobody this week", {"value": "Nobody this week"}),
    ],
)
def test_only_the_change_is_kept(new, meant):
    [edit] = edits_of(target("Notes"), OLD, new)
    assert edit.model_dump(exclude={"target"}, exclude_defaults=True) == meant


def test_no_change_is_no_step():
    assert edits_of(target("Notes"), OLD, OLD) == []


def test_changes_far_apart_are_steps_of_their_own():
    edits = edits_of(target("Notes"), OLD.rstrip(), f"Draft\n{OLD}Wed: Cy")
    assert [(edit.value, edit.append) for edit in edits] == [("\nWed: Cy", True), ("Draft\n", False)]
