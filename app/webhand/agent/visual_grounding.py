"""From one instruction to an action, by showing the page to a model that can see."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from webhand.browser.page import Page
from webhand.core import actions
from webhand.core.actions import Action
from webhand.core.i18n import tr
from webhand.core.models import VisionModel
from webhand.core.observations import Element, Observation
from webhand.core.resources import resource_text
from webhand.core.steps import Considered, Reasoning
from webhand.core.targets import Point
from webhand.grounding.candidates import Candidate, Kind, candidates_of
from webhand.grounding.intents import Intent
from webhand.grounding.retriever import Match
from webhand.instructions.understanding.interpreter import Interpreter, intent_of
from webhand.instructions.understanding.page_commands import page_command
from webhand.instructions.understanding.reader import Clause
from webhand.text.instructions import plain

MOST_LABELS = 120
LONGEST_NAME = 40
SCALE = 1000
"""A place is given in thousandths of the picture, since a model sees it at a size of its own."""


@dataclass(frozen=True, slots=True)
class Scene:
    picture: bytes
    labelled: Sequence[Candidate]
    """Label 1 is the first."""
    canvases: frozenset[str]
    """The keys of those that are canvases."""
    width: int
    height: int

    @property
    def legend(self) -> str:
        return "\n".join(f"{number}: {self.words_for(one)}" for number, one in enumerate(self.labelled, 1))

    def is_canvas(self, candidate: Candidate) -> bool:
        return candidate.element.key in self.canvases

    def words_for(self, candidate: Candidate) -> str:
        role = "drawing" if self.is_canvas(candidate) else candidate.element.description.role
        name = " ".join(candidate.name.split())[:LONGEST_NAME]
        return f'{role} "{name}"' if name else role

    def point_on(self, canvas: Element, x: int, y: int) -> Point | None:
        """The place in the viewport, if it is on the canvas."""
        point, box = Point(x=x * self.width // SCALE, y=y * self.height // SCALE), canvas.box
        return point if box.x <= point.x < box.x + box.width and box.y <= point.y < box.y + box.height else None


def photograph(page: Page, observation: Observation, kinds: frozenset[Kind]) -> Scene:
    """Label the controls of those kinds that are in view, and the canvases."""
    page.driver.switch_to.default_content()
    width, height, keys = page.call("canvases", "survey")
    canvases = [Candidate(element, Kind.BUTTON) for element in filter(None, map(page.element, keys))]
    controls = [one for one in candidates_of(observation.elements) if one.kind in kinds and one.element.key not in keys]
    labelled = [one for one in (*canvases, *controls) if _is_usable(one.element)][:MOST_LABELS]
    page.outline([one.element for one in labelled])
    try:
        return Scene(page.screenshot(), labelled, frozenset(keys), width, height)
    finally:
        page.outline(())


def _is_usable(element: Element) -> bool:
    return element.visibility == "visible" and not element.disabled


class VisualGrounder:
    def __init__(self, page: Page, vision: VisionModel, interpreter: Interpreter) -> None:
        """The interpreter fits the verb and value of free wording to the control that was seen."""
        self._page = page
        self._vision = vision
        self._interpreter = interpreter

    def action(self, clause: Clause, observation: Observation, reasoning: Reasoning) -> Action | None:
        """None, with nothing touched, if the instruction needs no element or the model sees none that fits."""
        needs_no_element = clause.meaning and not isinstance(clause.meaning, Intent)
        if observation.dialog or needs_no_element or page_command(plain(clause.words), observation.tabs):
            return None
        intent, began = intent_of(clause), time.monotonic()
        scene = photograph(self._page, observation, frozenset(Kind) if intent.label else intent.kinds)
        # A command's value is left out: it does not say where, and it may be private.
        step = intent.words if intent.label else f"{intent.verb or ''} {intent.words}".strip()
        found = self._find(step, scene, reasoning)
        action = self._aimed(clause, found, scene, reasoning) if found else None
        reasoning.timings["looking"] = time.monotonic() - began
        if action:
            reasoning.summary = tr("The model picked it out on a picture of the page.")
        return action

    def _aimed(self, clause: Clause, found: Candidate | Point, scene: Scene, reasoning: Reasoning) -> Action | None:
        intent = intent_of(clause)
        is_slider = isinstance(found, Candidate) and found.element.description.role == "slider"
        if intent.verb == "drag" and not is_slider:
            goal = self._find(f"drop it on {intent.value}", scene, reasoning)
            return actions.Drag(target=self._spot(found), to=self._spot(goal)) if goal else None
        if isinstance(found, Point):
            return _at_point(intent, found)
        if intent.lacks_value or intent.label:
            intent = self._interpreter.complete(clause, intent, Match(found, {}), reasoning)
        reasoning.candidates = [Considered(scene.words_for(found), 1.0, chosen=True)]
        return intent.action(self._page.target(found.element))

    def _find(self, step: str, scene: Scene, reasoning: Reasoning) -> Candidate | Point | None:
        candidate = self._label(step, scene, reasoning)
        if candidate is None or not scene.is_canvas(candidate):
            return candidate
        question = resource_text("prompts/look-point.txt").format(step=step, scale=SCALE)
        return scene.point_on(candidate.element, *self._ask(question, scene, {"x": SCALE, "y": SCALE}, reasoning))

    def _label(self, step: str, scene: Scene, reasoning: Reasoning) -> Candidate | None:
        if not scene.labelled or not scene.picture:
            return None
        if len(scene.labelled) == 1 and scene.is_canvas(scene.labelled[0]):
            return scene.labelled[0]
        question = resource_text("prompts/look-label.txt").format(legend=scene.legend, step=step)
        [label] = self._ask(question, scene, {"label": len(scene.labelled)}, reasoning)
        return scene.labelled[label - 1] if label else None

    def _ask(self, question: str, scene: Scene, largest: Mapping[str, int], reasoning: Reasoning) -> list[int]:
        exchange = self._vision.look(self._page.secrets.mask(question.strip()), scene.picture, largest)
        reasoning.exchanges.append(exchange)
        return list(map(json.loads(exchange.reply).get, largest))

    def _spot(self, found: Candidate | Point) -> actions.Spot:
        return found if isinstance(found, Point) else self._page.target(found.element)


def _at_point(intent: Intent, point: Point) -> Action | None:
    match intent.verb:
        case "double-click":
            return actions.Click(target=point, how="double")
        case "right-click":
            return actions.Click(target=point, how="right")
        case "hover":
            return actions.Hover(target=point)
        case "click" | "tick" | "untick" | None:
            return actions.Click(target=point)
        case _:
            return None
