"""The window's words in the person's language. See docs/translating.md."""

import re
from functools import cache

from PySide6.QtCore import QLocale, QTranslator

from webhand.core.resources import resource_path

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def tr(text: str, meaning: str = "", count: int = -1, /, **values: object) -> str:
    """Call it with a literal and whole sentence, for that is what `pyside6-lupdate` extracts.

        tr("Saved {name}.", name=path.name)
        tr("%n row(s)", "", len(rows))

    The `meaning` tells apart two uses of the same words.
    """
    words = catalogue().translate("", text, meaning, count) or text
    if count >= 0:
        words = words.replace("(s)", "" if count == 1 else "s").replace("%n", f"{count:,}")
    return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), words)


@cache
def catalogue() -> QTranslator:
    """Empty if there is none for the system's language. It needs no application, so constants can be translated."""
    translator = QTranslator()
    translator.load(QLocale.system(), "webhand", "_", str(resource_path("translations")))
    return translator
