"""What healing changed, and the automation with those changes made."""

from dataclasses import dataclass
from typing import TypeVar, cast

from webhand.core.i18n import tr
from webhand.core.record import Record
from webhand.core.targets import Target

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Repair:
    before: Target
    after: Target

    @property
    def words(self) -> str:
        old, new = self.before.description.label, self.after.description.label
        if added := [pair for pair in self.after.replacements if pair not in self.before.replacements]:
            return " ".join(
                tr('In {label}, "{value}" means "{option}".', label=new, value=a, option=b) for a, b in added
            )
        return tr('"{old}" has moved.', old=old) if old == new else tr('"{old}" is now "{new}".', old=old, new=new)


def rewritten(saved: T, repairs: dict[Target, Repair]) -> T:
    """A record with every repaired target in it replaced."""
    if isinstance(saved, Target):
        return cast(T, repairs[saved].after) if saved in repairs else saved
    if isinstance(saved, Record):
        return saved.model_copy(update={name: rewritten(part, repairs) for name, part in saved})
    return cast(T, tuple(rewritten(part, repairs) for part in saved)) if isinstance(saved, tuple) else saved
