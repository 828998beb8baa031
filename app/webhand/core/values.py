"""What an action types or chooses: a literal, a variable or a reference to a secret."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import TypeAlias

from webhand.core.errors import SetupError
from webhand.core.masking import Masker
from webhand.core.record import Record
from webhand.core.strings import numbered

PLACEHOLDER = re.compile(r"(?<!\{)\{([^\W\d][\w -]*)\}(?!\})")
ESCAPED = re.compile(r"\{(\{[^\W\d][\w -]*\})\}")
SECRET_NAME = re.compile(r"pass(word|phrase|code)|secret|token|\bpin\b", re.IGNORECASE)
"""A `{name}` like this is asked for as a secret."""


class Variable(Record):
    variable: str


class Secret(Record):
    """The name of a secret. Its text is looked up only to be typed."""

    secret: str


class Joined(Record):
    """Literal text and references, one after another."""

    parts: tuple[str | Variable | Secret, ...]


Value: TypeAlias = str | Variable | Secret | Joined
FindSecret: TypeAlias = Callable[[str], str | Mapping[str, str] | None]
"""Gives a secret's text or, if it is bound to sites, its text for each."""


def parts_of(value: Value) -> tuple[str | Variable | Secret, ...]:
    return value.parts if isinstance(value, Joined) else (value,)


def holds_secret(value: Value) -> bool:
    return any(isinstance(part, Secret) for part in parts_of(value))


def spell(value: Value) -> str:
    """The value as a person writes it in a step, with `{name}` for each reference."""
    match value:
        case Variable(variable=name) | Secret(secret=name):
            return f"{{{name}}}"
        case Joined(parts=parts):
            return "".join(map(spell, parts))
        case _:
            return PLACEHOLDER.sub(r"{\g<0>}", ESCAPED.sub(r"{\g<0>}", value))


class Values:
    """The variables and secrets of one run."""

    def __init__(
        self,
        variables: Mapping[str, str] | None = None,
        find_secret: FindSecret = lambda _: None,
    ) -> None:
        self.variables = dict(variables or {})
        self._find_secret = find_secret
        self._secrets: dict[str, str] = {}
        self._by_site: dict[str, Mapping[str, str]] = {}
        self.masker = Masker()
        for text in self.variables.values():
            self.masker.add_from(text)
        self.spelled_out: dict[str, str] = {}
        """The secrets that the person wrote into an instruction, by name."""

    def parse(self, text: str) -> Value:
        """Turn each `{name}` in the text into a reference. `{{name}}` is that text itself, in single braces."""
        pieces = PLACEHOLDER.split(text)
        parts = [
            self._reference(piece) if index % 2 else ESCAPED.sub(r"\1", piece)
            for index, piece in enumerate(pieces)
            if piece
        ]
        if len(parts) > 1:
            return Joined(parts=tuple(parts))
        return parts[0] if parts else ""

    def resolve(self, value: Value) -> str:
        """The text to type. It may hold a secret: pass anything derived from it through `mask`."""
        match value:
            case Variable(variable=name):
                if name not in self.variables:
                    raise _no_value(name)
                self.masker.add_from(self.variables[name])
                return self.variables[name]
            case Secret(secret=name):
                if (text := self._secret(name)) is None:
                    raise _no_value(name)
                return text
            case Joined(parts=parts):
                return "".join(map(self.resolve, parts))
            case _:
                return value

    def without_secrets(self, value: Value) -> str:
        """The text, with each secret left as its `{name}`."""
        return "".join(spell(part) if isinstance(part, Secret) else self.resolve(part) for part in parts_of(value))

    def keep_secret(self, name: str, text: str) -> Secret:
        """Hold text as a secret for this run alone."""
        self._secrets[name] = text
        self._by_site.pop(name, None)
        self.masker.add(text)
        return Secret(secret=name)

    def keep_unnamed(self, kind: str, text: str) -> Secret:
        """Hold text as a secret, under a name such as `password_2` that means no other text."""
        names = numbered(kind, "_")
        free = (name for name in names if name not in self.variables and self._secret(name) in (None, text))
        name = next(free)
        self.spelled_out[name] = text
        return self.keep_secret(name, text)

    def sites_of(self, name: str) -> list[str]:
        """The sites that the secret was saved for. Empty if it was given for this run."""
        self._secret(name)
        return list(self._by_site.get(name, ()))

    def use_at(self, name: str, site: str) -> None:
        """Let the secret stand for the text that is saved for this site."""
        self._secrets[name] = self._by_site[name][site]

    def mask(self, text: str) -> str:
        """The text without any secret that this run has used."""
        return self.masker.mask(text)

    def _reference(self, name: str) -> Variable | Secret:
        if name in self.variables:
            return Variable(variable=name)
        if self._secret(name) is None:
            raise _no_value(name)
        return Secret(secret=name)

    def _secret(self, name: str) -> str | None:
        if name not in self._secrets and (found := self._find_secret(name)) is not None:
            for text in [found] if isinstance(found, str) else found.values():
                self.keep_secret(name, text)
            if not isinstance(found, str):
                self._by_site[name] = found
        return self._secrets.get(name)


def fresh_name(label: str, taken: Collection[str]) -> str:
    """A variable's name made from a field's label, such as `first_name` from "First name *"."""
    words = re.findall(r"[^\W_]+", label.lower())[:4]
    stem = "_".join(words if words and not words[0][0].isdecimal() else ["value", *words])
    return next(name for name in numbered(stem, "_") if name not in taken)


def address_value(address: str) -> Value:
    """A stored address, whose password may be the `{name}` of a secret. Other braces are a part of the address."""
    if found := re.fullmatch(rf"(\w+://[^/:@]*:){PLACEHOLDER.pattern}(@.*)", address):
        return Joined(parts=(found[1], Secret(secret=found[2]), found[3]))
    return address


def secret_variable(name: str, prefix: str = "WEBHAND_SECRET_") -> str:
    """The environment variable that holds a secret."""
    return prefix + re.sub(r"\W", "_", name).upper()


def _no_value(name: str) -> SetupError:
    return SetupError(
        f"{{{name}}} has no value. Give it one with --set {name}=VALUE, or as a secret in {secret_variable(name)}."
    )
