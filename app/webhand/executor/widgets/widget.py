"""A control that is ready to be used."""

from dataclasses import dataclass, replace
from typing import Literal

from selenium.webdriver.remote.webelement import WebElement

from webhand.executor.gestures import Gestures, Node

Kind = Literal[
    "text",
    "rich_text",
    "code",
    "boxes",
    "tags",
    "cell",
    "tree",
    "select",
    "tick",
    "radio",
    "slider",
    "native_date",
    "file",
    "other",
]
Sending = Literal["", "maybe", "surely"]
"""Whether something sends a form. A page with no form element gives no sure sign of it."""


@dataclass(frozen=True, slots=True)
class Widget:
    node: Node
    face: Node
    """What to press: the control itself, or the label of a hidden one."""
    kind: Kind
    type: str
    """Of an `<input>`."""
    focused: bool
    is_empty: bool
    """It is an `<input>` or a `<textarea>` that holds nothing."""
    sends: Sending
    suggests: bool
    """It says that it offers suggestions."""
    instructions: str
    """Its placeholder, labels and help text."""

    is_veiled: bool = False
    """Its list is open, and has laid something over it."""

    @classmethod
    def of(cls, gestures: Gestures, handle: WebElement, label: str) -> "Widget":
        """A part of another widget that is a control in its own right."""
        node = replace(gestures.part(handle), handle=handle, label=label)
        return cls(node, node, **gestures.ask("widgets", "describe", handle))

    @property
    def label(self) -> str:
        return self.node.label
