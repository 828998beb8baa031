"""The base of every type that is saved in a file."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Immutable, and strict about unknown keys so that a typo in a file is never dropped silently."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
