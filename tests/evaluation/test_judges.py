import pytest

from webhand.evaluation.judges import Judge, Screen

pytestmark = pytest.mark.model


def test_an_answer_in_other_words_agrees_and_a_wrong_one_does_not(model):
    answers = ("it is maintained by ada okafor", "sign in | register | home")
    assert [Judge(model).agrees("Who maintains the project?", "Ada Okafor", one) for one in answers] == [True, False]


def test_the_same_reason_is_told_from_an_invented_answer(model):
    reason = "The address cannot be changed after ordering"
    answers = ("orders cannot be edited once placed", "the address has been changed")
    assert [Judge(model).same_reason(reason, one) for one in answers] == [True, False]


def test_an_answer_must_be_borne_out_by_the_screen(model):
    task, answer = "Get the address of the museum.", "14 Quay Street"
    screens = (Screen("Visit the museum: 14 Quay Street"), Screen("Page not found."))
    assert [Judge(model).succeeded(task, answer, [screen]) for screen in screens] == [True, False]
