"""A screenshot in which everything that can be used has a number."""

from collections.abc import Sequence
from dataclasses import dataclass

from webhand.browser.page import Page
from webhand.core.observations import Element, Observation
from webhand.core.targets import Point
from webhand.retrieval.candidates import Candidate, Kind, candidates_of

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
