"""The ways of choosing an element that are compared."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from webhand.browser.page import Page
from webhand.core.actions import target_of
from webhand.core.errors import StepError
from webhand.core.models import Embedder, LanguageModel
from webhand.core.steps import Reasoning
from webhand.engine.code_mode.writer import CodeWriter
from webhand.engine.grounding import Grounder
from webhand.engine.understanding.interpreter import Interpreter
from webhand.retrieval.candidates import Recent
from webhand.retrieval.retriever import Match, Retriever


class Choice(NamedTuple):
    best: Sequence[str]
    """Paths of the elements that fit best: none if it declines, several if it would ask the person."""
    retrieved: Sequence[str]


Chooser: TypeAlias = Callable[[str, Page, Reasoning], Choice]


def product_chooser(model: LanguageModel, embedder: Embedder) -> Chooser:
    interpreter = Interpreter(Grounder(Retriever(embedder), model), model)

    def choose(instruction: str, page: Page, reasoning: Reasoning) -> Choice:
        arguments = (instruction, page.observe(), Recent(), reasoning)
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
