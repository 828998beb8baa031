"""From an objective to a checklist."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webhand.agent.objective.details import details_in
from webhand.agent.objective.splitting import requests_in, with_subject


@pytest.mark.parametrize(
    ("objective", "requests"),
    [
        ("Hire a van and a trailer for Tom Reed", [("do", "hire")]),
        ("mute the thread, archive it and then open Drafts", [("do", "mute"), ("do", "archive"), ("point", "open")]),
        ("My name is Li Wei. Book a table for 4", [("do", "book")]),
        ("Register with name Ann and email ann@example.org", [("do", "register")]),
        ('Post "wash and go, then dry" as a tip', [("do", "post")]),
        ("I'd like to cancel my order", [("do", "cancel")]),
        ("Which tea is dearest, and what does it cost?", [("ask", "")]),
        ("Open the timetable and tell me when the last bus goes", [("point", "open"), ("ask", "tell")]),
        ("Read the notice carefully. Who signed it?", [("ask", "")]),
        ("Juggle the balls. Press Done", [("do", "juggle"), ("point", "press")]),
    ],
)
def test_an_objective_is_split_where_a_new_deed_begins(objective, requests):
    assert [(request.aim, request.verb) for request in requests_in(objective)] == requests


def test_details_are_found_with_their_forms():
    text = "Send Ana de Luca's two crates, ref KB-20, to ana@example.org on 3 May 2031 at 9:30 for $1,200 with {note}"
    assert [(detail.text, detail.form) for detail in details_in(text)] == [
        ("Ana de Luca", "name"),
        ("2", "number"),
        ("KB-20", "code"),
        ("ana@example.org", "email"),
        ("3 May 2031", "date"),
        ("9:30", "time"),
        ("1200", "number"),
        ("{note}", "reference"),
    ]


def test_a_follow_up_is_about_the_last_answer():
    assert with_subject("put it in the basket", ["Sencha, $4.10"]) == 'put "Sencha" in the basket'
    assert with_subject("find Assam and open it", ["Sencha, $4.10"]) == "find Assam and open it"
    assert with_subject("open it", ["12"]) == "open it"


WORDS = "and then open Ann 3 , . \" ' {x} - é 東 a@b.c what ? to / 1st"


PIECES = ("and", "then", "open", "Ann", "3", "{x}", "a@b.c", "what", "to", "1st", "é", "東", "", *",.\"'-?/")


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES)).map(" ".join))
def test_any_words_give_details_that_lie_apart_inside_their_request(objective):
    for request in requests_in(objective):
        places = [place for detail in request.details for place in detail.places]
        assert len(places) == len(set(places))
        assert set(places) <= set(range(len(request.text)))
        assert request.owed == request.details
