"""From what a person types to an address that a browser can open."""

import ipaddress
import re
from pathlib import Path
from urllib.parse import urlsplit

from webhand.core.errors import SetupError

BLANK_PAGE = "about:blank"

_HOST_NAME = re.compile(r"[\w-]+(\.[\w-]+)*\.?")
_LOCAL_ENDINGS = (".localhost", ".local", ".lan", ".internal", ".test")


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
    problem = f'"{address}" is not a web address.' if address else "The address is empty."
    raise SetupError(f"{problem} Type one such as example.com.")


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
    """Machines on one's own network seldom have a certificate."""
    return host == "localhost" or host.endswith(_LOCAL_ENDINGS) or _is_numeric(host)


def _is_numeric(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
