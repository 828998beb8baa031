import json

import pytest

from support.following import Untouchable
from webhand.agent.visual_grounding import VisualGrounder
from webhand.core.interaction import Unattended
from webhand.core.steps import Exchange, Reasoning, Step
from webhand.core.values import Values
from webhand.executor import Executor
from webhand.executor.stepper import Stepper
from webhand.instructions.follower import Follower
from webhand.instructions.understanding.reader import Clause

BUTTON = "<button onclick='report(this.id); this.remove()' id={0}>{0}</button>"
FAR = "<p style='height: 300vh'></p><a href=#>Far</a>"
BUTTONS = f"{BUTTON.format('Oak')}<button disabled>Elm</button>{BUTTON.format('Ash')}{FAR}"
CANVAS = """<canvas style="position: fixed; left: 50vw; top: 0; width: 50vw; height: 50vh" onclick="
report([Math.round(100 * event.offsetX / clientWidth), Math.round(100 * event.offsetY / clientHeight)]); remove()">"""


class Eyes:
    """A vision model that gives these numbers in turn."""

    def __init__(self, *answers):
        self.answers, self.asked, self.pictures = list(answers), [], []

    def look(self, question, picture, largest):
        self.asked.append(question)
        self.pictures.append(picture)
        return Exchange(question, json.dumps(dict(zip(largest, self.answers.pop(0), strict=True))), 0, 0.0)


@pytest.fixture
def do(page, show):
    def look_and_follow(html, instruction, eyes):
        show(html)
        person, unused = Unattended(approves=True), Untouchable()
        stepper = Stepper(page, Executor(page, person), None)
        follower = Follower(stepper, unused, unused, person, visual_grounder=VisualGrounder(page, eyes, unused))
        [step] = [event for event in follower.follow([instruction], Values()) if isinstance(event, Step)]
        assert step.success, step.message
        assert not eyes.answers

    return look_and_follow


def test_the_label_that_the_model_gives_is_used_and_only_usable_things_have_one(do, site):
    do(BUTTONS, "Click the one on the right", eyes := Eyes([2]))

    assert site.wait_for_reports() == ["Ash"]
    assert '1: button "Oak"\n2: button "Ash"\n\n' in eyes.asked[0]


def test_the_picture_has_the_labels_and_the_page_does_not_keep_them(page, show):
    show(BUTTONS)
    assert (
        VisualGrounder(page, eyes := Eyes([0]), None).action(Clause("Click Yew"), page.observe(), Reasoning()) is None
    )
    assert eyes.pictures[0] != page.screenshot()
    assert "webhand-overlay" not in page.driver.page_source


def test_the_text_decides_when_the_model_sees_nothing_or_no_picture_is_needed(do, site):
    do(BUTTONS, "Click Oak", Eyes([0]))
    assert site.wait_for_reports() == ["Oak"]
    do(BUTTONS, "Scroll down", Eyes())


def test_a_value_is_typed_but_not_shown_to_the_model(do, page):
    do("<input><input id=second>" + BUTTONS, 'Type "s3cret" into the last box', eyes := Eyes([2]))

    assert page.driver.execute_script("return second.value") == "s3cret"
    assert "s3cret" not in eyes.asked[0]


def test_a_canvas_is_clicked_at_the_place_given(do, site):
    do(BUTTONS + CANVAS, "Click the red dot", Eyes([1], [750, 100]))
    assert site.wait_for_reports() == [[50, 20]]


def test_a_place_off_the_canvas_is_not_clicked(page, show):
    show(CANVAS)
    assert (
        VisualGrounder(page, Eyes([100, 100]), None).action(Clause("Click the red dot"), page.observe(), Reasoning())
        is None
    )


def test_both_ends_of_a_drag_are_looked_for(page, show):
    show(CANVAS)
    drag = VisualGrounder(page, Eyes([600, 100], [900, 400]), None).action(
        Clause("Drag the dot to the box"), page.observe(), Reasoning()
    )
    assert drag.target.x < drag.to.x
    assert drag.target.y < drag.to.y
