"""What the person has said about how a sheet is to be used."""

from typing import Literal

from pydantic import Field

from webhand.core.record import Record
from webhand.sheets.spellings import DateOrder, DecimalMark


class Choices(Record):
    """Whatever is left unsaid is worked out from the automation and the sheet, or asked about."""

    columns: dict[str, str] = Field(default_factory=dict)
    """Each variable's column. An empty name means none."""
    fixed: dict[str, str] = Field(default_factory=dict)
    """Variables and secrets that are the same for every row."""
    maps: dict[str, dict[str, str]] = Field(default_factory=dict)
    """For a variable, what to use in place of a cell's text, such as Female for F."""
    dates: DateOrder | Literal["text"] | None = None
    decimals: DecimalMark | None = None
    once: int | None = None
    """How many of the first steps run once, before the rows."""
    submits: int | None = None
    """The index of the step that submits a row."""
    skip_recorded: bool = False
    rehearse: bool = False
