"""Automations as a Selenium script, or as pytest tests, that run without webhand.

The file holds the steps, then a copy of the code and the page scripts that replay them, then the elements.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from textwrap import indent
from typing import Literal

from webhand.automation.format import Automation, Collect
from webhand.automation.sign_in import signs_in
from webhand.automation.step_tree import walk
from webhand.automation.steps.handlers import APP_HANDLERS
from webhand.automation.variables import field_label
from webhand.automation.wording import step_words
from webhand.browser.scripts import scripts_needed_by
from webhand.core.codegen import literal
from webhand.core.errors import SetupError
from webhand.core.i18n import tr
from webhand.core.record import Record
from webhand.core.resources import resource_path, resource_text
from webhand.core.sites import host_of, is_under, site_of
from webhand.core.strings import one_line
from webhand.core.targets import Target
from webhand.core.values import fresh_name
from webhand.export.linker import STAND_INS, Linked, Symbol, link
from webhand.storage.atomic_files import write_atomically
from webhand.storage.profiles import BROWSERS, cookie_hosts

LINE_WIDTH = 120
_SCRIPT_USAGE = "Run it with: python FILE [--headless] [--url URL] [--set NAME=VALUE]"
_TEST_USAGE = "Run it with pytest. SHOW_BROWSER=1 shows the window, and START_URL replaces the first address."
_FIXTURE = """\
@pytest.fixture
def driver():
    with open_chrome(headless=not os.environ.get("SHOW_BROWSER")) as chrome:
        yield chrome"""


def export_automation(automation: Automation, kind: Literal["selenium", "pytest"], path: Path) -> None:
    source = selenium_script(automation) if kind == "selenium" else pytest_file(automation.name, [automation])
    write_atomically(path, source.encode())


def sign_in_warning(automation: Automation) -> str:
    """Empty unless a sign-in that webhand's browser keeps may be what lets the automation work."""
    site = host_of(automation.start)
    if signs_in(automation) or not any(is_under(site, cookie_hosts(browser)) for browser in BROWSERS):
        return ""
    return tr(
        "You may be signed in to {site} here, but exported code starts signed out. If the site needs a sign-in, "
        "add steps that sign in, and export again.",
        site=site,
    )


def selenium_script(automation: Automation) -> str:
    writer = _Writer()
    steps = f"def automation():\n    return {writer.automation(automation)}"
    return writer.module(automation.name, _SCRIPT_USAGE, steps, 'if __name__ == "__main__":\n    main(automation())')


def pytest_file(title: str, automations: Sequence[Automation], *, checks_decide: bool = False) -> str:
    """One test for each automation, each in a fresh browser. With `checks_decide`, a test may expect a refusal."""
    writer = _Writer()
    tests: dict[str, str] = {}
    more = ", checks_decide=True" if checks_decide else ""
    for automation in automations:
        name = _identifier(automation.name, set(tests))
        tests[name] = (
            f"def test_{name}(driver):\n"
            "    variables = {}  # Values to use in place of the defaults below.\n"
            f"    automation = {writer.automation(automation)}\n"
            f'    replay(driver, automation, variables, start=os.environ.get("START_URL"){more})'
        )
    return writer.module(title, _TEST_USAGE, "\n\n\n".join(tests.values()), _FIXTURE, "\nimport pytest")


class _Writer:
    """Writes records as Python, with a named constant for each target."""

    def __init__(self) -> None:
        self._targets: dict[Target, str] = {}
        self._taken = {name.lower() for name in copied_code().names.values() if name.isupper()}
        self._domains: set[str] = set()

    def automation(self, automation: Automation) -> str:
        _check_exportable(automation)
        self._domains.add(site_of(automation.start).removeprefix("http://"))
        return indent(self._record(automation, 2), "    ").lstrip()

    def module(self, title: str, usage: str, steps: str, ending: str, more_imports: str = "") -> str:
        title = one_line(title).replace("\\", "\\\\").replace('"', '\\"')
        heading = f'"""{title}\n\nExported by webhand. It needs only Python 3.11, selenium and Chrome.\n{usage}\n"""'
        targets = (f"{name} = {self._record(target, 0)}" for target, name in self._targets.items())
        parts = [
            f"{heading}\n\n{copied_code().imports}{more_imports}",
            steps,
            f"# What follows, up to the elements at the end, is copied from webhand.\n\n{copied_code().definitions}",
            _resources(),
            "\n".join(["# The elements", f"DOMAINS += {sorted(self._domains)}", *targets]),
            ending,
        ]
        return "\n\n\n".join(parts) + "\n"

    def _value(self, value: object, depth: int) -> str:
        match value:
            case Target():
                if value not in self._targets:
                    self._taken.add(name := _identifier(field_label(value), self._taken))
                    self._targets[value] = name.upper()
                return self._targets[value]
            case Record():
                return self._record(value, depth)
            case str():
                return literal(value)
            case dict():
                entries = [f"{literal(key)}: {self._value(each, depth + 1)}" for key, each in value.items()]
                return _bracketed("{", entries, "}", depth)
            case tuple():
                items = [self._value(item, depth + 1) for item in value if getattr(item, "enabled", True)]
                return _bracketed("[", items, "]", depth)
        return repr(value)

    def _record(self, record: Record, depth: int) -> str:
        """Required fields are given by position, and defaults are left out."""
        kind = type(record)
        required = [self._value(value, depth + 1) for name, value in record if kind.model_fields[name].is_required()]
        optional = [
            f"{name}={self._value(value, depth + 1)}"
            for name, value in record
            if not (field := kind.model_fields[name]).is_required()
            and value != field.get_default(call_default_factory=True)
        ]
        return _bracketed(
            f"{copied_code().names[Symbol(kind.__module__, kind.__name__)]}(", required + optional, ")", depth
        )


def _check_exportable(automation: Automation) -> None:
    if not automation.start or automation.start.startswith("webhand:"):
        raise SetupError(
            tr(
                "{name} does not start on a website that Chrome can open. Give it a start address.",
                name=automation.name,
            )
        )
    refused = [step for _, step in walk(automation.steps, enabled_only=True) if type(step) in APP_HANDLERS]
    if refused:
        raise SetupError(
            tr(
                "These steps work only in webhand, and cannot be written as a script: {steps}. Switch them off to "
                "export the rest, or run this with: {command}",
                steps=", ".join(f"“{step_words(step)[:80]}”" for step in refused),
                command="webhand replay FILE" + " --out SHEET" * any(isinstance(step, Collect) for step in refused),
            )
        )


@cache
def copied_code() -> Linked:
    """The part of webhand that every exported file carries."""
    own = [Symbol("export.runner", name) for name in ("main", "replay", "open_chrome")]
    filled = [Symbol(STAND_INS, name) for name in ("RESOURCES", "DOMAINS")]
    roots = [*own, *filled, Symbol("os"), Symbol(Automation.__module__, Automation.__name__)]
    return link(roots, reserved=("automation", "driver", "pytest"))


@cache
def _resources() -> str:
    """The page scripts, prompts and word lists that the copied code names."""
    root, named, files = resource_path(""), copied_code().strings, set()
    for path in [*root.glob("scripts/*.js"), *root.glob("scripts/executor/*.js"), *root.rglob("*.toml")]:
        file = path.relative_to(root).as_posix()
        name = file.partition("/")[2].removesuffix(path.suffix)
        if named & {file, name, path.stem}:
            files |= {f"scripts/{each}.js" for each in scripts_needed_by(name)} if path.suffix == ".js" else {file}
    return "\n".join(f"RESOURCES[{literal(file)}] = {resource_text(file)!r}" for file in sorted(files))


def _identifier(label: str, taken: set[str]) -> str:
    """A plain ASCII name for Python."""
    return fresh_name(unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode(), taken)


def _bracketed(opening: str, parts: list[str], closing: str, depth: int) -> str:
    """On one line if it fits, or else with a line for each part."""
    line = f"{opening}{', '.join(parts)}{closing}"
    if len(line) + 4 * depth <= LINE_WIDTH and "\n" not in line:
        return line
    return "\n".join([opening, *(indent(f"{part},", "    ") for part in parts), closing])
