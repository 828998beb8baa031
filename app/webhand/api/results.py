"""What an instruction came to, and the record of how."""

from dataclasses import asdict, dataclass, field
from typing import Any

from webhand.core.steps import Step


@dataclass(frozen=True, slots=True)
class ActionResult:
    instruction: str
    code: str
    success: bool
    output: Any = None
    """The Python Engine's answer, or why the instruction failed."""


@dataclass(slots=True)
class Logger:
    """Keeps a plain dict for each step, with its candidates, the model's prompts and replies, and its timings."""

    logs: list[dict[str, Any]] = field(default_factory=list)

    def add(self, engine: str, step: Step) -> None:
        outcome = {name: getattr(step, name) for name in ("instruction", "code", "success", "message", "seconds")}
        self.logs.append({"engine": engine, **outcome, **asdict(step.reasoning)})
