"""A test's `${variables}`: their names in webhand, their JavaScript types, and the passwords among its texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias

from webhand.automation.side.project import UnmappableError
from webhand.core.i18n import tr
from webhand.core.strings import numbered
from webhand.core.values import Joined, Secret, Value, Variable, parts_of

JsType: TypeAlias = Literal["text", "number", "boolean", "texts", "numbers", "window", "unknown"]

REFERENCE = re.compile(r"\$\{([^{}]*)\}")
PASSWORD = re.compile(r"passw(or)?d|passphrase|pwd", re.IGNORECASE)
_ESCAPES = {"\\\\": "\\", "\\n": "\n", "\\r": "\r"}


def joined(values: Iterable[Value]) -> Value:
    parts: list[str | Variable | Secret] = []
    for part in (part for value in values for part in parts_of(value) if part != ""):
        if isinstance(part, str) and parts and isinstance(parts[-1], str):
            parts[-1] += part
        else:
            parts.append(part)
    return Joined(parts=tuple(parts)) if len(parts) > 1 else next(iter(parts), "")


class Passwords:
    """Those of one project, each under the name of the secret that stands for it."""

    def __init__(self, saved: Mapping[str, set[str]]) -> None:
        """`saved` has the keyring's texts for each name. A name that stands for another text is not taken over."""
        self.texts: dict[str, str] = {}
        self._saved = saved
        self._names: dict[str, str] = {}
        self._unused = numbered("password", "_")

    def secret(self, text: str) -> Secret:
        if text not in self._names:
            name = next(name for name in self._unused if self._saved.get(name, set()) <= {text})
            self._names[text], self.texts[name] = name, text
        return Secret(secret=self._names[text])

    def mask(self, words: str) -> str:
        for text in filter(words.__contains__, self._names):
            words = re.sub(rf"(?<![\w{{]){re.escape(text)}(?![\w}}])", f"{{{self._names[text]}}}", words)
        return words


class Variables:
    """A loop may use a variable above the command that sets it, so a test is translated again until `types` settles."""

    def __init__(self, passwords: Passwords, earlier: "Variables | None" = None) -> None:
        self.passwords = passwords
        self.types: defaultdict[str, frozenset[JsType]] = defaultdict(frozenset, earlier.types if earlier else {})
        self.defaults: dict[str, str] = {}
        self.unset: dict[str, None] = {}
        """Those that are used, and that no command sets."""
        self.typed_as_passwords: set[str] = set()
        self._hidden: set[str] = earlier._hidden | earlier.typed_as_passwords if earlier else set()
        self._sets: Counter[str] = Counter()
        self._earlier_sets: Counter[str] = earlier._sets if earlier else Counter()
        self._secrets: dict[str, Secret] = {}
        self.echo = next(name for name in numbered("echo") if name not in self.types)
        """The result that holds what `echo` prints."""
        self._spare = (name for name in numbered("step value") if name not in self.types)

    def declare(self, written: str, kind: JsType) -> str:
        """Note that a command sets the variable, and return its name in webhand."""
        if not written.strip():
            raise UnmappableError(tr("It names no variable."))
        name = _name(written)
        self.types[name] |= {kind}
        self._sets[name] += 1
        self._secrets.pop(name, None)
        return name

    def keep_constant(self, name: str, text: str) -> bool:
        """Make a variable that is set only once a default, which `--set` or a sheet can replace."""
        if self._earlier_sets[name] == 1:
            self.defaults[name] = text
        return name in self.defaults

    def keep_password(self, name: str, text: str) -> bool:
        """If the variable holds a password, let it stand for a secret from here on."""
        if text and (name in self._hidden or re.search(rf"(?i)({PASSWORD.pattern})\d*$", name)):
            self._secrets[name] = self.passwords.secret(text)
        return name in self._secrets

    def spare(self) -> str:
        """A name for an intermediate result."""
        return next(self._spare)

    def reference(self, written: str) -> tuple[Value, JsType]:
        name = _name(written)
        if kinds := self.types.get(name):
            return self._secrets.get(name, Variable(variable=name)), next(iter(kinds)) if len(kinds) == 1 else "unknown"
        if written == "nbsp":
            return "\N{NO-BREAK SPACE}", "text"
        if written.startswith("env:"):
            return Secret(secret=_name(written.removeprefix("env:"))), "text"
        if written.startswith("KEY_") or not re.fullmatch(r"[\w -]+", written):
            raise UnmappableError(tr("{reference} is not a variable that this test sets.", reference=f"${{{written}}}"))
        self.unset[name] = None
        return Variable(variable=name), "text"

    def interpolate(self, text: str, *, strip: bool = True) -> Value:
        """Selenium IDE trims each argument, and reads `\\n` as a line break."""
        pieces = REFERENCE.split(text.strip() if strip else text)
        return joined(self._in_text(piece) if place % 2 else _unescaped(piece) for place, piece in enumerate(pieces))

    def _in_text(self, written: str) -> Value:
        value, kind = self.reference(written)
        if kind in ("texts", "numbers", "window"):
            raise UnmappableError(tr("{reference} is a list or a window, not a text.", reference=f"${{{written}}}"))
        return value


def _name(written: str) -> str:
    name = re.sub(r"[^\w -]", "_", written.strip())
    return name if re.match(r"[^\W\d]", name) else f"_{name}"


def _unescaped(text: str) -> str:
    return re.sub(r"\\[\\nr]", lambda found: _ESCAPES[found[0]], text)
