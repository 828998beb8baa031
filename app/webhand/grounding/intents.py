"""What an instruction asks for, before it is tied to an element."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

from webhand.core import actions
from webhand.core.actions import Action, Direction
from webhand.core.errors import StepError
from webhand.core.i18n import tr
from webhand.core.targets import Target
from webhand.grounding.candidates import Candidate, Kind
from webhand.text.key_names import parse_keys

Verb: TypeAlias = Literal[
    "click",
    "double-click",
    "right-click",
    "hover",
    "type",
    "search",
    "choose",
    "tick",
    "untick",
    "add",
    "remove",
    "expand",
    "collapse",
    "press",
    "drag",
    "scroll",
    "upload",
    "download",
]

SETTING = ("type", "search", "choose")
_SETTABLE = frozenset({Kind.FIELD, Kind.LIST})
KINDS: dict[Verb | None, frozenset[Kind]] = {
    "type": _SETTABLE,
    "search": frozenset({Kind.FIELD}),
    "choose": _SETTABLE | {Kind.RADIO},
    "tick": frozenset({Kind.TICK, Kind.RADIO}),
    "untick": frozenset({Kind.TICK}),
    "upload": frozenset({Kind.FILE, Kind.BUTTON}),
}


@dataclass(frozen=True, slots=True)
class Intent:
    verb: Verb | None
    """None for words that have not been read."""
    words: str
    """What the person called the element."""
    value: str | None = None
    """What to type, choose or upload, the keys to press, the way to scroll, or where to drag to."""
    loose: bool = False
    """The verb has everyday meanings too, so this reading holds only if the page bears it out exactly."""
    label: str = ""
    """What the model called the element, if this is the model's reading. Its verb is then only a leaning."""

    @property
    def kinds(self) -> frozenset[Kind]:
        return KINDS.get(self.verb, frozenset(Kind))

    def admits(self, candidate: Candidate) -> bool:
        """Whether the action could be meant for it. A value is never given to a link or to a form's own button."""
        if not self.label or self.verb == "upload":
            return candidate.kind in self.kinds
        if candidate.kind is not Kind.BUTTON or self.verb not in SETTING or candidate.shows(self.value or ""):
            return True
        return candidate.name == self.label and not (candidate.element.submits or candidate.element.href)

    @property
    def lacks_value(self) -> bool:
        """Whether a value may still be among its words."""
        return self.value is None and self.verb in (None, "type", "choose")

    def action(self, target: Target) -> Action:
        match self.verb:
            case "double-click":
                return actions.Click(target=target, how="double")
            case "right-click":
                return actions.Click(target=target, how="right")
            case "hover":
                return actions.Hover(target=target)
            case "tick" | "untick":
                return actions.Tick(target=target, on=self.verb == "tick")
            case "add" | "remove":
                return actions.Choose(target=target, value=self.value or "", how=self.verb)
            case "expand" | "collapse":
                return actions.Expand(target=target, on=self.verb == "expand")
            case "download":
                return actions.Download(target=target)
            case "scroll":
                return actions.Scroll(target=target, direction=cast(Direction | None, self.value))
            case "press":
                return actions.Press(target=target, keys=parse_keys(self.value or "") or ())
            case "type" | "search" | "choose" | "drag" | "upload":
                return self._with_value(target)
            case _:
                return actions.Click(target=target)

    def _with_value(self, target: Target) -> Action:
        label = target.description.label
        if self.value is None:
            raise StepError(
                tr('I found {label}, but not what to put there. Say, for example: Set {label} to "…".', label=label)
            )
        if self.verb == "upload":
            return actions.Upload(target=target, value=self.value)
        if self.verb in ("choose", "drag"):
            return actions.Choose(target=target, value=self.value)
        return actions.Type(target=target, value=self.value, submit=self.verb == "search")
