"""What the rest of webhand may ask of a language model, a vision model and an embedder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from webhand.core.steps import Exchange

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Prompt:
    """The fixed part of a kind of question. A local model evaluates it once and keeps it."""

    task: str
    examples: tuple[tuple[str, str], ...] = ()
    """Pairs of a question's text and its answer."""
    labels: tuple[str, str] | None = None
    """With labels, examples are lines such as `Said: …` and `Step: …` and an answer is one line.

    That costs fewer tokens than the chat turns used without them.
    """
    reverse: bool = False
    """Score options by how likely each makes the text, which small models do far better than picking."""


@dataclass(frozen=True, slots=True)
class Scores:
    values: tuple[float, ...]
    """A log-likelihood for each option. Only their differences mean anything."""
    exchange: Exchange

    @property
    def best(self) -> int:
        return self.values.index(max(self.values))


class LanguageModel(Protocol):
    """Calls block, load the model on first use, and raise `StoppedError` when the run is stopped."""

    @property
    def name(self) -> str: ...

    def choose(self, prompt: Prompt, text: str, options: Sequence[str]) -> Scores:
        """Score each option as the answer to the text."""

    def generate(self, prompt: Prompt, text: str, *, grammar: str | None = None, max_tokens: int = 64) -> Exchange:
        """The likeliest answer to the text that the GBNF grammar allows."""


class VisionModel(Protocol):
    def look(self, question: str, picture: bytes, largest: Mapping[str, int]) -> Exchange:
        """Ask about a PNG. The reply is a JSON object with a whole number for each name, from 0 to its largest."""


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str], kind: Literal["query", "passage"] = "passage") -> "NDArray[np.float32]":
        """One row of unit length for each text. Rows are cached by text."""
