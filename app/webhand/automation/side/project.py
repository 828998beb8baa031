"""A Selenium IDE project, as far as an import needs it."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.storage.atomic_files import read_limited
from webhand.storage.json_decoding import count_values, decode_json

MOST_MEGABYTES = 10
MOST_VALUES = 1_000_000
MOST_TESTS = 1000

Text = Annotated[str, BeforeValidator(lambda value: "" if value is None else value)]
Locators = Annotated[list[list[str]], Field(fail_fast=True), BeforeValidator(lambda value: value or [])]


class UnmappableError(Exception):
    """Says why no step does what a command does."""


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, defer_build=True)


class Command(_Part):
    command: Text
    target: Text = ""
    value: Text = ""
    comment: Text = ""
    targets: Locators = []
    """Each is a locator and its kind."""
    fallback_targets: Locators = Field(default=[], alias="fallbackTargets")
    opens_window: bool | None = Field(default=None, alias="opensWindow")
    window_name: Text = Field(default="", alias="windowHandleName")
    skip: bool | None = None
    number: int = 0
    """Its place in its test, from 1."""

    @property
    def name(self) -> str:
        return self.command.removeprefix("//").strip()

    @property
    def is_enabled(self) -> bool:
        return not (self.skip or self.command.startswith("//"))

    def __str__(self) -> str:
        return " | ".join(filter(None, [self.name, self.target, self.value]))


class Test(_Part):
    name: Text = ""
    commands: list[Command] = Field(fail_fast=True)


class Project(_Part):
    url: Text = ""
    tests: list[Test] = Field(fail_fast=True)


def read_project(path: Path) -> Project:
    """Raises `SetupError` if the file is damaged, too large, or no project."""
    content = read_limited(path, MOST_MEGABYTES)
    if count_values(content) > MOST_VALUES:
        raise too_large(path.name)
    document = decode_json(content, path.name, _damaged)
    if not isinstance(document, dict) or "tests" not in document:
        raise SetupError(
            tr("{name} is not a Selenium IDE project. Choose a .side file that Selenium IDE saved.", name=path.name)
        )
    try:
        project = Project.model_validate(document)
    except ValidationError as error:
        raise _damaged(path.name, _first_problem(error)) from error
    if not project.tests:
        raise SetupError(tr("{name} has no tests, so there is nothing to import.", name=path.name))
    if len(project.tests) > MOST_TESTS:
        raise too_large(path.name)
    return project


def too_large(name: str) -> SetupError:
    return SetupError(tr("{name} holds too many tests or commands. Split it into several projects.", name=name))


def _first_problem(error: ValidationError) -> str:
    place = error.errors()[0]["loc"]
    field = next(part for part in reversed(place) if isinstance(part, str))
    match [part + 1 for part in place if isinstance(part, int)]:
        case [test, command, *_]:
            words = tr('in test {test}, command {command}, "{field}" is missing or wrong', test=test, command=command)
        case [test]:
            words = tr('in test {test}, "{field}" is missing or wrong', test=test)
        case _:
            words = tr('"{field}" is missing or wrong')
    return words.replace("{field}", field)


def _damaged(name: str, why: str) -> SetupError:
    return SetupError(
        tr("{name} is damaged: {why}. Nothing was imported. Save it again from Selenium IDE.", name=name, why=why)
    )
