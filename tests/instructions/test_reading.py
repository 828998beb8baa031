"""What is made of the model's reading of a step. The model is scripted."""

import pytest

from support.following import Scripted
from support.stand_in import StandIn
from webhand.core.errors import StepError
from webhand.core.interaction import StopSignal, Unattended
from webhand.core.models import Scores
from webhand.core.steps import Exchange, Reasoning
from webhand.core.values import Values
from webhand.grounding.intents import Intent
from webhand.instructions.follower import Follower
from webhand.instructions.understanding.reader import Reader
from webhand.runtime.models import Models
from webhand.runtime.requests import CompositeRequest, ObjectiveRequest, StepsRequest
from webhand.runtime.session import Overrides, brief, open_session

LETTER = 'Dear Ida,\nthe "blue" one came today and it is far too small for me'
DELETE = "<button onclick=\"report('gone'); this.outerHTML = '<p class=success>Done'\">Delete</button>"


class Opinionated(Scripted):
    """Of any options, it prefers those that hold one of these words."""

    def __init__(self, reply, *preferred):
        super().__init__(reply)
        self._preferred = preferred

    def choose(self, prompt, text, options):
        values = (20.0 * any(words in option for words in self._preferred) for option in options)
        return Scores(tuple(values), Exchange(text, "", 0, 0.0))


def read(said, reply):
    return Reader(Scripted(reply)).on_page(said, [], Reasoning()).meaning


@pytest.mark.parametrize(
    ("said", "copied", "value"),
    [
        ("ich wohne in Bad Tölz", "bad tölz", "Bad Tölz"),
        (f"schreib «{LETTER}» dazu", "Dear Ida", LETTER),
        ("le nom est {who}", "{who}", "{who}"),
    ],
)
def test_a_value_is_spelled_as_the_person_spelled_it(said, copied, value):
    assert read(said, f'type("Note", "{copied}")').value == value


@pytest.mark.parametrize("reply", ['type("Town", "Paris")', 'go_to("elsewhere.test")', 'eval("1")', 'type("Town")', ""])
def test_a_reply_that_ignores_the_grammar_is_refused(reply):
    with pytest.raises(StepError, match="no answer of the form"):
        read("ich wohne in Kiel", reply)


def test_a_reading_that_drops_a_quotation_is_set_aside():
    assert read("Trag „Okoro“ ein", 'tick("News")') == Intent(None, "Trag „Okoro“ ein")


def test_a_no_is_never_a_click(follow, site):
    model = Opinionated('untick("Delete")', "Delete")
    (step,) = follow(DELETE, "lieber kein delete", model=model, embedder=StandIn())
    assert (step.success, site.reports) == (False, [])
    assert "as a no" in step.message


def session_with(driver, heard):
    overrides = Overrides(Opinionated('click("Delete")', "Delete", heard), StandIn())
    return open_session(driver, Models(StopSignal()), Unattended(approves=True), overrides)


@pytest.mark.parametrize(
    ("said", "heard", "status"),
    [
        ("weg damit", "delete", "done"),
        ("weg damit", "other", "needs_approval"),
        ("weg damit", "pay", "needs_approval"),
        ("bloß nicht löschen", "hold back", "needs_approval"),
    ],
)
def test_approval_in_advance_covers_what_the_model_hears_in_the_words(driver, stand_in, site, said, heard, status):
    assert session_with(driver, heard).run(StepsRequest([said], Values(), site.page(DELETE))).status == status
    assert (site.wait_for_reports() if status == "done" else site.reports) == ["gone"] * (status == "done")


def test_a_planners_step_asks_for_nothing(driver, stand_in, site):
    session, address = session_with(driver, "delete"), site.page(DELETE)
    session.visit(address)
    stepper = session.new_stepper(brief(ObjectiveRequest("look around", Values()), address)[1])
    follower = Follower(stepper, session.language, session.embedder, session.person)
    result = session.run(CompositeRequest(lambda: follower.follow(["weg damit"], Values())))
    assert (result.status, site.reports) == ("needs_approval", [])
