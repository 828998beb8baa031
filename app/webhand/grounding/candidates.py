"""The two sides of retrieval: the query, and the things on a page that it could mean."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from webhand.core.observations import Element
from webhand.grounding.forms import FormFacts, read_forms
from webhand.text.matching import holds_phrase, holds_roughly
from webhand.text.words import FUNCTION_WORDS, naming_terms, spoken, terms

FIELD_ROLES = frozenset({"textbox", "searchbox", "spinbutton", "slider", "gridcell"})
TICK_ROLES = frozenset({"checkbox", "switch", "menuitemcheckbox"})
RADIO_ROLES = frozenset({"radio", "menuitemradio"})
LONGEST_TEXT = 120
LONGEST_FIELD_LABEL = 7
"""In words."""
PLACE = re.compile(r"(?<=\S),? (?:in|on|at|under|below|from|for|of|inside|within|near|beside|by|next to) (?=\S)")
PART_OF_PAGE = re.compile(r"\b(form|section|menu|table|list|panel|dialog|\w*bar|header|footer)$", re.IGNORECASE)
LITERAL = re.compile(r"\S*\d\S*|\S+[@_./-]\w\S*|(?<=\S )[^\W\da-z_][^\W\d_]*")


class Kind(StrEnum):
    FIELD = auto()
    LIST = auto()
    TICK = auto()
    RADIO = auto()
    FILE = auto()
    BUTTON = auto()


def kind_of(element: Element) -> Kind:
    described = element.description
    if described.input_type == "file":
        return Kind.FILE
    if described.role in TICK_ROLES or (
        described.role in ("button", "option", "treeitem") and element.checked is not None
    ):
        return Kind.TICK
    if described.role in RADIO_ROLES:
        return Kind.RADIO
    if described.role in FIELD_ROLES or (described.role == "combobox" and described.tag in ("input", "textarea")):
        return Kind.FIELD
    shows_a_choice = described.role == "clickable" and element.value not in ("", described.name)
    if described.role in ("combobox", "listbox") or shows_a_choice:
        return Kind.LIST
    return Kind.BUTTON


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    element: Element
    kind: Kind
    notes: str = ""
    """What its type and its place in its form say of it, whatever the page's language."""
    purpose: str = ""
    """What its form is for."""
    look_alikes: int = 0
    """How many other elements are built the same and named the same, numbers aside."""

    @property
    def name(self) -> str:
        described = self.element.description
        return (described.name or described.placeholder)[:LONGEST_TEXT]

    @property
    def is_search(self) -> bool:
        """Whether the page itself calls it a search box, so that what is typed there should be sent."""
        described = self.element.description
        stands_alone = self.purpose == "search" or not self.element.form
        return "search" in f"{described.role} {self.name} {described.hints * stands_alone}".lower()

    def shows(self, value: str) -> bool:
        """Whether the value is in its name or its row, so that pressing it is the way to choose that."""
        return holds_phrase(spoken(f"{self.name} {self.element.description.row}"), spoken(value))

    def is_another_item(self, mentions: Sequence[str]) -> bool:
        """Whether it is one of several look-alikes, and lacks a name or number that was given."""
        if not self.look_alikes or self.kind in (Kind.FIELD, Kind.LIST):
            return False
        name, around = spoken(self.name), spoken(f"{self.element.description.row} {self.context}")
        landmarks = ([word for word in spoken(mention) if word not in name] for mention in mentions)
        return not all(holds_roughly(around, landmark) for landmark in landmarks)

    @property
    def details(self) -> str:
        described = self.element.description
        placeholder = described.placeholder if described.placeholder != self.name else ""
        return _joined(self.notes, placeholder, described.hints)

    @property
    def context(self) -> str:
        described = self.element.description
        return _joined(self.purpose, described.group, described.form, described.section, described.region)

    @property
    def all_terms(self) -> tuple[str, ...]:
        return terms(self.name) + terms(self.details) + terms(self.context) + terms(self.element.description.row)


@dataclass(slots=True)
class Recent:
    """What this run has just done. It gives "it" a meaning, and keeps a form's steps in that form."""

    last: Element | None = None
    keys: set[str] = field(default_factory=set)

    def add(self, element: Element) -> None:
        self.last = element
        self.keys.add(element.key)


def own_label(element: Element) -> str:
    """Empty for a field that only goes by the sentence before it."""
    name = element.description.name
    return "" if kind_of(element) is Kind.FIELD and len(name.split()) > LONGEST_FIELD_LABEL else name


def candidates_of(elements: tuple[Element, ...]) -> list[Candidate]:
    facts = read_forms(elements)
    patterns = [(shape_of(element), re.sub(r"\d+", "", element.description.name)) for element in elements]
    repeats = Counter(patterns)
    return [
        Candidate(element, kind_of(element), *facts.get(element.key, FormFacts()), look_alikes=repeats[pattern] - 1)
        for element, pattern in zip(elements, patterns, strict=True)
    ]


def shape_of(element: Element) -> str:
    """What the items of one list have in common: the same path, whatever their places on it."""
    return re.sub(r"\[\d+\]", "", element.xpath)


def _joined(*texts: str) -> str:
    return " ".join(text[:LONGEST_TEXT] for text in texts if text)


@dataclass(frozen=True, slots=True)
class Query:
    words: str
    head: str
    """What the element is: "Delete" in "Delete in the row for Oslo"."""
    place: str
    """Where it is: "the row for Oslo"."""
    specifics: tuple[str, ...]
    """The terms of its names and numbers. Each is either on the page, or a value to enter."""
    brings_value: bool = False
    """A quotation, a `{name}` or an option was set aside from the words."""

    @classmethod
    def of(cls, words: str, *, brings_value: bool = False) -> "Query":
        joints = [joint for joint in PLACE.finditer(words) if not PLACE.match(words, joint.end() - 1)]
        # An article marks where a place begins: "Reason for leaving in the form".
        joint = next(
            (joint for joint in joints if words.startswith("the ", joint.end())), joints[0] if joints else None
        )
        head, place = (words[: joint.start()], words[joint.end() :]) if joint else (words, "")
        literals = [word for found in LITERAL.findall(words) for word in spoken(found) if word not in FUNCTION_WORDS]
        return cls(words, head, place, terms(" ".join(literals)) if literals else (), brings_value)

    @property
    def mentions(self) -> list[str]:
        """Its runs of names and numbers, such as "Plan B" or "Ann Lee"."""
        return [run.strip(" ,.") for run in re.findall(rf"(?:(?:{LITERAL.pattern}) ?)+", self.words)]

    @property
    def naming(self) -> str:
        """The words that may be in the element's own name: all, unless some plainly say where it is."""
        return self.head if PART_OF_PAGE.search(self.place) else self.words

    @property
    def terms(self) -> tuple[str, ...]:
        return naming_terms(self.words)
