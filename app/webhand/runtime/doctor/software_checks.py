"""Checks on what webhand is built on: libraries, the processor, and the browser's sandbox."""

import os
import platform
import re
import shutil
import subprocess
import sys
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path

from webhand.core.i18n import tr
from webhand.core.processes import IS_BUNDLE
from webhand.core.system import sandbox_obstacle
from webhand.inference.hardware import check_processor, thread_count
from webhand.runtime.doctor.report import Finding

QT_PARTS = ("lib/libQt6WebEngineCore.so.6", "lib/libQt6Widgets.so.6")
QT_DISPLAY_PARTS = ("plugins/platforms/libqxcb.so",)
IRREGULAR_PACKAGES = {
    "libglib-2.0": "libglib2.0-0",
    **dict.fromkeys(("libnss3", "libnssutil3", "libsmime3"), "libnss3"),
    **dict.fromkeys(("libnspr4", "libplc4", "libplds4"), "libnspr4"),
}


def python_libraries(topic: str) -> Finding:
    if IS_BUNDLE:
        return Finding(topic, "ok", tr("They come with this copy of webhand."))
    needed = [need for need in metadata.requires("webhand") or () if ";" not in need]
    if unmet := [need for need in needed if not _is_met(need)]:
        quoted = " ".join(f'"{need}"' for need in unmet)
        cure = tr(
            "Install webhand again, or run: {executable} -m pip install {quoted}",
            executable=sys.executable,
            quoted=quoted,
        )
        return Finding(topic, "problem", tr("Missing, or of another version: {unmet}.", unmet=", ".join(unmet)), cure)
    return Finding(
        topic,
        "ok",
        tr(
            "All {needed} are installed, for Python {python_version}.",
            needed=len(needed),
            python_version=platform.python_version(),
        ),
    )


def system_libraries(topic: str) -> Finding:
    if sys.platform != "linux":
        return Finding(topic, "ok", tr("This system needs none."))
    if not shutil.which("ldd"):
        return Finding(topic, "note", tr("They were not checked, because this system has no ldd."))
    essential = _missing_for(QT_PARTS)
    if not (missing := sorted({*essential, *_missing_for(QT_DISPLAY_PARTS)})):
        return Finding(topic, "ok", tr("The window and the browser have all that they need."))
    packages = " ".join(dict.fromkeys(map(debian_package, missing)))
    cure = tr("Install them. On Debian or Ubuntu, run: sudo apt-get install {packages}", packages=packages)
    is_needed = essential or os.environ.get("DISPLAY")
    return Finding(
        topic, "problem" if is_needed else "note", tr("Missing: {missing}.", missing=", ".join(missing)), cure
    )


def processor(topic: str) -> Finding:
    check_processor()
    cores = tr("Cores that the models use: {count}.", count=thread_count())
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return Finding(topic, "ok", f"{platform.machine()}. {cores}")
    if import_module("numpy._core._multiarray_umath").__cpu_features__["AVX2"]:
        return Finding(topic, "ok", tr("It has AVX2. {cores}", cores=cores))
    detail = tr("It has no AVX2, so a model is very slow here, or does not start.")
    cure = tr("Use a model on a server. Recording and replay work without a model.")
    return Finding(topic, "note", detail, cure)


def sandbox(topic: str) -> Finding:
    if obstacle := sandbox_obstacle():
        return Finding(topic, "note", obstacle)
    return Finding(topic, "ok", tr("It is on."))


def debian_package(library: str) -> str:
    """Debian names a library's package after its file: `libxcb-cursor.so.0` is in `libxcb-cursor0`."""
    name, _, version = library.lower().partition(".so")
    return IRREGULAR_PACKAGES.get(name) or f"{name}{'-' if name[-1].isdigit() else ''}{version.lstrip('.')}"


def _is_met(requirement: str) -> bool:
    name, pinned = re.findall(r"^([\w.-]+)(?:.*==([\w.]+))?", requirement)[0]
    try:
        return metadata.version(name).startswith(pinned)
    except metadata.PackageNotFoundError:
        return False


def _missing_for(parts: tuple[str, ...]) -> list[str]:
    spec = find_spec("PySide6")
    folders = (spec and spec.submodule_search_locations) or ()
    files = [file for folder in folders for part in parts if (file := Path(folder, "Qt", part)).exists()]
    listing = subprocess.run(["ldd", *files], capture_output=True, text=True, check=False).stdout
    return re.findall(r"(\S+) => not found", listing)
