"""Secrets in the system's keyring, each saved for one site. A keyring cannot be listed, so a file holds the names."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from filelock import FileLock

from webhand.core.errors import SetupError
from webhand.core.i18n import tr, translatable
from webhand.core.record import Record
from webhand.core.sites import written_site
from webhand.core.values import PLACEHOLDER
from webhand.storage.folders import home_folder
from webhand.storage.versioned_json import load_document, save_document

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

VERSION = 1
SYSTEM_KEYRINGS = tuple(
    f"keyring.backends.{name}" for name in ("SecretService", "libsecret", "kwallet", "macOS", "Windows")
)
"""Any other may be a plain file, or may drop what it is given."""
NO_KEYRING = translatable(
    "This computer has no keyring, so secrets cannot be saved. webhand asks for them each time, "
    "or takes them from WEBHAND_SECRET_<NAME>."
)

_in_memory: dict[tuple[str, str], dict[str, str]] = {}
"""By service and name, the text for each site that the keyring would not take."""


class SavedSecret(Record):
    name: str
    site: str


class _Index(Record):
    secrets: tuple[SavedSecret, ...] = ()


class Vault:
    """Methods raise `SetupError` with a message to show."""

    def __init__(self) -> None:
        self._index = home_folder() / "secret-names.json"
        self._lock = FileLock(self._index.with_suffix(".lock"))
        # Each data folder has secrets of its own.
        self._service = f"webhand {hashlib.sha256(bytes(self._index.parent)).hexdigest()[:8]}"

    def saved(self) -> tuple[SavedSecret, ...]:
        return load_document(self._index, _Index, VERSION).secrets

    def keep(self, name: str, site: str, text: str) -> bool:
        """Save it if the keyring allows, and otherwise hold it until this process ends. Returns whether it is saved."""
        held = _in_memory.setdefault((self._service, name), {})
        try:
            self.save(name, site, text)
        except SetupError:
            held[site] = text
        else:
            held.pop(site, None)
        return site not in held

    def holds_only_in_memory(self, names: Iterable[str]) -> bool:
        return any(_in_memory.get((self._service, name)) for name in names)

    def texts(self, name: str) -> dict[str, str]:
        """The secret's text for each site that it is saved for. A keyring that is locked or gone gives none."""
        wanted = [secret for secret in self.saved() if secret.name == name]
        held = _in_memory.get((self._service, name), {})
        if wanted:
            with suppress(SetupError), _opened() as keyring:
                found = {secret.site: keyring.get_password(self._service, _account(secret)) for secret in wanted}
                return {site: text for site, text in found.items() if text is not None} | held
        return dict(held)

    def save(self, name: str, address: str, text: str) -> SavedSecret:
        if not PLACEHOLDER.fullmatch(f"{{{name}}}"):
            raise SetupError(
                tr('"{name}" cannot name a secret. Start with a letter, then use letters and digits.', name=name)
            )
        if not text:
            raise SetupError(tr("The secret is empty. Type it first."))
        secret = SavedSecret(name=name, site=written_site(address))
        with _opened() as keyring, self._lock:
            # Listed first, so that the keyring never holds what cannot be seen and erased.
            self._list(*self.saved(), secret)
            keyring.set_password(self._service, _account(secret), text)
        return secret

    def erase(self, secret: SavedSecret) -> None:
        with _opened() as keyring, self._lock:
            if keyring.get_password(self._service, _account(secret)) is not None:
                keyring.delete_password(self._service, _account(secret))
            self._list(*(each for each in self.saved() if each != secret))

    def _list(self, *secrets: SavedSecret) -> None:
        save_document(self._index, _Index(secrets=tuple(dict.fromkeys(secrets))), VERSION)


def system_keyring() -> "KeyringBackend | None":
    import keyring  # slow to import

    try:
        chosen = keyring.get_keyring()
    except Exception:  # its own settings may name anything
        return None
    backends = getattr(chosen, "backends", [chosen])
    return next((backend for backend in backends if type(backend).__module__ in SYSTEM_KEYRINGS), None)


@contextmanager
def _opened() -> "Iterator[KeyringBackend]":
    if (keyring := system_keyring()) is None:
        raise SetupError(tr(NO_KEYRING))
    try:
        yield keyring
    except SetupError:
        raise
    except Exception as error:  # each system's has failures of its own
        raise SetupError(
            tr("The keyring refused ({name}). Unlock it, then try again.", name=type(error).__name__)
        ) from error


def _account(secret: SavedSecret) -> str:
    return f"{secret.name} for {secret.site}"
