"""The person's settings, as one readable, versioned JSON file."""

import logging
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal, TypeAlias
from urllib.parse import quote

from filelock import FileLock
from pydantic import Field, field_validator

from webhand.core.addresses import ENGINES, checked_engine
from webhand.core.errors import SetupError
from webhand.core.masking import replace_secrets, secrets_in
from webhand.core.record import Record
from webhand.core.sites import SiteRules, site_of
from webhand.core.values import Secret, address_value, parts_of, secret_variable
from webhand.storage.folders import home_folder
from webhand.storage.vault import Vault, system_keyring
from webhand.storage.versioned_json import load_document, save_document

VERSION = 2
ADDRESSES = ("model", "vision_model", "browser")
"""The settings that may be a server's address, whose password is stored as the `{name}` of a secret."""
MOST_DAYS = 36_500
Pace: TypeAlias = Literal["full", "steady", "slow"]
Approvals: TypeAlias = Literal["always", "unless_asked_for"]
Appearance: TypeAlias = Literal["system", "light", "dark"]


class Settings(Record):
    sites: SiteRules = Field(default_factory=SiteRules)
    screenshot_days: int = Field(default=30, ge=0, le=MOST_DAYS)
    """How long screenshots are kept. With 0, none is taken."""
    model: str = ""
    """As `--model` takes it. Empty is the default."""
    embedder: str = ""
    vision_model: str = ""
    """Empty in text mode."""
    browser: str = "embedded"
    """The one that the window opens with."""
    pace: Pace = "full"
    approvals: Approvals = "always"
    """For what is typed in the window, and for nothing else."""
    search_engine: str = ENGINES["DuckDuckGo"]
    appearance: Appearance = "system"
    language: str = ""
    """Of the window, such as `de`. Empty follows the system."""

    _is_an_engine = field_validator("search_engine")(checked_engine)


def settings_file() -> Path:
    return home_folder() / "settings.json"


def load_settings(path: Path | None = None) -> Settings:
    """A damaged file raises `SetupError`: to fall back on the defaults would open the sites that it blocks."""
    return load_document(path or settings_file(), Settings, VERSION)


def usable_settings() -> Settings:
    """With the passwords back in their addresses. A damaged file gives the defaults, so never use it for the sites."""
    try:
        settings = load_settings()
    except SetupError:
        return Settings(search_engine="")
    return settings.model_copy(update={key: _with_password(getattr(settings, key)) for key in ADDRESSES})


def set_settings_aside() -> None:
    """Start afresh, and keep the old file beside the new."""
    settings_file().replace(settings_file().with_name("settings.old.json"))


def change_settings(**changes: object) -> None:
    """Another webhand may be changing another setting."""
    changes |= {key: _without_password(key, str(changes[key])) for key in changes.keys() & ADDRESSES}
    with FileLock(settings_file().with_suffix(".lock")):
        save_settings(load_settings().model_copy(update=changes))


def save_settings(settings: Settings) -> None:
    save_document(settings_file(), settings, VERSION)


def move_passwords_to_keyring() -> None:
    """Those that an earlier release, or an edit by hand, left in the file. With no keyring they would be lost."""
    settings = load_settings()
    exposed = {key: address for key in ADDRESSES if secrets_in(address := getattr(settings, key))}
    if exposed and system_keyring():
        change_settings(**exposed)


def _without_password(key: str, address: str) -> str:
    def keep(kind: str, text: str) -> str:
        if kind != "password":
            return text
        Vault().keep(f"{key}_password", site_of(address), text)
        return f"{{{key}_password}}"

    _password.cache_clear()
    return replace_secrets(address, keep)


def _with_password(address: str) -> str:
    parts = parts_of(address_value(address))
    return "".join(
        _password(part.secret, site_of(address)) if isinstance(part, Secret) else str(part) for part in parts
    )


@cache
def _password(name: str, site: str) -> str:
    if text := os.environ.get(secret_variable(name)):
        return quote(text, safe="")
    with suppress(SetupError):
        if text := Vault().texts(name).get(site):
            return text
    logging.getLogger(__name__).warning(
        "No keyring has the password for %s. Enter its address in Settings again, or set %s.",
        site,
        secret_variable(name),
    )
    return ""
