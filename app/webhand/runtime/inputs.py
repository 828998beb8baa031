"""What a run is given: its variables and secrets."""

import os
from collections.abc import Mapping

from webhand.core.values import Values, secret_variable


def run_values(variables: Mapping[str, str]) -> Values:
    """The variables, with secrets from the environment."""
    return Values(variables, lambda name: os.environ.get(secret_variable(name)))
