import ast

import pytest

from support.automations import target
from webhand.core import actions
from webhand.core.calls import list_calls, read_call


def read(line):
    call = ast.parse(line, mode="eval").body
    return read_call(call.func.id, call, lambda node: target(ast.literal_eval(node)))


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ('type("City", "Oslo", submit=True)', actions.Type(target=target("City"), value="Oslo", submit=True)),
        ('press(["Control", "a"], target="Note")', actions.Press(keys=("Control", "a"), target=target("Note"))),
        ('drag("Card", "Done")', actions.Drag(target=target("Card"), to=target("Done"))),
        ("close_tab()", actions.CloseTab()),
    ],
)
def test_a_call_is_read_as_its_action(line, action):
    assert read(line) == action


@pytest.mark.parametrize(
    "line",
    [
        "click()",
        'click("Save", how="thrice")',
        'type("City", open("notes").read())',
        'type("City", {"secret": "password"})',
        'save_pdf(filing={"folder": "~"})',
        'press(["Enter"], risk="pay")',
        "wait(-1)",
    ],
)
def test_a_call_that_does_not_fit_is_refused(line):
    with pytest.raises(ValueError):  # noqa: PT011
        read(line)


def test_the_list_for_a_prompt_shows_only_what_a_model_may_give():
    lines = list_calls().splitlines()
    assert {"type(target, value, submit=False, append=False)", "press(keys, target=None)", "save_pdf()"} <= set(lines)
