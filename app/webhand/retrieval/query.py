"""The words that name an element, taken apart."""

import re
from dataclasses import dataclass

from webhand.retrieval.words import FUNCTION_WORDS, naming_terms, spoken, terms

PLACE = re.compile(r"(?<=\S),? (?:in|on|at|under|below|from|for|of|inside|within|near|beside|by|next to) (?=\S)")
PART_OF_PAGE = re.compile(r"\b(form|section|menu|table|list|panel|dialog|\w*bar|header|footer)$", re.IGNORECASE)
LITERAL = re.compile(r"\S*\d\S*|\S+[@_./-]\w\S*|(?<=\S )[^\W\da-z_][^\W\d_]*")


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
