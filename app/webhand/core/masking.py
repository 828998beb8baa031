"""Finding secrets in text, in the spellings that pages and addresses give them."""

import html
import json
import re
from urllib.parse import quote, quote_plus
from weakref import WeakSet

MASK = "••••••"
_SHORTEST_UNMISTAKABLE = 6

_alive: "WeakSet[Masker]" = WeakSet()


class Masker:
    def __init__(self) -> None:
        self._secrets: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def __bool__(self) -> bool:
        return bool(self._secrets)

    def add(self, secret: str) -> None:
        if secret.strip() and secret not in self._secrets:
            self._secrets.add(secret)
            self._pattern = re.compile("|".join(map(_pattern_for, sorted(self._secrets, key=len, reverse=True))))
            _alive.add(self)

    def mask(self, text: str) -> str:
        return self._pattern.sub(MASK, text) if self._pattern else text

    def finds(self, text: str) -> bool:
        return bool(self._pattern and self._pattern.search(text))


def mask_every_secret(text: str) -> str:
    """For text that belongs to no one run, such as the log."""
    for masker in list(_alive):
        text = masker.mask(text)
    return text


def _pattern_for(secret: str) -> str:
    raw = secret.encode(errors="replace")
    encoded = (quote(raw), quote(raw, safe=""), quote_plus(raw), html.escape(secret), json.dumps(secret)[1:-1])
    spellings = {secret, " ".join(secret.split()), repr(secret)[1:-1], *encoded}
    either = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    if len(secret) >= _SHORTEST_UNMISTAKABLE and not secret.isalpha():
        return f"(?i:{either})"
    # A short secret or a plain word is also a part of other words, and may be the very name in `{password}`.
    return rf"(?:(?<![^\W_])(?<!\{{)|(?<=%[0-9A-F]{{2}}))(?:{either})(?![^\W_])"
