"""The language in which the model writes plans. A plan is parsed into data, and is never run as code."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from webhand.core.i18n import tr, translatable

Parameter: TypeAlias = Literal["said", "free", "free?"]
"""A `said` argument is a run of the request's own words. A `free` one is in the model's."""
RELATIONS = ("!=", "<=", ">=", "=", "<", ">")
INDENT = "  "
NAMING, VAGUE = ("name", "title", "subject"), ("status", "state")
"""A plan's words for a record's name, and for any condition that a record is in."""
ANYWHERE = "about"
"""The field of a term that any cell may meet, or the page as a whole."""


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...] = ()
    terms: Literal["", "values", "conditions"] = ""
    writes: bool = False
    has_body: bool = False


ON_RECORDS = {
    "find": Signature(("said", "free?")),
    "show": Signature(("free",)),
    "search": Signature(("said",)),
    "create": Signature(("free",), "values", writes=True),
    "change": Signature((), "values", writes=True),
    "fill": Signature((), "values", writes=True),
    "line": Signature((), "values", writes=True),
    "comment": Signature(("said",), writes=True),
    "append": Signature(("said",), writes=True),
    "replace": Signature(("said", "said"), writes=True),
    "do": Signature(("free",), writes=True),
    "step": Signature(("said",), writes=True),
    "read": Signature(("free",)),
    "compose": Signature(("free",)),
    "count": Signature(("free",), "conditions"),
    "names": Signature(("free",), "conditions"),
    "total": Signature(("free", "free"), "conditions"),
    "average": Signature(("free", "free"), "conditions"),
    "most": Signature(("free", "free"), "conditions"),
    "least": Signature(("free", "free"), "conditions"),
    "each": Signature(("free",), "conditions", has_body=True),
    "when": Signature((), "conditions", has_body=True),
}
ON_CONTROLS = {
    **dict.fromkeys(("click", "tick", "untick"), Signature(("free",), writes=True)),
    **dict.fromkeys(("type", "choose"), Signature(("free", "said"), writes=True)),
}
SIGNATURES = ON_RECORDS | ON_CONTROLS

_LINE = re.compile(r"(?P<indent> *)(?P<name>\w+)\((?P<inside>.*)\):?")
_ARGUMENT = re.compile(rf'(?:(?P<field>\w+) ?(?P<relation>{"|".join(RELATIONS)}) ?)?"(?P<text>[^"]*)"(?:, ?|$)')


class Term(NamedTuple):
    """A value for a field, or a condition on it."""

    field: str
    relation: str
    value: str

    def words(self) -> str:
        return f"{self.field} {self.relation} “{self.value}”"


@dataclass(frozen=True, slots=True)
class Call:
    name: str
    arguments: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()
    body: tuple["Call", ...] = ()

    @property
    def signature(self) -> Signature:
        return SIGNATURES[self.name]

    def words(self) -> str:
        """As the window shows it."""
        first, second, *_ = (*self.arguments, "", "")
        terms = ", ".join(term.words() for term in self.terms)
        said = tr(_WORDS[self.name], first=first, second=second).strip()
        said += f": {terms}" * bool(terms)
        return " → ".join([said, *(call.words() for call in self.body)])

    def source(self) -> str:
        terms = (f'{term.field.replace(" ", "_")}{term.relation}"{term.value}"' for term in self.terms)
        arguments = (f'"{text}"' for text in self.arguments)
        line = f"{self.name}({', '.join([*arguments, *terms])})"
        return "\n".join([line + ":" * bool(self.body), *(INDENT + call.source() for call in self.body)])


_WORDS = {
    "find": translatable("Find “{first}”"),
    "show": translatable("Go to {first}"),
    "search": translatable("Search for “{first}”"),
    "create": translatable("New {first}"),
    "change": translatable("Change"),
    "fill": translatable("Fill in"),
    "line": translatable("With the line"),
    "comment": translatable("Comment “{first}”"),
    "append": translatable("Add “{first}” to the text"),
    "replace": translatable("Replace “{first}” with “{second}”"),
    "do": translatable("Do: {first}"),
    "step": "{first}",
    "read": translatable("Read: {first}"),
    "compose": translatable("Write: {first}"),
    "count": translatable("Count each {first}"),
    "names": translatable("Name each {first}"),
    "total": translatable("Add up the {second} of each {first}"),
    "average": translatable("Average the {second} of each {first}"),
    "most": translatable("Find the {first} with the highest {second}"),
    "least": translatable("Find the {first} with the lowest {second}"),
    "each": translatable("For each {first}"),
    "when": translatable("Only if"),
    "click": translatable("Click “{first}”"),
    "tick": translatable("Tick “{first}”"),
    "untick": translatable("Untick “{first}”"),
    "type": translatable("Type “{second}” into “{first}”"),
    "choose": translatable("Choose “{second}” in “{first}”"),
}


def parse(source: str) -> list[Call]:
    """Raises ValueError unless every line is a known call with the right arguments."""
    calls = _block([_line(line) for line in source.splitlines() if line.strip() and not line.startswith("```")])
    if not calls:
        raise ValueError("The plan is empty.")
    return calls


def walk(calls: Iterable[Call]) -> Iterator[Call]:
    for call in calls:
        yield call
        yield from walk(call.body)


def _block(lines: list[tuple[int, Call]], depth: int = 0) -> list[Call]:
    """Takes the lines of this depth, with their bodies, off the list."""
    calls = []
    while lines and lines[0][0] >= depth:
        indent, call = lines.pop(0)
        body = tuple(_block(lines, indent + 1)) if call.signature.has_body else ()
        if call.signature.has_body and not body:
            raise ValueError(f"{call.name} has no calls below it.")
        calls.append(replace(call, body=body))
    return calls


def _line(line: str) -> tuple[int, Call]:
    found = _LINE.fullmatch(line.rstrip())
    if not found or found["name"] not in SIGNATURES or _ARGUMENT.sub("", found["inside"]):
        raise ValueError(f"{line!r} is not a call.")
    parts = list(_ARGUMENT.finditer(found["inside"]))
    arguments = tuple(part["text"] for part in parts if not part["field"])
    terms = (Term(part["field"].replace("_", " "), part["relation"], part["text"]) for part in parts if part["field"])
    call = Call(found["name"], arguments, tuple(dict.fromkeys(terms)))
    parameters = call.signature.parameters
    has_arguments = len(parameters) - parameters.count("free?") <= len(arguments) <= len(parameters)
    allowed = {"": (), "values": ("=",), "conditions": RELATIONS}[call.signature.terms]
    if not has_arguments or any(term.relation not in allowed for term in call.terms):
        raise ValueError(f"{line!r} has the wrong arguments.")
    return len(found["indent"]), call
