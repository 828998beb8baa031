"""The limit on a person's words, checked before anything reads them."""

from webhand.core.errors import SetupError

LONGEST_INSTRUCTION = 20_000


def check_length(instruction: str) -> None:
    if len(instruction) > LONGEST_INSTRUCTION:
        raise SetupError(f"An instruction can have at most {LONGEST_INSTRUCTION:,} characters. Split it up.")
