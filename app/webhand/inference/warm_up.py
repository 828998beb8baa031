"""Fills the prefix cache for a new model, and measures this computer's speed on the way."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from webhand.core.errors import SetupError
from webhand.core.prompts import load_prompt
from webhand.core.record import Record
from webhand.inference.local import LocalModel
from webhand.storage.folders import models_folder
from webhand.storage.versioned_json import load_document, save_document

EVERYDAY_PROMPTS = ("ground", "refusal", "value", "step", "split", "tick", "intent", "plan.look", "plan.change")
_FEWEST_TIMED_TOKENS = 100
_SMALLEST_TIMED_GB = 0.5  # a smaller model's time goes on other things than its weights
_VERSION = 1


class _Speed(Record):
    throughput: float | None = None


def cache_prompts(model: LocalModel) -> Iterator[int]:
    """Prepare one prompt at a time, and give the count so far."""
    best_rate = 0.0  # the best, because other programs can only slow it down
    for count, name in enumerate(EVERYDAY_PROMPTS, 1):
        exchange = model.prepare(load_prompt(name))
        if exchange.prompt_tokens >= _FEWEST_TIMED_TOKENS and model.size_gb >= _SMALLEST_TIMED_GB:
            best_rate = max(best_rate, exchange.prompt_tokens / exchange.seconds)
            with suppress(SetupError):
                save_document(_speed_file(), _Speed(throughput=best_rate * model.size_gb), _VERSION)
        yield count


def measured_throughput() -> float | None:
    """The tokens a second that the last warm-up read, times its model's size in GB."""
    with suppress(SetupError):
        return load_document(_speed_file(), _Speed, _VERSION).throughput
    return None


def _speed_file() -> Path:
    return models_folder() / "speed.json"
