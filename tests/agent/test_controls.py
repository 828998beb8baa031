"""Requests that say what to operate, and so are planned as calls on controls."""

import pytest

from support.pursuing import SENDS, Planning
from webhand.core.interaction import Unattended

BOXES = "".join(f"<label><input type=checkbox name={name}> {name}</label>" for name in ("Apron", "Gloves"))
SIZE = "<label>Size <select name=Size><option>Small<option>Large</select></label>"
FORM = f"<form {SENDS}><label>Name <input name=Name></label>{SIZE}{BOXES}<button>Book</button></form>"
BOOKING = 'type("Name", "Jo Park")\nchoose("Size", "large")\ntick("Gloves")\nclick("Book")'
WORDS = "Jo Park for the name, large, gloves on, and hit Book"


def steps(*plans):
    return Planning(*plans, manner="steps")


def test_each_call_operates_its_control(pursue, site):
    result = pursue(FORM, WORDS, model=steps(BOOKING))
    assert (result.status, site.wait_for_reports()) == ("done", [{"Name": "Jo Park", "Size": "Large", "Gloves": "on"}])


def test_a_request_that_names_no_button_is_left_to_the_procedures(pursue, site):
    result = pursue(FORM, "a place for Jo Park", model=steps('create("place", name="Jo Park")'))
    assert (result.status, site.wait_for_reports()) == ("done", [{"Name": "Jo Park", "Size": "Small"}])


def test_words_that_only_describe_a_value_are_looked_up(pursue, site):
    model = steps('type("Name", "member")\nclick("Book")')
    model.readings += ("a description",)
    pursue(f"<p>Member: Bo Ray</p>{FORM}", "copy the member across and hit Book", model=model)
    assert site.wait_for_reports() == [{"Name": "Bo Ray", "Size": "Small"}]


def test_a_round_is_shown_and_asked_about_unless_it_only_follows_links(pursue, site):
    class Refuses(Unattended):
        approves_in_advance = False

        def approve(self, question):
            asked.append(question)
            return False

    asked, first = [], site.page(f"<a href={site.page(FORM, '/booking')}>Booking</a>")
    model = steps('click("Booking")', BOOKING)
    assert (
        pursue(first, f"go into booking, click it, {WORDS}", model=model, person=Refuses()).status == "needs_approval"
    )
    assert ("Type “Jo Park” into “Name”" in asked[0], site.reports) == (True, [])


def test_controls_that_a_round_brings_are_planned_in_the_next(pursue, site):
    add = "this.insertAdjacentHTML('afterend', '<button onclick=report(1)>Track</button>')"
    model = steps('click("Delivery")', 'click("Track")', "end()")
    result = pursue(f'<button onclick="{add}">Delivery</button>', "under delivery, use track", model=model)
    assert (result.status, site.wait_for_reports()) == ("done", [1])
    assert model.shown[-1].startswith('Buttons: Delivery | Track\nDone: click("Delivery")')


@pytest.mark.parametrize(
    "plan", ['click("Offers")', 'click("Pay")', 'type("Search", "Jo Park")', 'type("Name", "Mallory")', 'do("book")']
)
def test_a_plan_is_held_to_the_listed_controls_and_the_requests_words(pursue, site, plan):
    result = pursue(f"<a href=/offers>Offers</a><input type=search aria-label=Search>{FORM}", WORDS, model=steps(plan))
    assert (result.status, [step.action for step in result.steps]) == ("failed", [None])


def test_a_quotation_that_no_round_has_used_is_not_done(pursue):
    result = pursue(FORM, 'gloves on to book, and the name is "Jo Park"', model=steps('tick("Gloves")'))
    assert (result.status, "Jo Park" in result.steps[-1].message) == ("failed", True)


def test_a_command_is_divided_even_if_a_field_goes_by_its_very_words(pursue, site):
    words = 'Type "AB-12" into the text field and press Send'
    pursue(f"<form {SENDS}><p>{words}</p><input name=code><button>Send</button></form>", words)
    assert site.wait_for_reports() == [{"code": "AB-12"}]


def test_controls_are_counted_by_their_role(pursue, site):
    boxes = "".join(f"<input type=checkbox onclick=report({number})>" for number in (1, 2, 3))
    assert (pursue(boxes, "Click the 3rd checkbox").status, site.wait_for_reports()) == ("done", [3])


@pytest.mark.model
def test_a_real_model_plans_on_controls(pursue, site, model, embedder):
    planner = steps()
    planner.generate = model.generate
    pursue(FORM, 'put "Jo Park" as the name, tick gloves and hit Book', planner=planner, embedder=embedder)
    assert site.wait_for_reports() == [{"Name": "Jo Park", "Size": "Small", "Gloves": "on"}]
