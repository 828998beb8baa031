"""How much each piece of evidence counts. `benchmarks/grounding/fit_weights.py` fits them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from webhand.core.resources import resource_text

WEIGHTS_FILE = "grounding-weights.json"


@dataclass(frozen=True, slots=True)
class Weights:
    """A score is the log-odds that a candidate is meant, against nothing on the page being meant."""

    by_feature: Mapping[str, float]

    def score(self, features: Mapping[str, float]) -> float:
        return sum(self.by_feature.get(name, 0.0) * value for name, value in features.items())


@cache
def fitted_weights() -> dict[str, Weights]:
    """One set for each kind of wording, before and after the language model is heard."""
    return {name: Weights(weights) for name, weights in json.loads(resource_text(WEIGHTS_FILE)).items()}
