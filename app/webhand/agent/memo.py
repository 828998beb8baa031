"""What a run found out and decided. A saved plan keeps it, so that a replay asks no model until something differs."""

from typing import Literal, TypeAlias

from pydantic import BaseModel

from webhand.core.outcomes import Confirmation

Intent: TypeAlias = Literal["change", "look", "delete"]
MOST_QUESTIONS = 200
MOST_LABELS = 40


class Memo(BaseModel):
    intent: Intent = "change"
    places: dict[str, str] = {}
    """As in the site's map."""
    meant: dict[str, list[str]] = {}
    """For each question to the model, the labels that it chose, latest first."""
    not_meant: dict[str, list[str]] = {}
    """The labels that it was offered, when it chose none."""
    confirmations: dict[str, Confirmation] = {}
    """What success looked like, by call and button."""

    def note(self, question: str, offered: list[str], chosen: str | None) -> None:
        kept, labels = (self.not_meant, offered) if chosen is None else (self.meant, [chosen])
        if question in kept or len(kept) < MOST_QUESTIONS:
            kept[question] = [*dict.fromkeys([*labels, *kept.get(question, ())])][:MOST_LABELS]
