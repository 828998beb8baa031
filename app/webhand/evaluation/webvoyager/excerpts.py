"""As much of a page's text as a model can be shown."""

from collections.abc import Sequence

from webhand.browser.page import Page
from webhand.engine.python_engine.passages import passages_of
from webhand.retrieval.words import terms

MOST_PASSAGES = 8


def page_text(page: Page) -> tuple[str, ...]:
    return tuple(dict.fromkeys(passage.text for passage in passages_of(page)))


def excerpt(passages: Sequence[str], about: str) -> str:
    """The passages that share most with the words, in the page's order."""
    wanted = set(terms(about))
    best = sorted(passages, key=lambda passage: -len(wanted.intersection(terms(passage))))[:MOST_PASSAGES]
    return " … ".join(passage for passage in passages if passage in best)
