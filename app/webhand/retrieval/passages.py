"""The parts of a page's text that bear on a question."""

import textwrap

from webhand.core.models import Embedder
from webhand.retrieval.words import terms

PASSAGE_CHARACTERS = 240
MOST_EMBEDDED = 100
MOST_PASSAGES = 3


def best_passages(question: str, text: str, embedder: Embedder) -> list[str]:
    """A few short passages, in the page's order."""
    lines = (" · ".join(line.split("\t")) for line in text.splitlines())
    passages = list(dict.fromkeys(part for line in lines for part in textwrap.wrap(line, PASSAGE_CHARACTERS)))
    asked = set(terms(question))
    shortlist = sorted(passages, key=lambda passage: -len(asked.intersection(terms(passage))))[:MOST_EMBEDDED]
    if not shortlist:
        return []
    likeness = embedder.embed(shortlist) @ embedder.embed([question], "query")[0]
    best = {shortlist[place] for place in likeness.argsort()[-MOST_PASSAGES:]}
    return [passage for passage in passages if passage in best]
