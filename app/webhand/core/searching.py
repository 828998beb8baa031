"""From words to the address of a search for them on the web."""

import re
from urllib.parse import quote_plus

from webhand.core.addresses import normalise_address
from webhand.core.errors import SetupError

WORDS = "%s"
ENGINES = {
    "DuckDuckGo": "https://duckduckgo.com/?q=%s",
    "Google": "https://www.google.com/search?q=%s",
    "Bing": "https://www.bing.com/search?q=%s",
    "Ecosia": "https://www.ecosia.org/search?q=%s",
    "Wikipedia": "https://en.wikipedia.org/w/index.php?search=%s",
}
_MEANT_AS_ADDRESS = re.compile(r"^$|://|^[/~\\]|^[a-z]:\\|^(about|blob|data|file|javascript|mailto):|^\S+@\S+$", re.I)


def checked_engine(engine: str) -> str:
    """An engine is an address with `%s` where the words go. Empty is none."""
    if engine and not re.fullmatch(rf"https?://[^\s/?#%]+[/?#]\S*{WORDS}\S*", engine):
        raise SetupError("That is not a search address. Write it like https://example.com/search?q=%s")
    return engine


def search_address(words: str, engine: str, keep: str = "") -> str:
    """The characters in `keep` are left as they are."""
    return engine.replace(WORDS, quote_plus(words.strip(), safe=keep, errors="replace"))


def address_or_search(text: str, engine: str) -> str:
    """A mistyped address or path may hold something private, so it is refused and never searched for."""
    try:
        return normalise_address(text)
    except SetupError:
        if not engine or _MEANT_AS_ADDRESS.search(text.strip()):
            raise
    return search_address(text, engine)
