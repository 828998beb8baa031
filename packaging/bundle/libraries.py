"""The Python code in the bundle.

webhand and its libraries go in as the files that pip installed. Many import by name, or read their own source or
metadata, which PyInstaller's analysis cannot see. So it is left only Qt and the standard library to collect.
"""

import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from importlib import metadata
from importlib.util import find_spec

from dependencies import installed_for

_QT_PACKAGES = ("pyside6", "shiboken6")
_UNUSED_FILES = (
    *("../*", "*.pth", "*/direct_url.json", "*/tests/*", "*/include/*", "*.a"),
    *("bin/*", "include/*", "lib/*", "lib64/*"),  # llama.cpp's second copy of itself
    *("torch/bin/*", "torch/share/*", "torch/test/*", "torch/lib/*test.*", "qtawesome/fonts/*"),
)
_USED_AFTER_ALL = ("torch/bin/torch_shm_manager", "qtawesome/fonts/materialdesignicons6-*")
_UNUSED_QT = ("QtOpenGL", "QtPositioning", "QtQml", "QtQuick", "QtQuickWidgets")  # Qt uses them without Python
_UNUSED_STANDARD = {
    *("readline", "dbm", "_dbm", "_gdbm"),  # these link to libraries under the GPL
    *(
        "antigravity",
        "this",
        "test",
        "distutils",
        "ensurepip",
        "venv",
        "lib2to3",
        "pydoc_data",
        "nis",
        "crypt",
        "_crypt",
    ),
    *("curses", "_curses", "_curses_panel", "idlelib", "tkinter", "_tkinter", "turtle", "turtledemo"),
}


@cache
def shipped() -> dict[str, metadata.Distribution]:
    return installed_for(["webhand"])


def files() -> list[tuple[str, str]]:
    """Each file's path, and its folder in the bundle."""
    return [(str(file.locate()), str(file.parent)) for file in _installed_files() if _is_used(file.as_posix())]


def not_analysed() -> list[str]:
    whole = {name for file in _installed_files() if (name := file.parts[0].partition(".")[0]).isidentifier()}
    return sorted({*whole, *_UNUSED_STANDARD, *(f"PySide6.{module}" for module in _UNUSED_QT)})


def qt_modules() -> list[str]:
    sources = [file.read_text("utf-8") for file in shipped()["webhand"].files or [] if file.suffix == ".py"]
    return sorted({module for source in sources for module in re.findall(r"\bPySide6\.Qt\w+", source)})


def standard_modules() -> list[str]:
    """Nearly all, since nothing has analysed which of them the libraries import."""
    from PyInstaller.utils.hooks import collect_submodules

    present = filter(None, map(find_spec, sorted(sys.stdlib_module_names - _UNUSED_STANDARD)))
    return [
        module
        for spec in present
        for module in (collect_submodules(spec.name, _is_no_test) if spec.submodule_search_locations else [spec.name])
    ]


def _installed_files() -> Iterator[metadata.PackagePath]:
    for name, package in shipped().items():
        if not name.startswith(_QT_PACKAGES):
            yield from package.files or []


def _is_used(path: str) -> bool:
    def matches(patterns: tuple[str, ...]) -> bool:
        return any(fnmatchcase(path, pattern) for pattern in patterns)

    return matches(_USED_AFTER_ALL) or not matches(_UNUSED_FILES)


def _is_no_test(module: str) -> bool:
    return not re.search(r"\.(tests?|__main__)(\.|$)", module)
