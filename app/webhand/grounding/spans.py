"""Having the model point at words, so that it cannot invent any."""

import re

from webhand.core.models import LanguageModel, Prompt, generate_typed
from webhand.core.schemas import Span, gbnf_literal
from webhand.core.steps import Reasoning

NOT_SAID = "(not said)"
_WHOLE = r'\{[^{}"]+\}|[A-Z]+\d+ [A-Z]{2,4}\b|\d+(?:[.,]\d+)+\b'
"""What is never cut in two: a variable, a code with a space in it, and a decimal figure."""
_PIECE = re.compile(rf'({_WHOLE}|\w+|[^\w\s"“”„«»])( ?)')
_NEVER_FIRST = ",;:!?)"


def copy_span(model: LanguageModel, prompt: Prompt, text: str, wanted: str, reasoning: Reasoning) -> str | None:
    """The unbroken run of the text's words that is wanted, or None if the model finds none."""
    longest = len(text.encode()) + len(NOT_SAID)
    answer = generate_typed(model, prompt, f"{text}\n{wanted}", Span(text, NOT_SAID), longest)
    reasoning.exchanges.append(answer.exchange)
    return None if answer.value == NOT_SAID else answer.value


def span_rules(text: str) -> list[str]:
    """GBNF for `span`: any run of words and marks that crosses no quotation mark. Words may start in either case."""
    pieces = list(_PIECE.finditer(" ".join(text.split())))
    rules, starts = [], ['"yes"']
    for index, piece in enumerate(pieces):
        word, goes_on = piece[1], index + 1 < len(pieces) and pieces[index + 1].start() == piece.end()
        spellings = " | ".join(map(gbnf_literal, dict.fromkeys([word, word[0].swapcase()[0] + word[1:]])))
        rest = f" ({gbnf_literal(piece[2])} from-{index + 1})?" if goes_on else ""
        rules.append(f"from-{index} ::= ({spellings}){rest}")
        starts += [f"from-{index}"] * (word not in _NEVER_FIRST)
    return [f"span ::= {' | '.join(starts)}", *rules]
