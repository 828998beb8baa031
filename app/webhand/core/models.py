"""What the rest of webhand may ask of a language model, a vision model and an embedder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Literal, Protocol, TypeVar, runtime_checkable

from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.schemas import Schema
from webhand.core.steps import Exchange

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

T = TypeVar("T")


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
    recalled: tuple[tuple[str, str], ...] = ()
    """Further examples, chosen for one question. They are evaluated each time."""


@dataclass(frozen=True, slots=True)
class Scores:
    values: tuple[float, ...]
    """A log-likelihood for each option. Only their differences mean anything."""
    exchange: Exchange

    @property
    def best(self) -> int:
        return self.values.index(max(self.values))


@dataclass(frozen=True, slots=True)
class Typed(Generic[T]):
    value: T
    exchange: Exchange


class LanguageModel(Protocol):
    """Calls block, load the model on first use, and raise `StoppedError` when the run is stopped."""

    @property
    def name(self) -> str: ...

    def choose(self, prompt: Prompt, text: str, options: Sequence[str]) -> Scores:
        """Score each option as the answer to the text."""

    def generate(self, prompt: Prompt, text: str, *, grammar: str | None = None, max_tokens: int = 64) -> Exchange:
        """The likeliest answer to the text that the GBNF grammar allows."""


@runtime_checkable
class TypedOutput(Protocol):
    """An optional part of a language model, for one that takes schemas and not grammars."""

    def generate_typed(self, prompt: Prompt, text: str, schema: Schema[T], max_tokens: int) -> Typed[T]:
        """As the function `generate_typed`."""


def generate_typed(model: LanguageModel, prompt: Prompt, text: str, schema: Schema[T], max_tokens: int) -> Typed[T]:
    """The model's answer as a validated value. The prompt's examples are answered in the schema's form."""
    if isinstance(model, TypedOutput):
        return model.generate_typed(prompt, text, schema, max_tokens)
    exchange = model.generate(prompt, text, grammar=schema.grammar(), max_tokens=max_tokens)
    try:
        return Typed(schema.parse(exchange.reply), exchange)
    except ValueError as error:
        raise StepError(
            tr("The model gave no answer of the form needed. Reword the instruction, or choose another model.")
        ) from error


class VisionModel(Protocol):
    def look(self, question: str, picture: bytes, largest: Mapping[str, int]) -> Exchange:
        """Ask about a PNG. The reply is a JSON object with a whole number for each name, from 0 to its largest."""


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str], kind: Literal["query", "passage"] = "passage") -> "NDArray[np.float32]":
        """One row of unit length for each text. Rows are cached by text."""
