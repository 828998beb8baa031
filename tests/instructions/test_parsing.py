"""The parsers that need no page."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webhand.core import actions
from webhand.core.observations import Tab
from webhand.core.targets import Point
from webhand.grounding.intents import Intent
from webhand.instructions.understanding.clauses import sentences
from webhand.instructions.understanding.commands import plain_command, readings
from webhand.instructions.understanding.page_commands import page_command
from webhand.text.instructions import plain

TABS = (Tab("Inbox", "", current=False), Tab("Annual report", "", current=True))
seeded = settings(max_examples=200)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Go to example.com/a?b=1", actions.GoTo(value="example.com/a?b=1")),
        ('open "https://example.com" in a new tab', actions.NewTab(value="https://example.com")),
        ("Go to {site}", actions.GoTo(value="{site}")),
        ("go back", actions.Navigate(way="back")),
        ("Scroll up", actions.Scroll(direction="up")),
        ("scroll down to the bottom of the page", actions.Scroll(direction="bottom")),
        ("Wait 1,5 seconds", actions.Wait(seconds=1.5)),
        ("wait for two minutes", actions.Wait(seconds=120)),
        ('Wait until "All done" appears', actions.WaitForText(value="All done")),
        ("Press Ctrl+Shift+K", actions.Press(keys=("Control", "Shift", "k"))),
        ("press the Delete key", actions.Press(keys=("Delete",))),
        ("Switch to the inbox tab", actions.SwitchTab(tab=0)),
        ("switch to tab 2", actions.SwitchTab(tab=1)),
        ("Click at 40, 300", actions.Click(target=Point(x=40, y=300))),
        ("Press Delete", None),
        ("Open minutes.pdf", None),
        ("Go to the Billing tab", None),
        ("Go to the 2024 tab", None),
        ("Wait for six seconds!", actions.Wait(seconds=6)),
        ("14.50", None),
        ("name:Ida", None),
    ],
)
def test_commands_with_no_element(text, action):
    assert page_command(text, TABS) == action


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Double-click on the title", Intent("double-click", "the title")),
        ("Press Escape in Search", Intent("press", "Search", "Escape")),
        ("Search for blue mugs", Intent("search", "search", "blue mugs")),
        ("Drag Milk to Done", Intent("drag", "Milk", "Done")),
        ("Scroll down in the list", Intent("scroll", "the list", "down")),
        ("Upload /tmp/my notes.txt with Add file", Intent("upload", "Add file", "/tmp/my notes.txt")),
        ("Enter the password in the login form", Intent("type", "the password in the login form")),
    ],
)
def test_commands_with_an_element(text, intent):
    assert readings(text)[0] == intent


@pytest.mark.parametrize(
    "text",
    [
        'Type "AB-12" right into Reference',
        "Enter 3 people as guests",
        "Click Save, it is at the bottom",
        "Open the bill",
    ],
)
def test_wording_that_a_command_does_not_account_for_is_left_to_the_model(text):
    assert plain_command(text) is None


def test_lines_and_then_divide_steps():
    assert sentences('1. Click Go, then type "a; then b" into X\n- wait') == [
        "Click Go",
        'type "a; then b" into X',
        "wait",
    ]


@seeded
@given(st.text().filter(lambda text: '"' not in text))
def test_a_quoted_value_is_taken_as_it_is(value):
    (sentence,) = sentences(f'Type "{value}" into Notes')
    assert readings(plain(sentence))[0] == Intent("type", "Notes", value)


@seeded
@given(
    st.lists(
        st.sampled_from(
            ["click", "type", "into", "wait", "press", "tab", "switch", "to", '"', "'", "{", "1", "+", "in"]
        )
        | st.text(max_size=4)
    )
)
def test_no_wording_breaks_the_parsers(words):
    for sentence in sentences(" ".join(words)):
        assert all(intent.verb for intent in readings(plain(sentence)))
        page_command(plain(sentence), TABS)
