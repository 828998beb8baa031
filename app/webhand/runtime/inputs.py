"""What a run is given: its variables and secrets."""

import os
from collections.abc import Mapping

from webhand.core.sites import written_site
from webhand.core.values import Values, secret_variable
from webhand.storage.vault import Vault

_lent: dict[str, str] = {}


def lend_secret(name: str, text: str) -> None:
    """For the rest of this command, in memory alone."""
    _lent[name] = text


def find_secret(name: str) -> str | Mapping[str, str] | None:
    """From the environment, or else from the keyring. One that is bound to sites comes as its text for each."""
    if (text := os.environ.get(secret_variable(name), _lent.get(name))) is None:
        return Vault().texts(name) or None
    sites = os.environ.get(secret_variable(name, "WEBHAND_SITE_"), "").replace(",", " ").split()
    return dict.fromkeys(map(written_site, sites), text) or text


def run_values(variables: Mapping[str, str]) -> Values:
    return Values(variables, find_secret)
