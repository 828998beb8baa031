"""Scores several continuations of a prefix in one batch. What they start with in common is evaluated once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from webhand.inference.llama.context import Context, Input


@dataclass(frozen=True, slots=True)
class Row:
    tokens: list[int]
    scored_from: int


class Tree:
    """The rows past their prefix, merged for as long as they agree."""

    def __init__(self, rows: Sequence[Row], prefix_length: int, sequences: Sequence[int]) -> None:
        self.inputs: list[Input] = []
        self._row_count = len(rows)
        self._scored: dict[int, list[tuple[int, int]]] = defaultdict(list)
        nodes: dict[tuple[int, int], int] = {}
        for number, row in enumerate(rows):
            node = -1
            for position in range(prefix_length, len(row.tokens) - 1):  # the last token predicts nothing that counts
                node = nodes.setdefault((node, row.tokens[position]), len(self.inputs))
                if node == len(self.inputs):
                    self.inputs.append(Input(row.tokens[position], position))
                self.inputs[node].sequences.append(sequences[number])
                if position + 1 >= row.scored_from:
                    self.inputs[node].wants_logits = True
                    self._scored[node].append((number, row.tokens[position + 1]))

    def score(self, context: Context) -> list[float]:
        """The summed log-probability of each row's scored tokens."""
        totals = [0.0] * self._row_count
        for node, logits in context.evaluate(self.inputs):
            normaliser = _log_sum_exp(logits)
            for number, token in self._scored[node]:
                totals[number] += float(logits[token]) - normaliser
        return totals


def _log_sum_exp(logits: NDArray[np.float32]) -> float:
    largest = logits.max()
    return float(largest + np.log(np.exp(logits - largest).sum()))
