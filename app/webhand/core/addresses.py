"""From what a person types to a web address, a web search or a path."""

import ipaddress
import os
import re
from pathlib import Path
from urllib.parse import quote_plus, urlsplit

from webhand.core.errors import SetupError
from webhand.core.i18n import tr

BLANK_PAGE = "about:blank"

_HOST_NAME = re.compile(r"[\w-]+(\.[\w-]+)*\.?")
_LOCAL_ENDINGS = (".localhost", ".local", ".lan", ".internal", ".test")
WORDS = "%s"
ENGINES = {
    "DuckDuckGo": "https://duckduckgo.com/?q=%s",
    "Google": "https://www.google.com/search?q=%s",
    "Bing": "https://www.bing.com/search?q=%s",
    "Ecosia": "https://www.ecosia.org/search?q=%s",
    "Wikipedia": "https://en.wikipedia.org/w/index.php?search=%s",
}
_MEANT_AS_ADDRESS = re.compile(r"^$|://|^[/~\\]|^[a-z]:\\|^(about|blob|data|file|javascript|mailto):|^\S+@\S+$", re.I)


def normalise_address(text: str) -> str:
    """Complete `example.com`, `localhost:3000` or a file's full path. Raises SetupError for anything else."""
    address = text.strip()
    if address.lower() == BLANK_PAGE or address.lower().startswith(("file://", "webhand://")):
        return address
    if _is_file(address):
        return Path(address).expanduser().as_uri()
    has_scheme = address.lower().startswith(("http://", "https://"))
    host, port = _host_and_port(address if has_scheme else f"//{address}")
    if host and has_scheme:
        return address
    if host and "://" not in address.split("?")[0] and "@" not in address.split("/")[0]:
        if is_local(host) or (port and "." not in host):
            return f"http://{address}"
        if "." in host and not host.rpartition(".")[2].isdigit():
            return f"https://{address}"
    problem = tr('"{address}" is not a web address.', address=address) if address else tr("The address is empty.")
    raise SetupError(tr("{problem} Type one such as example.com.", problem=problem))


def _host_and_port(address: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(address)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        return "", None
    return (host, port) if _HOST_NAME.fullmatch(host) or _is_numeric(host) else ("", None)


def _is_file(address: str) -> bool:
    try:
        path = Path(address).expanduser()
        return path.is_absolute() and path.is_file()
    except (OSError, RuntimeError, ValueError):
        return False


def is_local(host: str) -> bool:
    """Whether the host is on this computer or its network, where https is seldom available."""
    return host == "localhost" or host.endswith(_LOCAL_ENDINGS) or _is_numeric(host)


def is_on_this_computer(address: str) -> bool:
    host = ""
    try:
        host = urlsplit(address).hostname or ""
        ip = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return ip.is_loopback or ip.is_unspecified  # servers print 0.0.0.0 as their address


def _is_numeric(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def checked_engine(engine: str) -> str:
    """An engine is an address with `%s` where the words go. Empty is none."""
    if engine and not re.fullmatch(rf"https?://[^\s/?#%]+[/?#]\S*{WORDS}\S*", engine):
        raise SetupError(tr("That is not a search address. Write it like https://example.com/search?q=%s"))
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


def written_path(text: str) -> Path:
    """With `~` as the home folder. `Path.expanduser` would raise on a `~user` that does not exist."""
    return Path(os.path.expanduser(text))  # noqa: PTH111
