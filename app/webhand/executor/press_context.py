"""What is known before a press: its control, and the values that were entered for it to send."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePath

from webhand.core import actions
from webhand.core.i18n import tr
from webhand.core.masking import MASK
from webhand.core.observations import Element
from webhand.core.outcomes import Confirmation
from webhand.core.targets import Description
from webhand.core.values import Values, holds_secret
from webhand.executor.evidence import Control
from webhand.executor.widgets.widget import Sending

_serials = count(1)


@dataclass(frozen=True, slots=True)
class Entry:
    """A value that was put into a field."""

    control: Description
    old: str | None
    new: str
    page: float | None
    is_typed: bool = False
    is_sent: bool = False
    """The field has sent it by itself."""
    item: str = ""
    """Which of the field's several choices it is about."""
    serial: int = field(default_factory=_serials.__next__)


def entry_for(action: actions.Action, element: Element, values: Values, page: float | None) -> Entry | None:
    """What the action is about to put into the element, if anything."""
    control = element.description
    if isinstance(action, actions.Tick) and control.role == "radio":
        return Entry(control, None, control.label, page)
    if isinstance(action, actions.Tick):
        return Entry(control, None if element.checked is None else _ticked(element.checked), _ticked(action.on), page)
    if not isinstance(action, actions.Type | actions.Choose | actions.Upload):
        return None
    if holds_secret(action.value) or control.input_type == "password":
        return Entry(control, None, MASK, page)
    text = values.resolve(action.value)
    if isinstance(action, actions.Upload):
        return Entry(control, None, PurePath(text).name, page)
    if isinstance(action, actions.Choose) and action.how != "set":
        return Entry(control, None, text if action.how == "add" else tr("without {item}", item=text), page, item=text)
    old = None if element.checked is not None else element.value
    return Entry(control, old, text, page, is_typed=control.role == "textbox")


def _ticked(on: bool) -> str:
    return tr("ticked") if on else tr("not ticked")


@dataclass(frozen=True, slots=True)
class PressContext:
    """A press, and all that was known before it."""

    control: Control | None = None
    label: str = ""
    record: str = ""
    entries: Sequence[Entry] = ()
    earlier: Sequence[str] = ()
    """The values from the earlier pages of a form that has several."""
    sending: Sending = ""
    is_button: bool = False
    is_risky: bool = False
    only_reads: bool = False
    expected: Confirmation | None = None
    is_entry: bool = False
    """It only fills in a field, which may send its value by itself."""
    serial: int = field(default_factory=_serials.__next__)

    @property
    def values(self) -> list[str]:
        """The texts to look for on the page that follows."""
        return [text for entry in self.entries for text in (entry.new, entry.old) if text and is_distinctive(text)]

    @property
    def may_write(self) -> bool:
        """By what was known before it."""
        control = self.control
        if control is None or control.signs_in or self.is_entry or self.only_reads:
            return False
        return bool(self.sending) or self.is_risky or control.posts


def is_distinctive(text: str) -> bool:
    """Whether finding it on a page means anything."""
    return len(text) >= 4 or (len(text) == 3 and text.isalpha())
