"""What webhand sees of a page at one moment."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from webhand.core.targets import Description

Visibility: TypeAlias = Literal["visible", "offscreen", "covered", "hidden"]
LEAVE_WARNING = "Are you sure you want to leave this page? Changes that you made may not be saved."
"""The text of the dialog for a page's `beforeunload`."""
HEADLESS_VIEWPORT = (1280, 800)
"""The width and height of a page that has no window, in every browser."""


class Box(NamedTuple):
    """A rectangle in the viewport of the element's own frame, in CSS pixels."""

    x: float
    y: float
    width: float
    height: float


NOWHERE = Box(0, 0, 0, 0)


@dataclass(frozen=True, slots=True)
class Element:
    """A control, or a piece of text, on the live page."""

    number: int
    """Its place in the observation, in reading order."""
    key: str
    """The same for as long as this node lives, and never used for another."""
    description: Description
    xpath: str = ""
    """The full positional path within its document, such as `/html[1]/body[1]/a[2]`."""
    visibility: Visibility = "visible"
    box: Box = NOWHERE
    value: str = ""
    """What it holds or shows. Always empty for a password."""
    options: tuple[str, ...] = ()
    href: str = ""
    form: str = ""
    """The key of its form, or of the container that serves as one."""
    checked: bool | None = None
    expanded: bool | None = None
    current: bool = False
    """Selected, or marked as the current page, tab or item."""
    disabled: bool = False
    readonly: bool = False
    focused: bool = False
    submits: bool = False
    """Pressing it submits its form."""


@dataclass(frozen=True, slots=True)
class Tab:
    title: str
    url: str
    current: bool


@dataclass(frozen=True, slots=True)
class Dialog:
    """An alert, confirm or prompt box. The page cannot be read while one is open."""

    text: str


@dataclass(frozen=True, slots=True)
class Observation:
    url: str
    title: str
    elements: tuple[Element, ...]
    tabs: tuple[Tab, ...] = ()
    dialog: Dialog | None = None
    last_error: str = ""
    notices: tuple[str, ...] = ()
    """What was left out because the page is past a limit."""
