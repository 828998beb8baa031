"""The figures of a set of trials. These keys are the command's JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from statistics import mean, median
from typing import Any

from webhand.evaluation.grounding.trials import Overlap, Trial


@dataclass(frozen=True, slots=True)
class Contestant:
    """One way of choosing, with one model and one embedder."""

    mode: str
    model: str
    embedder: str
    trials: Sequence[Trial]

    @property
    def title(self) -> str:
        return f"{self.model} with {self.embedder}" + (", code mode" if self.mode == "code" else "")

    def figures(self) -> dict[str, Any]:
        trials = self.trials
        judged = [trial for trial in trials if trial.reasoning.exchanges]
        return {
            "mode": self.mode,
            "model": self.model,
            "embedder": self.embedder,
            "cases": len(trials),
            "top1": mean(trial.right for trial in trials),
            "top1_without_ties": mean(trial.right and not trial.tied for trial in trials),
            **{f"recall_at_{k}": mean((trial.rank or k + 1) <= k for trial in trials) for k in (1, 5, 10)},
            "declined": mean(trial.xpath is None for trial in trials),
            "tied": mean(trial.tied for trial in trials),
            "retriever_nodes": _mean_overlap([trial.retrieved_nodes for trial in trials]),
            "choice_nodes": _mean_overlap([trial.chosen_nodes for trial in trials]),
            **_cost(trials),
            "new_pages": _cost([trial for trial in trials if trial.new_page]),
            "with_model": {"cases": len(judged), "top1": mean(one.right for one in judged), **_cost(judged)}
            if judged
            else None,
            "results": [
                {
                    "id": trial.case.id,
                    "xpath": trial.xpath,
                    "right": trial.right,
                    "seconds": round(trial.seconds, 3),
                    "prompt_tokens": trial.reasoning.prompt_tokens,
                }
                for trial in trials
            ],
        }


def _mean_overlap(overlaps: Sequence[Overlap]) -> dict[str, float]:
    return {"recall": mean(one.recall for one in overlaps), "precision": mean(one.precision for one in overlaps)}


def _cost(trials: Sequence[Trial]) -> dict[str, float]:
    seconds = sorted(trial.seconds for trial in trials)
    tokens = sorted(trial.reasoning.prompt_tokens for trial in trials)
    p90 = ceil(0.9 * len(trials)) - 1
    return {
        "median_seconds": median(seconds),
        "p90_seconds": seconds[p90],
        "median_prompt_tokens": median(tokens),
        "p90_prompt_tokens": tokens[p90],
    }
