import pytest

from webhand.evaluation.judges import Judge, Screen

pytestmark = pytest.mark.model


def test_an_answer_in_other_words_agrees_and_a_wrong_one_does_not(model):
    answers = ("it is maintained by ada okafor", "sign in | register | home")
    assert [Judge(model).agrees("Who maintains the project?", "Ada Okafor", one) for one in answers] == [True, False]


def test_the_same_reason_is_told_from_an_invented_answer(model):
    reason = "The map has no such information"
    answers = ("the map does not show an email address", "hello@cafe.example")
    assert [Judge(model).same_reason(reason, one) for one in answers] == [True, False]


def test_an_answer_must_be_borne_out_by_the_screen(model):
    screens = [Screen("Opening hours. The pool opens at 6:30 on weekdays.")]
    answers = ("At 6:30 on weekdays.", "At 9:00.")
    assert [Judge(model).succeeded("When does the pool open?", one, screens) for one in answers] == [True, False]
