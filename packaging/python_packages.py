"""Fills `.venv`, at the versions in the lock file."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import system_packages
from jobs import Job
from workspace import SetupError, Workspace

LLAMA = "llama-cpp-python"
# The makers' own CPU builds. PyPI's torch for Linux brings gigabytes of CUDA, and its llama.cpp is source only.
TORCH_WHEELS = "https://download.pytorch.org/whl/cpu"
LLAMA_WHEELS = "https://abetlen.github.io/llama-cpp-python/whl/cpu"


def create_venv(workspace: Workspace) -> None:
    if workspace.python.exists() and workspace.program("pip").exists():
        return
    if not find_spec("ensurepip"):
        system_packages.install(workspace, ["python3-venv"])
    # Whatever was installed for a Python that has since gone is of no use.
    shutil.rmtree(workspace.venv, ignore_errors=True)
    job = Job("Creating .venv", [sys.executable, "-m", "venv", workspace.venv], workspace.record("venv.log"))
    job.finish("Install your system's venv package for Python")


def requirements(workspace: Workspace, *, testing: bool) -> list[str]:
    settings = tomllib.loads(workspace.pyproject.read_text(encoding="utf-8"))
    project = settings["project"]
    building = [*settings["build-system"]["requires"], "editables"]
    return [*project["dependencies"], *building, *(project["optional-dependencies"]["dev"] if testing else [])]


class Installer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._pins = workspace.lock.read_text(encoding="utf-8").splitlines()

    def install_libraries(self, *, testing: bool) -> None:
        """All but llama.cpp, and webhand itself."""
        workspace = self._workspace
        workspace.once("torch", self._pin("torch"), self._install_torch)
        self._install("libraries", "Installing libraries", requirements(workspace, testing=False))
        if testing:
            self._install("tools", "Installing test tools", requirements(workspace, testing=True))
        arguments = ["install", "--no-deps", "--no-build-isolation", "--editable", str(workspace.root)]
        inputs = arguments, workspace.pyproject.read_bytes()
        workspace.once("webhand", inputs, lambda: self._pip("webhand", "Installing webhand", *arguments).finish())

    @contextmanager
    def installing_llama(self) -> Iterator[bool]:
        """Compile llama.cpp, if it must be, while the block runs. Gives whether it is compiling."""
        workspace, pin = self._workspace, self._pin(LLAMA)
        if workspace.is_done("llama", pin) or self._has_llama() or self._takes_prebuilt_llama():
            yield False
            workspace.once("llama", pin, self._install_llama)
            return
        _require_compiler(workspace)
        wheels = workspace.record("wheels")
        arguments = ["wheel", "--verbose", "--no-deps", "--wheel-dir", str(wheels), "--find-links", str(wheels), pin]
        if os.environ.get("CMAKE_ARGS"):
            arguments.append("--no-cache-dir")  # pip would take an earlier build, whatever its options were
        with self._pip("compiler", "Compiling llama.cpp (about ten minutes)", *arguments) as compiler:
            yield True
            compiler.finish("Check that a C++ compiler works and that the disk has room")
        workspace.once("llama", pin, lambda: self._install_llama("--find-links", str(wheels)))

    def _install(self, step: str, title: str, wanted: list[str]) -> None:
        wanted = [requirement for requirement in wanted if not requirement.startswith(LLAMA)]
        self._workspace.once(step, (wanted, self._pins), lambda: self._pip_install(step, title, *wanted).finish())

    def _install_torch(self) -> None:
        source = ["--index-url", TORCH_WHEELS] if sys.platform == "linux" and not self._has_own_index else []
        self._pip_install("torch", "Installing PyTorch", "--no-deps", *source, "torch").finish()

    def _install_llama(self, *source: str) -> None:
        self._pip_install("llama", "Installing llama.cpp", *source, "--only-binary", LLAMA, LLAMA).finish()

    def _takes_prebuilt_llama(self) -> bool:
        """Those who set CMAKE_ARGS want a build of their own, such as one for their GPU."""
        if os.environ.get("CMAKE_ARGS"):
            return False
        source = [] if self._has_own_index else ["--extra-index-url", LLAMA_WHEELS]
        arguments = [*source, "--only-binary", LLAMA, LLAMA]
        if not self._pip_install("llama", "Looking for a ready-made llama.cpp", *arguments).succeeds():
            return False
        if self._has_llama():
            return True
        self._pip("llama", "Removing it: it does not run on this computer", "uninstall", "--yes", LLAMA).finish()
        return False

    def _has_llama(self) -> bool:
        version = self._python("-c", "import llama_cpp; llama_cpp.llama_backend_init(); print(llama_cpp.__version__)")
        return f"{LLAMA}=={version.strip()}" == self._pin(LLAMA)

    @cached_property
    def _has_own_index(self) -> bool:
        return bool(re.search(r"index-url|find-links|no-index", self._python("-m", "pip", "config", "list")))

    def _pin(self, name: str) -> str:
        return next(pin for pin in self._pins if pin.startswith(f"{name}=="))

    def _pip_install(self, step: str, title: str, *arguments: str) -> Job:
        return self._pip(step, title, "install", "--constraint", str(self._workspace.lock), *arguments)

    def _pip(self, step: str, title: str, *arguments: str) -> Job:
        command: list[str | Path] = [self._workspace.python, "-m", "pip", "--disable-pip-version-check", *arguments]
        variables = {"CMAKE_BUILD_PARALLEL_LEVEL": os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))}
        return Job(title, command, self._workspace.record(f"{step}.log"), variables)

    def _python(self, *arguments: str) -> str:
        return subprocess.run([self._workspace.python, *arguments], capture_output=True, text=True, check=False).stdout


def _require_compiler(workspace: Workspace) -> None:
    # On Windows the build finds Visual Studio by itself, and says so if there is none.
    if sys.platform == "win32" or any(map(shutil.which, [os.environ.get("CXX") or "c++", "g++", "clang++"])):
        return
    if not system_packages.has_apt():
        raise SetupError(
            "A C++ compiler is needed. Install one (macOS: xcode-select --install; Fedora: sudo dnf install gcc-c++), "
            "then run the same command again."
        )
    system_packages.install(workspace, system_packages.COMPILER)
