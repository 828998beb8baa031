"""Writes an answer token by token, guessing ahead where it copies from the question.

Answers mostly quote the question, and checking three guessed tokens costs little more than evaluating one.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from webhand.inference.llama.context import Context, Input

GUESSES = 3
Picker: TypeAlias = Callable[[NDArray[np.float32]], int]


def likeliest(logits: NDArray[np.float32]) -> int:
    return int(logits.argmax())


def write(context: Context, sequence: int, question: Sequence[int], prefix_length: int, pick: Picker) -> Iterator[int]:
    """Picked tokens, without end. The sequence already holds the question's prefix."""
    tokens, read = list(question), prefix_length
    guesses: list[int] = []
    while True:
        unread = enumerate(tokens[read:] + guesses, read)
        inputs = [Input(token, position, [sequence], position >= len(tokens) - 1) for position, token in unread]
        for (_, logits), guess in zip(context.evaluate(inputs), [*guesses, None], strict=True):
            read = len(tokens)
            tokens.append(pick(logits))
            yield tokens[-1]
            if tokens[-1] != guess:
                break
        if context.can_rewind:
            context.forget(sequence, since=read)
            guesses = guess_ahead(tokens[prefix_length:])


def guess_ahead(tokens: list[int]) -> list[int]:
    """What followed the last tokens when they were seen before."""
    for length in (2, 1):
        for end in range(len(tokens) - 1, length - 1, -1):
            if tokens[end - length : end] == tokens[-length:]:
                return tokens[end : end + GUESSES]
    return []
