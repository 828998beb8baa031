"""The compiled libraries in the bundle. Qt's and the system's are kept by name, so none under the GPL slips in."""

import re
import sys
import sysconfig
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

Entry = tuple[str, str, str]
"""As PyInstaller lists a file: its place in the bundle, its source or a link's target, and its kind."""

_QT_LIBRARIES = {  # all under the LGPL
    *("Core", "DBus", "Gui", "Network", "OpenGL", "Positioning", "PrintSupport", "Svg", "SvgWidgets", "Widgets"),
    *("Qml", "QmlMeta", "QmlModels", "QmlWorkerScript", "Quick", "QuickWidgets"),
    *("WebChannel", "WebEngineCore", "WebEngineWidgets", "WaylandClient", "XcbQpa"),
}
_QT_PLUGINS = (
    *(f"platforms/*q{name}.*" for name in ("xcb", "wayland", "offscreen", "windows", "cocoa")),
    *(f"imageformats/*q{name}.*" for name in ("gif", "ico", "jpeg", "svg", "webp")),
    *("platforminputcontexts/*compose*", "platforminputcontexts/*ibus*", "platformthemes/*"),
    *("iconengines/*", "styles/*", "tls/*", "xcbglintegrations/*"),
    *("wayland-decoration-client/*", "wayland-shell-integration/*xdg*", "wayland-graphics-integration-client/*-egl.*"),
)
# What Python and llama.cpp need, and the small libraries that Qt needs and a desktop may lack. All else must be the
# computer's own: its graphics drivers, fonts and certificates go with its own versions.
_FOR_PYTHON = ("libpython3", "libbz2", "libcrypto", "libffi", "libgomp", "liblzma", "libsqlite3", "libssl", "libuuid")
_FOR_QT = (
    *(f"libxcb-{name}" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "shape", "util", "xkb")),
    *("libxkbcommon", "libxkbcommon-x11", "libxkbfile"),
)
_QT_LIBRARY = re.compile(r"(?:^|/)(?:lib)?Qt6(\w+)\.|/Qt(\w+)\.framework/")


def trimmed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    binaries = list(filter(_is_wanted, binaries))
    return binaries, [*filter(_is_wanted, datas), *_links_for_qt(binaries)]


def from_system(binaries: list[Entry]) -> list[Path]:
    return sorted(Path(entry[1]) for entry in binaries if _is_from_system(entry))


def _is_wanted(entry: Entry) -> bool:
    place, source, kind = entry
    path = PurePath(source if kind == "SYMLINK" and "/" not in place else place).as_posix()
    if library := _QT_LIBRARY.search(path):
        return (library[1] or library[2]) in _QT_LIBRARIES
    if path.startswith("PySide6/") and (plugin := path.partition("/plugins/")[2]):
        return any(fnmatchcase(plugin, pattern) for pattern in _QT_PLUGINS)
    return not _is_from_system(entry) or _stem(place) in (*_FOR_PYTHON, *_FOR_QT)


def _is_from_system(entry: Entry) -> bool:
    """Windows and macOS have none: PyInstaller leaves their own libraries out."""
    _, source, kind = entry
    is_installed = Path(source).resolve().is_relative_to(Path(sysconfig.get_path("platlib")).resolve())
    return sys.platform == "linux" and kind == "BINARY" and not is_installed


def _links_for_qt(binaries: list[Entry]) -> list[Entry]:
    """Chromium's processes start without the bundle's library path, and look for libraries only beside Qt's."""
    names = [place for place, _, _ in binaries if _stem(place) in _FOR_QT]
    return [(f"PySide6/Qt/lib/{name}", f"../../../{name}", "SYMLINK") for name in names]


def _stem(name: str) -> str:
    return name.partition(".")[0]
