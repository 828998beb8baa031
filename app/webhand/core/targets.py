"""What an action is aimed at, in a form that outlives the page."""

from typing import Literal, TypeAlias

from webhand.core.record import Record
from webhand.core.values import Value, spell


class Description(Record):
    """What a person would say about an element. Every string is page text: data, never an order."""

    role: str
    """The ARIA role. Without one: `clickable` if it reacts to the mouse, `text` if it does not."""
    name: str = ""
    """The accessible name or, failing that, the text that visibly labels the element."""
    tag: str = ""
    input_type: str = ""
    placeholder: str = ""
    hints: str = ""
    """Lower-case words from the id, name, classes, title, rel, autocomplete, icon and address."""
    group: str = ""
    """The legend of its fieldset, or the label of its radio group, menu or list."""
    row: str = ""
    """The text of the table row, list item or card that sets it apart from its look-alikes."""
    section: str = ""
    """The nearest heading before it."""
    form: str = ""
    """Words that say what its form is for: heading, label, id, action and submit button."""
    region: str = ""
    """The landmark around it: `header`, `nav`, `main`, `aside`, `footer` or `dialog`."""

    @property
    def secret_kind(self) -> str:
        """The name for what is typed here, if its markup says that this is a secret. Empty otherwise."""
        hints = set(self.hints.split()) if self.role in ("textbox", "spinbutton") else set()
        if self.input_type == "password":
            return "password"
        if hints & {"csc", "cvc", "cvv"}:
            return "card_code"
        return "card_number" if hints >= {"cc", "number"} else ""

    @property
    def label(self) -> str:
        """The words to call it by in a sentence."""
        return self.name or self.placeholder or self.hints or f"the unnamed {self.role}"


class Locator(Record):
    """One way to find an element inside its document or shadow root."""

    by: Literal["css", "xpath"]
    value: str


class Frame(Record):
    """One step down into an iframe."""

    selector: str
    shadows: tuple[str, ...] = ()


Fit: TypeAlias = Literal["cell", "part", "words"]
"""How a row shows a name: as a whole cell, as a part that punctuation or markup sets apart, or among other words."""


class RecordKey(Record):
    """The values that name the record which a target belongs to. Its row is found by them anew in each run."""

    values: tuple[Value, ...]
    fit: Fit = "cell"
    """The loosest way in which the row may show them."""
    leading: bool = False
    """One of them is the row's first cell with words."""
    own_name: bool = False
    """The target's own name is the record's, as with a link in a list of results."""


Strategy: TypeAlias = Literal["id", "name", "css", "xpath", "link", "partial_link", "value", "index"]
Reading: TypeAlias = Literal["text", "attribute", "count", "checked", "editable"]


class Selector(Record):
    """One of Selenium's ways to find an element. `value` is for an option, and `index` for a frame."""

    by: Strategy
    value: Value


class Query(Record):
    """The first element that a selector finds, whatever it is. An imported step knows no more of its target."""

    selector: Selector
    fallbacks: tuple[Selector, ...] = ()
    frames: tuple[Selector, ...] = ()
    """Outermost first."""
    inside: Selector | None = None
    """Leads on from that element to the one that is meant."""
    reads: Reading = "text"
    """What a check or a remember step takes from it."""
    attribute: str = ""


class Target(Record):
    """An element: the way to its root, several locators, best first, and a description to check them by."""

    description: Description
    locators: tuple[Locator, ...]
    tab: int = 0
    """Its tab's place among the open tabs."""
    frames: tuple[Frame, ...] = ()
    shadows: tuple[str, ...] = ()
    """CSS selectors of the shadow hosts around it, outermost first."""
    record: RecordKey | None = None
    replacements: tuple[tuple[str, str], ...] = ()
    """Values that it has no option for, each with the option that the person chose in its place."""
    query: Query | None = None
    """In place of locators. The description is then only a label."""
    sets_password: bool = False
    """A password field that is no part of a sign-in: it is marked as new, or its page was signed in already."""

    @property
    def label(self) -> str:
        about = self.description
        if self.record is None:
            in_row = about.role == "gridcell" and about.row
            return f"{about.label} for {about.row.partition(' · ')[0]}" if in_row else about.label
        name = " ".join(map(spell, self.record.values))
        return name if self.record.own_name else f"{self.description.label} for {name}"


class Point(Record):
    """A place in the tab's viewport, in CSS pixels."""

    x: int
    y: int

    @property
    def label(self) -> str:
        return f"the point {self.x}, {self.y}"
