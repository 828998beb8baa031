"""The passwords that a feature file spells out. Its tests get them as secrets, by name."""

from collections.abc import Mapping

from webhand.core.values import Values
from webhand.runtime.inputs import run_values


class FeatureValues:
    def __init__(self, given: Mapping[str, str]) -> None:
        self._given = given
        self._made: list[Values] = []

    @property
    def passwords(self) -> dict[str, str]:
        return {name: text for values in self._made for name, text in values.spelled_out.items()}

    def for_scenario(self) -> Values:
        """It knows the passwords of those before it, so that one name means one text in all the tests."""
        values = run_values(self._given)
        for name, text in self.passwords.items():
            values.keep_secret(name, text)
        self._made.append(values)
        return values
