"""The bundle's own code. A real bundle takes minutes to build, so `packaging/check/installs.py` tries that."""

import importlib
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

PACKAGING = Path(__file__).parents[2] / "packaging"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only the Linux bundle does this")


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING)
    monkeypatch.syspath_prepend(PACKAGING / "bundle")
    return importlib.import_module


def start(*arguments, **variables):
    command = [sys.executable, PACKAGING / "bundle" / "start.py", *arguments]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)


@linux_only
def test_the_program_stands_in_for_python_and_hands_on_the_persons_own_environment(tmp_path):
    (test := tmp_path / "test_child.py").write_text(
        "from os import environ\n"
        "def test():\n"
        "    assert environ['LD_LIBRARY_PATH'] == '/own'\n"
        "    assert not {'QT_PLUGIN_PATH', '_PYI_ARCHIVE_FILE'} & set(environ)\n"
    )
    marks = {"LD_LIBRARY_PATH": "/bundle:/own", "LD_LIBRARY_PATH_ORIG": "/own", "_PYI_ARCHIVE_FILE": "webhand"}
    ended = start("-P", "-m", "pytest", test, QT_PLUGIN_PATH="/bundle", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", **marks)
    assert "1 passed" in ended.stdout


def test_the_program_runs_no_other_module():
    ended = start("-P", "-m", "this")
    assert ended.returncode == 2
    assert "See webhand --help" in ended.stderr


@linux_only
def test_the_menu_entry_follows_the_bundle(load, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    for folder in (tmp_path / "Downloads", tmp_path / 'my "5%" $apps'):
        (folder / "_internal").mkdir(parents=True)
        shutil.copy(PACKAGING / "webhand.desktop", folder / "_internal")
        load("menu").add_to_menu(folder / "webhand")
        lines = (tmp_path / "applications" / "webhand.desktop").read_text().splitlines()
        entry = dict(line.split("=", 1) for line in lines[1:])
        words = shlex.split(entry["Exec"].replace("\\\\", "\\").replace("\\$", "$").replace("%%", "%"))
        assert words[-1] == entry["TryExec"] == str(folder / "webhand")
        assert entry["Icon"] == str(folder / "webhand.svg")


@linux_only
def test_libraries_under_the_gpl_are_left_out(load):
    installed = sysconfig.get_path("platlib")
    wanted = ["PySide6/Qt/lib/libQt6WebEngineCore.so.6", "PySide6/Qt/plugins/platforms/libqxcb.so", "torch/libc10.so"]
    unwanted = [
        "PySide6/Qt/lib/libQt6VirtualKeyboard.so.6",
        "PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so",
    ]
    binaries = [(place, f"{installed}/{place}", "BINARY") for place in (*wanted, *unwanted)]
    binaries += [(name, f"/usr/lib/{name}", "BINARY") for name in ("libreadline.so.8", "libssl.so.3")]
    kept, links = load("native").trimmed(binaries, [("libQt6VirtualKeyboard.so.6", unwanted[0], "SYMLINK")])
    assert [place for place, _, _ in (*kept, *links)] == [*wanted, "libssl.so.3"]


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("GPL-3.0-or-later", True),
        ("MIT AND AGPL-3.0-only", True),
        ("GNU General Public License v2 (GPLv2)", True),
        ("LGPL-3.0-only OR GPL-2.0-only", False),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", False),
        ("MIT", False),
    ],
)
def test_a_package_that_leaves_no_choice_but_the_gpl_is_known(load, licence, refused):
    assert load("notices").is_gpl_only(licence) == refused


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_the_icon_is_drawn_for_other_systems(load, system, tmp_path):
    picture = QImage(load("icon").program_icon(tmp_path, system))
    assert picture.width() >= 256
    assert picture.pixelColor(picture.width() // 2, picture.height() // 10).alpha() == 255
