"""Bring the translation catalogues up to date with the code, and list what is not translated.

    .venv/bin/python packaging/catalogues.py [LANGUAGE ...]

A language that has no catalogue yet gets one. The exit status is 1 while anything is left to translate.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, Message, pofile

ROOT = Path(__file__).resolve().parent.parent
SOURCES, FOLDER = ROOT / "app" / "webhand", ROOT / "resources" / "translations"
MARKERS = ("tr", "translatable")


def template() -> Catalog:
    """Every literal that is passed to `tr` or `translatable`. One with a count is its own plural."""
    catalogue = Catalog()
    for path in sorted(SOURCES.rglob("*.py")):
        for text, meaning, is_counted in _literals(ast.parse(path.read_bytes())):
            place = path.relative_to(SOURCES).as_posix(), 0
            catalogue.add((text, text) if is_counted else text, locations=[place], context=meaning or None)
    return catalogue


def updated(language: str, source: Catalog) -> Catalog:
    """The language's catalogue with the messages of the template, and with no others."""
    catalogue = Catalog(language, project="webhand", header_comment="", fuzzy=False)
    if (path := FOLDER / f"{language}.po").exists():
        with path.open("rb") as file:
            catalogue = pofile.read_po(file)
    catalogue.update(source, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        message.flags -= {"python-format", "python-brace-format"}  # `%n` and `{a name}` are neither.
    return catalogue


def untranslated(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id and (message.fuzzy or not all(forms(message)))]


def forms(message: Message) -> list[str]:
    return [message.string or ""] if isinstance(message.string, str | None) else list(message.string)


def source_of(message: Message) -> str:
    return message.id if isinstance(message.id, str) else message.id[0]


def save(catalogue: Catalog) -> None:
    FOLDER.mkdir(exist_ok=True)
    with (FOLDER / f"{catalogue.locale}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=120, ignore_obsolete=True, include_lineno=False)


def _literals(tree: ast.AST) -> Iterator[tuple[str, str, bool]]:
    """Babel's extractor would take `tr("{count}", count=n)` for a call with a meaning."""
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and ast.unparse(node.func) in MARKERS]
    for call in sorted(calls, key=lambda each: (each.lineno, each.col_offset)):
        text, meaning, *_ = (*(each.value if isinstance(each, ast.Constant) else "" for each in call.args), "", "")
        if text:
            yield str(text), str(meaning), len(call.args) > 2


def main(added: list[str]) -> int:
    source, left = template(), 0
    for language in sorted({*added, *(path.stem for path in FOLDER.glob("*.po"))}):
        save(catalogue := updated(language, source))
        for message in untranslated(catalogue):
            print(f"{language}: {message.locations[0][0]}: {source_of(message)!r}")
            left += 1
    print(f"{len(source)} messages in each catalogue. Left to translate: {left}.")
    return int(left > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
