from support.automations import target
from webhand.automation.format import Automation, Remember
from webhand.automation.library import Library
from webhand.runtime.routing import quicker_for

QUESTION = "What does delivery cost?"


def test_only_an_automation_that_reports_something_is_offered_for_a_question():
    Library().add(Automation(name=QUESTION))
    assert quicker_for(QUESTION) == []
    reporting = Automation(name=QUESTION, steps=(Remember(target=target("Cost"), name="cost", result=True),))
    saved = Library().add(reporting)
    assert [entry.path for entry in quicker_for(QUESTION)] == [saved.path]
