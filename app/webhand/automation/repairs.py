"""What healing changed, and the automation with those changes made."""

from dataclasses import dataclass
from typing import TypeVar, cast

from webhand.automation.healing.labels import same_words
from webhand.core.actions import Choose
from webhand.core.record import Record
from webhand.core.targets import Target

T = TypeVar("T")
R = TypeVar("R", bound=Record)


@dataclass(frozen=True, slots=True)
class Repair:
    before: Target
    after: Target

    @property
    def words(self) -> str:
        old, new = self.before.description.label, self.after.description.label
        return f'"{old}" has moved.' if old == new else f'"{old}" is now "{new}".'


def rewritten(saved: T, repairs: dict[Target, Repair]) -> T:
    """A record with every repaired target in it replaced."""
    if isinstance(saved, Target):
        return cast(T, repairs[saved].after) if saved in repairs else saved
    if isinstance(saved, Record):
        return _follow_option(saved, saved.model_copy(update={name: rewritten(part, repairs) for name, part in saved}))
    return cast(T, tuple(rewritten(part, repairs) for part in saved)) if isinstance(saved, tuple) else saved


def _follow_option(before: R, after: R) -> R:
    """Choosing a radio button by its label means choosing it by its new label once that is reworded."""
    if isinstance(before, Choose) and isinstance(after, Choose):
        old = before.target.description
        if old.role == "radio" and isinstance(before.value, str) and same_words(before.value, old.name):
            return (
                after.model_copy(update={"value": after.target.description.name})
                if after.target != before.target
                else after
            )
    return after
