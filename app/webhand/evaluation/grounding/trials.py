"""One case, tried on the live page."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from webhand.browser.page import Page
from webhand.core.actions import target_of
from webhand.core.errors import StepError
from webhand.core.models import Embedder, LanguageModel
from webhand.core.steps import Reasoning
from webhand.evaluation.grounding.cases import Case
from webhand.evaluation.grounding.saved_pages import saved_pages
from webhand.grounding.candidates import Recent
from webhand.grounding.grounder import Grounder
from webhand.grounding.retriever import Match, Retriever
from webhand.instructions.code_mode.writer import CodeWriter
from webhand.instructions.understanding.interpreter import Interpreter

RETRIEVED = 10


class Choice(NamedTuple):
    best: Sequence[str]
    """Paths of the elements that fit best: none if it declines, several if it would ask the person."""
    retrieved: Sequence[str]


Chooser: TypeAlias = Callable[[str, Page, Reasoning], Choice]


def product_chooser(model: LanguageModel, embedder: Embedder) -> Chooser:
    interpreter = Interpreter(Grounder(Retriever(embedder), model), model)

    def choose(instruction: str, page: Page, reasoning: Reasoning) -> Choice:
        seen = page.observe()
        try:
            clause = interpreter.clause(instruction, seen, Recent(), reasoning)
        except StepError:
            return Choice([], [])
        arguments = (clause, seen, Recent(), reasoning)
        grounding = (interpreter.literally(*arguments) or interpreter.by_meaning(*arguments)).grounding
        return Choice(_xpaths(grounding.best), _xpaths(grounding.retrieved))

    return choose


def code_chooser(model: LanguageModel, embedder: Embedder) -> Chooser:
    writer = CodeWriter(model, Retriever(embedder))

    def choose(instruction: str, page: Page, reasoning: Reasoning) -> Choice:
        matches = writer.retrieve(instruction, page)
        try:
            targets = [
                target
                for action in writer.write(instruction, matches, page, reasoning)
                if (target := target_of(action))
            ]
        except StepError:
            targets = []
        found = [element.xpath for target in targets[:1] if (element := page.locate(target))]
        return Choice(found, _xpaths(matches))

    return choose


def _xpaths(matches: Iterable[Match]) -> list[str]:
    return [xpath for match in matches if (xpath := match.candidate.element.xpath)]


class Overlap(NamedTuple):
    """Of the nodes inside the element meant, the share found; and of the nodes found, the share inside it."""

    recall: float
    precision: float


@dataclass(frozen=True, slots=True)
class Trial:
    case: Case
    xpath: str | None
    right: bool
    tied: bool
    rank: int | None
    """The right element's place in retrieval's ranking, from 1."""
    chosen_nodes: Overlap
    retrieved_nodes: Overlap
    seconds: float
    new_page: bool
    reasoning: Reasoning
    meant_html: str
    chosen_html: str


def run_trials(cases: Iterable[Case], page: Page, choose: Chooser, *, without_target: bool) -> Iterator[Trial]:
    """With `without_target`, every right element is first taken out of the page, so declining is right."""
    seen = set()
    with saved_pages(page) as pages:
        for case in cases:
            pages.show(case.html())
            meant = [node for node in page.call("nodes", "measure", list(case.xpaths)) if node]
            if without_target:
                page.call("nodes", "remove", list(case.xpaths))
            started, reasoning = time.perf_counter(), Reasoning()
            choice = choose(case.instruction, page, reasoning)
            seconds = time.perf_counter() - started
            chosen, retrieved = (
                [node for node in page.call("nodes", "measure", list(xpaths)) if node]
                for xpaths in (choice.best[:1], choice.retrieved[:RETRIEVED])
            )
            present = [] if without_target else meant
            yield Trial(
                case,
                xpath=next(iter(choice.best), None),
                right=not choice.best if without_target else _rank(chosen, present) == 1,
                tied=len(choice.best) > 1,
                rank=_rank(retrieved, present),
                chosen_nodes=_overlap(chosen, present),
                retrieved_nodes=_overlap(retrieved, present),
                seconds=seconds,
                new_page=case.page not in seen,
                reasoning=reasoning,
                meant_html=meant[0]["html"] if meant else "",
                chosen_html=chosen[0]["html"] if chosen else "",
            )
            seen.add(case.page)


def _rank(found: list[dict[str, Any]], meant: list[dict[str, Any]]) -> int | None:
    right = {node["first"] for node in meant}
    return next((place for place, node in enumerate(found, 1) if node["first"] in right), None)


def _overlap(found: list[dict[str, Any]], meant: list[dict[str, Any]]) -> Overlap:
    ids = {number for node in found for number in _ids(node)}
    shared = [(len(ids & _ids(node)), node["size"]) for node in meant]
    return max((Overlap(count / size, count / len(ids)) for count, size in shared if ids), default=Overlap(0.0, 0.0))


def _ids(node: dict[str, Any]) -> set[int]:
    return set(range(node["first"], node["first"] + node["size"]))
