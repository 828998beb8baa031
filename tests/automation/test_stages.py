"""Which steps only look, so that they may be done again."""

import pytest

from support.automations import target
from webhand.automation.format import Act, Calculate, OnlyIf, PlanStep, Presence, Remember, RunAutomation, SetVariable
from webhand.automation.stages import looks_up, presses_vary, reads
from webhand.core.actions import Click

FOLLOW = Act(action=Click(target=target("Shelve", "link", "#shelve")))
READ = Remember(target=target("Open", "text", "#state"), name="state")


@pytest.mark.parametrize(
    "step",
    [
        Calculate(name="n", formula="1 + 1"),
        SetVariable(name="n", value="2"),
        PlanStep(request="shelve it", plan='do("shelve")'),
    ],
)
def test_a_step_that_only_sets_a_variable_makes_no_look_up_of_a_link_that_may_write(step):
    assert not reads([step, FOLLOW])
    assert looks_up([READ, FOLLOW])


def test_one_harmless_row_proves_nothing_about_a_press_that_it_may_have_passed_over():
    assert not presses_vary([FOLLOW, OnlyIf(condition=Presence(subject="Open"), steps=(READ,))])
    assert presses_vary([READ, OnlyIf(condition=Presence(subject="Open"), steps=(FOLLOW,))])
    assert presses_vary([READ, RunAutomation(automation="Shelve")])
