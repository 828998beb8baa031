"""The window's side of the agent. Where a script stands in for the agent's mind, its steps are still real."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.pursuing import Planning
from webhand.automation.library import Library
from webhand.core.steps import Ending, Plan, PlanItem, Source
from webhand.runtime.requests import StepsRequest
from webhand.runtime.session import Session, brief
from webhand.storage.settings import change_settings
from webhand.storage.site_maps import SiteMap, change_map, load_map

FORM = """<label>Town <input id=town></label>
<button onclick="report('red'); this.remove()">Red</button>
<button onclick="report('blue'); this.remove()">Blue</button>"""
BOX = "What should I do?"


@pytest.fixture
def agent(monkeypatch):
    """Takes a generator function `(session, briefing, do)`, where `do` follows one instruction."""

    def script(mind):
        def pursue(session, request):
            briefing, _ = brief(request, session.address())
            return mind(
                session, briefing, lambda instruction: session.events(StepsRequest([instruction], request.values))
            )

        monkeypatch.setattr(Session, "_pursue", pursue)

    return script


def test_a_goal_is_planned_answered_followed_up_saved_and_offered_again(launch, site, agent):
    def mind(session, briefing, do):
        briefings.append(briefing)
        if not briefing.earlier:
            yield Plan((PlanItem("Name the town", "doing"), PlanItem("Take a colour")))
            yield from do(f'Type "{session.person.ask("Which town?")}" into Town')
            yield from do("Click Red")
            yield Plan((PlanItem("Name the town", "done"), PlanItem("Take a colour", "done")), ("Red is <b>dear",))
        yield Ending("done", "9 crowns", Source(address, "Red costs 9 crowns"))

    briefings, address = [], site.page(FORM)
    agent(mind)
    user = launch(address)
    change_map(address, lambda _: SiteMap(places={"the list of paints": address}))
    user.press("Tips for this site")
    assert user.find("What webhand has learnt").toPlainText() == f"the list of paints: {address}"
    user.press("Forget it")
    assert load_map(address) == SiteMap()
    user.fill("Tips", "Colours are at the top\n\nNever pay")
    user.press("Save")
    user.instruct("order red paint for my town")
    user.find("Name the town: under way")
    user.fill("Your answer", "Bodo")
    user.press("Answer")

    assert user.ending() == "done"
    assert user.script("town.value") == "Bodo"
    assert briefings[0].tips(address) == ["Colours are at the top", "Never pay"]
    user.find("Take a colour: done")
    for shown in ("Red is <b>dear", "9 crowns", f"“Red costs 9 crowns”\nFrom {address}"):
        user.see(shown)

    user.instruct("and how much was that?")
    assert user.ending() == "done"
    assert briefings[1].earlier == ("Red is <b>dear", "9 crowns")

    user.press("Save as automation")
    user.instruct("Order the red paint for my town, please")
    user.press("1. order red paint for my town")
    user.wait(lambda: len(site.reports) == 2)
    assert user.ending() == "done"
    assert len(briefings) == 2


def test_a_question_is_saved_as_its_plan(launch, desk, stand_in):
    planning = Planning('count("job", type="quote")', intent="look")
    stand_in.choose, stand_in.generate = planning.choose, planning.generate
    user = launch(desk.address)
    user.instruct("how many jobs are a quote?")
    assert user.ending() == "done"
    user.press("Save as automation")
    (saved,) = (entry.automation for entry in Library().entries())
    assert (saved.steps[0].request, saved.variables) == ("how many jobs are a {type}?", {"type": "quote"})


def test_the_real_agent_takes_a_correction_and_carries_on_after_a_turn_by_hand(launch, site, stand_in):
    change_settings(approvals="unless_asked_for")
    planning = Planning('fill(town="Oslo")\nstep("click Red")')
    stand_in.choose, stand_in.generate = planning.choose, planning.generate
    user = launch(site.page(f"{FORM}<label>Street <input id=street></label>"))
    user.instruct('the Town is "Oslo", then click Red', button="Step")
    user.see("Paused")
    user.instruct('Type "Mill Lane" into Street', button="Step")
    user.see("because you said something more")
    user.see("Paused")
    assert user.script("town.value + street.value") == ""

    user.press("Take over")
    user.find("I’m done, carry on")
    user.click_page("button:last-of-type")
    user.wait(lambda: site.reports)
    user.press("I’m done, carry on")

    assert user.ending() == "done"
    assert user.script("`${town.value}, ${street.value}`") == "Oslo, Mill Lane"
    assert site.wait_for_reports(2) == ["blue", "red"]
    user.press("Save as automation")
    assert len(user.window.workspace.library_model.editor.automation.steps) == 3


def test_a_planned_change_is_shown_and_waits_for_a_yes(launch, desk, stand_in):
    planning = Planning('find("flag pole", "job")\nchange(cost="99", owner="tom")')
    stand_in.choose, stand_in.generate = planning.choose, planning.generate
    user = launch(desk.address)
    user.instruct("the flag pole job costs 99 now and tom has it")
    user.see("Cost: “120” → “99”\nOwner: “Mary Fox” → “Tom Reed”")
    user.find("Find “flag pole”: done")
    assert desk.changed() == {}
    user.press("Allow")
    assert (user.ending(), desk.changed()) == ("done", {5: {"cost": "99", "owner": "Tom Reed"}})


def test_a_correction_that_comes_too_late_returns_to_the_box(launch, site, agent):
    def mind(session, briefing, do):
        yield Ending("impossible", session.person.ask("Which shop?") or "N/A: no shop was named.")

    agent(mind)
    user = launch(site.page(FORM))
    user.instruct("order some paint")
    user.find("Your answer")
    QTest.keyClick(user.fill(BOX, "make it blue"), Qt.Key.Key_Return)
    user.find("make it blue: you said")
    user.press("Skip")

    assert user.ending() == "impossible"
    assert user.find(BOX).toPlainText() == "make it blue"


def test_a_vision_server_is_chosen_used_and_put_away(launch, site):
    answer = {"choices": [{"message": {"content": '{"label": 3}'}}]}
    site.route("/v1/models", lambda _: (200, {}, b'{"data": [{"id": "eyes"}]}'))
    site.route("/v1/chat/completions", lambda _: (200, {}, json.dumps(answer).encode()))
    user = launch(site.page(FORM))
    user.press("Settings")
    user.press("Vision")
    user.press("Look with a server…")
    user.fill("The server’s address", site.url("/v1"))
    user.press("Connect")
    user.press("Close")
    user.find("A server sees the page")
    user.instruct("Click the colour of the sky")

    assert user.ending() == "done"
    assert site.wait_for_reports() == ["blue"]
    user.press("A server sees the page")
    user.press("Use The page’s text")
    user.wait(lambda: user.window.workspace.runner.models.models.vision is None)
