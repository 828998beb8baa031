"""The worked examples that are nearest to a request, which the model is shown just before it."""

import re
from collections.abc import Sequence

from webhand.core.models import Embedder
from webhand.core.prompts import load_prompt
from webhand.grounding.embeddings import closeness
from webhand.storage.site_maps import Example

MOST_RECALLED = 3
ALIKE = 0.6
"""The closeness above which a plan that was confirmed on this site is among them."""
_PARTICULAR = re.compile(r"(?<=\w )(?:[A-Z]\w+ ?)+|\S*\d\S*")


def nearest_examples(request: str, variant: str, own: Sequence[Example], embedder: Embedder) -> list[tuple[str, str]]:
    """Nearest last. With no `variant`, only the site's `own` count."""
    bank = load_prompt(f"plan-examples.{variant}").examples if variant else ()
    scores = closeness(_outline(request), [_outline(text) for text, _ in bank], embedder)
    found = [bank[index] for index in sorted(range(len(bank)), key=scores.__getitem__)]
    scores = closeness(request, [example.request for example in own], embedder)
    if max(scores, default=0) >= ALIKE:
        best = own[scores.index(max(scores))]
        found.append((best.request, best.plan))
    return found[-MOST_RECALLED:]


def _outline(request: str) -> str:
    """Without its names and numbers, so that the way of asking counts for more than the topic."""
    return _PARTICULAR.sub("X ", request)
