"""What an exported script has in place of webhand's other libraries, and of its files on disk.

`REPLACED` in `export/linker.py` lists the originals. These come first in the script, so only function bodies may use
webhand.
"""

import inspect
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from difflib import get_close_matches
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar, Self, get_args, get_origin

from webhand.automation.approval import risks_of
from webhand.automation.format import Automation
from webhand.core.models import Embedder
from webhand.core.risks import Risk
from webhand.core.sites import SiteRules, is_under
from webhand.text.dates import ENGLISH_MONTHS

RESOURCES: dict[str, str] = {}
DOMAINS: list[str] = []
APP_HANDLERS: dict[type, Any] = {}


class Record:
    """The part of a pydantic model that a replay uses. Required fields may be given by position."""

    model_fields: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        cls.model_fields = cls.model_fields | inspect.get_annotations(cls)

    def __init__(self, *required: Any, **given: Any) -> None:
        defaults = {name: getattr(type(self), name, ...) for name in self.model_fields}
        given |= zip((name for name in defaults if defaults[name] is ...), required, strict=False)
        fields = defaults | given
        if wrong := [name for name in fields if name not in defaults or fields[name] is ...]:
            raise TypeError(f"{type(self).__name__} lacks or does not take: {', '.join(wrong)}")
        vars(self).update({name: _built(self.model_fields[name], value) for name, value in fields.items()})

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return iter(vars(self).items())

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def model_copy(self, update: dict[str, Any]) -> Self:
        return type(self)(**vars(self) | update)

    def model_dump(self) -> Any:
        return json.loads(self.model_dump_json())

    def model_dump_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def model_validate_json(cls, text: str) -> Self:
        return cls(**json.loads(text))


def _built(kind: Any, value: Any) -> Any:
    """Data from a page script as tuples and records."""
    if isinstance(value, list):
        return tuple(_built(get_args(kind)[0] if get_origin(kind) is tuple else None, item) for item in value)
    return kind(**value) if isinstance(value, dict) and hasattr(kind, "model_fields") else value


def Field(default: Any = ..., default_factory: Callable[[], Any] | None = None, **limits: Any) -> Any:
    return default_factory() if default_factory else default


def field_validator(*fields: str, **options: Any) -> Callable[[Any], Any]:
    """The steps were validated before they were exported."""
    return lambda validator: validator


model_validator = field_validator


def resource_text(name: str) -> str:
    return RESOURCES[name]


def home_folder(*names: str) -> Path:
    return Path.cwd()


def load_settings() -> SimpleNamespace:
    return SimpleNamespace(sites=SiteRules())


def approved_risks(automation: Automation) -> tuple[Risk, ...]:
    """To run the script is to approve its steps."""
    return risks_of(automation)


def is_known_harmless(digest: str) -> bool:
    """With no model to ask, a press counts as a payment only where the page leaves no doubt."""
    return True


def note_harmless(digest: str) -> None: ...


class Receipt:
    """No note is kept of a download."""

    def __init__(self, *identity: str) -> None: ...

    def kept_file(self) -> None: ...

    def write(self, file: Path) -> None: ...


class EmbeddedDriver:
    """The script never runs in the built-in browser."""


def called_automations(automation: Automation, folder: object = None) -> dict[str, Automation]:
    """A step that runs another automation is never exported."""
    return {}


def one_time_code(*arguments: Any) -> None:
    """The script pauses for the code."""


def _suffixes() -> SimpleNamespace:
    """With no list of public suffixes, a host outside the automation's own domains is a site by itself."""
    return SimpleNamespace(privatesuffix=lambda host: next((each for each in DOMAINS if is_under(host, [each])), host))


# Words are compared as they are written: no ending is dropped, and no typo is forgiven.
_stemmer = SimpleNamespace(stemWords=list)


def misspelled(word: str, known: Iterable[str]) -> str | None:
    return word if word in known else None


def similarities(firsts: list[str], seconds: list[str], embedder: Embedder) -> Any:
    """The script's embedder raises the error that says why there are none."""
    return embedder.embed(firsts)


def nearest(wanted: str, texts: Iterable[str], limit: int = 5, least: float = 0) -> list[str]:
    return get_close_matches(wanted, dict.fromkeys(filter(None, texts)), limit, least)


def date_order(language: str) -> None:
    """The page's language settles no date or number, so one with two readings stops the script."""


decimal_mark = date_order


def _month_names(language: str) -> dict[str, int]:
    return ENGLISH_MONTHS


def _words_beside_dates() -> frozenset[str]:
    days = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
    return frozenset(["the", *days, *(day[:3] for day in days)])


def relative_day(text: str) -> date | None:
    shift = {"yesterday": -1, "today": 0, "tomorrow": 1}.get(text.strip().casefold())
    return None if shift is None else date.today() + timedelta(shift)
