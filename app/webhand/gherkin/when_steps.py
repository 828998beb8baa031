"""A Given or a When as instructions that the engine can follow."""

import re
from contextlib import suppress
from urllib.parse import urljoin

from webhand.core.errors import SetupError
from webhand.core.models import LanguageModel
from webhand.core.prompts import load_prompt
from webhand.gherkin.features import Line
from webhand.instructions.understanding.commands import readings
from webhand.instructions.understanding.literal import is_literal
from webhand.text.instructions import masked, quotations

_FIRST_PERSON = re.compile(r"(?:I|we|they) (?!am\b|are\b|have\b|do\b|don't\b)", re.IGNORECASE)
_THIRD_PERSON = re.compile(
    r"(?:(?:the |an? )?(?:user|visitor|customer)|he|she) (?!is\b|has\b)(\w+?)(?:(?<=ss|ch|sh|go)es|s)\b", re.IGNORECASE
)
_ARRIVAL = re.compile(
    r"\b(?:am|is|are|'m) (?:on|at|viewing)\b|\b(?:opens?|visits?|(?:go|goes|navigates?) to)\b|\bis open$", re.IGNORECASE
)
_ADDRESS = re.compile(r"https?://\S+|/\S*|[\w/-]+\.(?:html?|php|aspx?)\b\S*")
_THE_SITE = re.compile(
    r"\b(?:am|is|are|'m) (?:on|at|viewing)\b|\bis open$|\b(?:home ?page|site|website|the (?:web )?app(?:lication)?)$",
    re.IGNORECASE,
)
_FILL_WITH = re.compile(r'fill(?: in)? (?P<field>(?>.+?(?= with "))) with (?P<value>".*")', re.IGNORECASE | re.DOTALL)
_HEADINGS = {"field", "label", "name", "key"}, {"value", "text"}


def instructions_for(line: Line, start: str, *, opening: bool, model: LanguageModel | None = None) -> list[str]:
    """Empty for an opening line that only says that the start page is open."""
    text = line.text.strip().removesuffix(".")
    if line.table:
        return [f"Set {_quoted(field)} to {_quoted(value)}" for field, value in table_pairs(line.table)]
    command = _as_command(text)
    address = next(filter(_ADDRESS.fullmatch, [*quotations(text), text.rpartition(" ")[2]]), None)
    if _ARRIVAL.search(masked(text)):
        is_place = bool(address or (opening and _THE_SITE.search(masked(text))))
    else:
        is_in_doubt = (address or opening) and not (readings(command) or is_literal(command))
        is_place = bool(is_in_doubt and model and _says_where(text, model))
    if is_place:
        return [f"Go to {urljoin(start, address)}"] if address else []
    if line.passage is not None:
        command = f"{command.removesuffix(':')} {_quoted(line.passage)}"
    if filling := _FILL_WITH.fullmatch(command):
        command = f"Set {filling['field']} to {filling['value']}"
    return [command]


def table_pairs(table: tuple[tuple[str, ...], ...]) -> list[tuple[str, str]]:
    """Labels and values, from two columns or from a heading row with rows under it."""
    if len(table[0]) != 2:
        return [pair for row in table[1:] for pair in zip(table[0], row, strict=True)]
    headed = all(cell.lower() in words for cell, words in zip(table[0], _HEADINGS, strict=True))
    return [(label, value) for label, value in table[headed:]]


def _says_where(text: str, model: LanguageModel) -> bool:
    """With no model, the line is left to fail as a step, which says what is missing."""
    with suppress(SetupError):
        return model.choose(load_prompt("given"), text, ("place", "action")).best == 0
    return False


def _as_command(text: str) -> str:
    if said := _FIRST_PERSON.match(text):
        return text[said.end() :]
    if said := _THIRD_PERSON.match(text):
        return said[1] + text[said.end() :]
    return text


def _quoted(text: str) -> str:
    return f"“{text}”" if '"' in text else f'"{text}"'
