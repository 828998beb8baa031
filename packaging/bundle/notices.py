"""LICENCES.txt: the terms of everything in the bundle."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from libraries import shipped

_TEXTS = Path(__file__).with_name("licences")
_TERMS = re.compile(r"(^|/)(licen[cs]es?/|(licen[cs]e|copying|notice|thirdpartynotices)[^/]*$)", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi")
_QT = """\
Qt and Qt for Python (PySide6 and Shiboken6) are used under the LGPL 3.0, whose text follows, along with the GPL 3.0
that it builds on. They are unchanged, and are separate files in the PySide6 and shiboken6 folders, which you may
replace. Their source is at https://download.qt.io/official_releases/.
Qt WebEngine holds Chromium. Its terms, and those of the other code inside Qt, are at
https://doc.qt.io/qt-6/qtwebengine-licensing.html and https://doc.qt.io/qt-6/licenses-used-in-qt.html."""
_OTHERS = """\
The icons are Material Design Icons, by Pictogrammers, under the Apache License 2.0.
The program that starts Python is PyInstaller's bootloader, whose exception to the GPL sets no terms for this bundle.
GCC's runtime libraries, such as libgomp, come under the GCC Runtime Library Exception."""


def write_notices(folder: Path, system_libraries: list[Path]) -> Path:
    sections = [*_packages(), _python(), *_qt(), *_system(system_libraries), ("Other parts", _OTHERS)]
    path = folder / "LICENCES.txt"
    path.write_text("\n".join(f"{'=' * 79}\n{title}\n{'=' * 79}\n{text}\n" for title, text in sections), "utf-8")
    return path


def is_gpl_only(licence: str) -> bool:
    """Whether the name or expression leaves no choice but the GPL."""
    choices = re.split(r" OR |; ", licence)
    return all(re.search(r"\bA?GPL|GNU (Affero )?General", choice) and " WITH " not in choice for choice in choices)


def _packages() -> Iterator[tuple[str, str]]:
    for name, package in sorted(shipped().items(), key=lambda item: item[0] != "webhand"):
        if is_gpl_only(licence := _declared_licence(package)):
            sys.exit(f"{name} is under {licence}, so the bundle cannot hold it.")
        files = [file for file in package.files or [] if _TERMS.search(file.as_posix()) and file.suffix not in _CODE]
        texts = dict.fromkeys(_read(Path(file.locate())) for file in files)
        yield f"{name} {package.version}: {licence}", "\n\n".join(texts) or "It comes with no text of its own."


def _declared_licence(package: metadata.Distribution) -> str:
    fields = package.metadata
    classified = [line.rpartition(":: ")[2] for line in fields.get_all("Classifier", []) if line.startswith("License")]
    named = [*fields.get_all("License-Expression", []), "; ".join(classified), *fields.get_all("License", [])]
    return next(filter(None, named), "see below").strip().partition("\n")[0]


def _python() -> tuple[str, str]:
    places = (Path(folder) / "LICENSE.txt" for folder in (sysconfig.get_path("stdlib"), sys.base_prefix))
    text = next(map(_read, filter(Path.exists, places)), "See https://docs.python.org/3/license.html.")
    return f"Python {platform.python_version()}: PSF-2.0", text


def _qt() -> Iterator[tuple[str, str]]:
    yield "Qt", _QT
    for name in ("LGPL-3.0", "GPL-3.0"):
        yield name, _read(_TEXTS / f"{name}.txt")


def _system(libraries: list[Path]) -> Iterator[tuple[str, str]]:
    by_terms: dict[str, list[str]] = {}
    for library in libraries:
        if not library.name.startswith("libpython"):
            by_terms.setdefault(_debian_terms(library), []).append(library.name)
    return ((", ".join(names), text) for text, names in by_terms.items())


def _debian_terms(library: Path) -> str:
    if shutil.which("dpkg-query"):
        search = ["dpkg-query", "--search", f"*/{library.resolve().name}"]
        package = subprocess.run(search, capture_output=True, text=True, check=False).stdout.partition(":")[0]
        if (file := Path("/usr/share/doc", package, "copyright")).is_file():
            return _read(file)
    return f"Taken unchanged from {platform.freedesktop_os_release()['PRETTY_NAME']}, which publishes the terms."


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace").strip()
