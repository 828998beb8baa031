"""Which model plays which part. One model may play them all."""

from dataclasses import dataclass

from webhand.core.models import LanguageModel


@dataclass(frozen=True, slots=True)
class Roles:
    planner: LanguageModel
    """Decides which value goes in which field, and what to press."""
    grounder: LanguageModel
    """Finds the element for an instruction that is handed to the Action Engine."""
    reflector: LanguageModel
    """Judges whether a press was the deed that was asked for."""
    summary: LanguageModel
    """Reads answers from passages and tables."""

    @classmethod
    def played_by(cls, model: LanguageModel) -> "Roles":
        return cls(model, model, model, model)
