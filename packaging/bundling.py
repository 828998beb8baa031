"""Builds the bundle, in an environment of its own: `.venv` keeps the llama.cpp that was compiled for this computer."""

import platform
import shutil
import sys
import tarfile
from pathlib import Path

import system_packages
from jobs import Job
from python_packages import Installer, create_venv
from workspace import SetupError, Workspace, say

# This makes pip write bytecode that is checked by its source's hash, since copying changes the source's date.
_LASTING_BYTECODE = {"SOURCE_DATE_EPOCH": "315532800"}


def build_bundle(root: Path, arguments: list[str]) -> None:
    if arguments not in ([], ["--no-archive"]):
        raise SetupError(f"bundle takes --no-archive or nothing, not “{' '.join(arguments)}”.")
    build, recipe, dist = root / "build" / "bundle", root / "packaging" / "bundle", root / "dist"
    workspace = Workspace(root, build / "venv", guard=recipe / "llama.cmake")
    with workspace.exclusively():
        _prepare(workspace, recipe)
        options: list[str | Path] = ["--noconfirm", "--workpath", build, "--distpath", dist]
        command = [workspace.program("pyinstaller"), *options, recipe / "webhand.spec"]
        Job("Collecting the bundle", command, workspace.record("bundle.log")).finish("Put right what it says above")
        bundle = dist / ("webhand.app" if sys.platform == "darwin" else "webhand")
        say(f"The bundle is {bundle if arguments else _archive(workspace, bundle)}")


def _prepare(workspace: Workspace, recipe: Path) -> None:
    create_venv(workspace)
    wanted = [*system_packages.QT, *system_packages.BUNDLING]
    workspace.once("system", wanted, lambda: system_packages.install(workspace, wanted))
    installer = Installer(workspace, _LASTING_BYTECODE)
    with installer.installing_portable_llama(recipe / "llama.cmake"):
        installer.install_libraries("bundle")
    installer.install_webhand_from_wheel()


def _archive(workspace: Workspace, bundle: Path) -> Path:
    name = f"webhand-{workspace.settings['project']['version']}-{platform.system()}-{platform.machine()}".lower()
    say("Compressing the bundle")
    if sys.platform == "win32":  # Elsewhere, zip would lose the links between libraries.
        return Path(shutil.make_archive(str(bundle.with_name(name)), "zip", bundle.parent, bundle.name))
    with tarfile.open(path := bundle.with_name(f"{name}.tar.gz"), "w:gz", compresslevel=6) as archive:
        archive.add(bundle, bundle.name, filter=_without_owner)
    return path


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member
