import pytest

from webhand.runtime.routing import spells_out_steps


@pytest.mark.parametrize(
    "text",
    [
        'Set Date of Birth to "1 May 1990"',
        'Set Note to "due on 3 May to Ann"',
        "Click Apply",
        "I live in Oslo\nthat is all",
        'Type "salt and pepper" into Search, and click Go.',
        "please search for teapots, then open the third result",
        "Go to example.com; scroll down",
        "Switch to the last tab",
        "Collect all the items from every page",
        "Wait 9999999 seconds",
    ],
)
def test_steps_are_followed(text):
    assert spells_out_steps(text)


@pytest.mark.parametrize(
    "text",
    [
        "Change the priority of {ticket} to {priority}",
        'set the owner of job 12 to "Ann"',
        'Change the price of Desk lamps to "9"',
        "find the cheapest teapot",
        "Search for teapots and put the cheapest in the basket",
        "Click Orders, then tell me the total",
        "Check whether my parcel has left",
        "Write a review for the teapot",
        "How many orders are open?",
    ],
)
def test_goals_go_to_the_agent(text):
    assert not spells_out_steps(text)
