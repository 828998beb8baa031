"""What a run is given: its variables and secrets."""

import os
from collections.abc import Mapping

from webhand.core.values import Values, secret_variable


def find_secret(name: str) -> str | None:
    return os.environ.get(secret_variable(name))


def run_values(variables: Mapping[str, str]) -> Values:
    return Values(variables, find_secret)
