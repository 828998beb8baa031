"""Messages in the person's language. They stay in English until the window installs a catalogue."""

import re
from collections.abc import Callable, Mapping

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_catalogues: list[Callable[[str, str, int], str]] = []


class _Translated(str):
    english: str

    def __str__(self) -> str:
        return self  # so that `str(error)` keeps the English


def tr(text: str, meaning: str = "", count: int = -1, /, **values: object) -> str:
    """Call it with a literal and whole sentence, for that is what `packaging/catalogues.py` extracts.

        tr("Saved {name}.", name=path.name)
        tr("%n row(s)", "", len(rows))

    The `meaning` tells apart two uses of the same words.
    """
    source = text if count < 0 else text.replace("(s)", "" if count == 1 else "s").replace("%n", f"{count:,}")
    english = _filled(source, {name: in_english(value) for name, value in values.items()})
    if not (words := _catalogues and _catalogues[0](text, meaning, count)):
        return english
    translated = _Translated(_filled(words, values))
    translated.english = english
    return translated


def translatable(words: str) -> str:
    """Marks a constant for extraction. Pass it to `tr` where it is shown."""
    return words


def in_english(message: object) -> str:
    """What `tr` returned, or an error that was raised with it, as a prompt or a rule needs it."""
    text = str(message)
    return text.english if isinstance(text, _Translated) else text


def install_catalogue(translate: Callable[[str, str, int], str] | None) -> None:
    """`translate` takes the arguments of `tr`, fills in `%n`, and returns an empty string for text that it lacks."""
    _catalogues[:] = [translate] if translate else []


def _filled(words: str, values: Mapping[str, object]) -> str:
    return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), words)
