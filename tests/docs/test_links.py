"""Whatever the manual points at is there."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import pytest

from support.manual import PAGES, ROOT, manual_page

SOURCE_FILE = re.compile(r"(?<![\w./~-])(?:[\w-]+/)+[\w-]+\.(?:py|js|toml|qss|md)\b")

every_page = pytest.mark.parametrize("page", PAGES, ids=str)


def linked_files(page):
    """Each with its anchor."""
    local = (parts for parts in map(urlsplit, page.links) if not parts.scheme)
    return [((page.path.parent / unquote(link.path or page.path.name)).resolve(), link.fragment) for link in local]


@cache
def source_files():
    folders = ("app", "benchmarks", "docs", "models", "packaging", "resources", "tests")
    return [file.as_posix() for folder in folders for file in (ROOT / folder).rglob("*.*")]


@every_page
def test_links_and_pictures_resolve(page):
    anchors = {each.path: each.anchors for each in PAGES}
    links = linked_files(page)
    assert [file for file, _ in links if not file.exists()] == []
    assert [f"{file.name}#{anchor}" for file, anchor in links if anchor and anchor not in anchors[file]] == []


@every_page
def test_source_files_that_are_named_exist(page):
    named = SOURCE_FILE.findall(" ".join([*page.code, *(block.text for block in page.written_in("sh"))]))
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in source_files())] == []


def test_the_readme_leads_to_every_page():
    readme = manual_page("README.md")
    linked = {readme.path, *(file for file, _ in linked_files(readme))}
    assert [str(page) for page in PAGES if page.path not in linked] == []


def test_every_picture_is_shown():
    shown = {file for page in PAGES for file, _ in linked_files(page)}
    assert [picture.name for picture in (ROOT / "docs" / "images").glob("*.*") if picture not in shown] == []
