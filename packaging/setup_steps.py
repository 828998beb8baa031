"""The order of set-up. Each step is skipped when it was finished before, so an interrupted set-up carries on."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import system_packages
from jobs import Job
from python_packages import Installer, create_venv
from workspace import SetupError, Workspace, digest, say


def set_up(workspace: Workspace, *, testing: bool, models: bool) -> None:
    with workspace.exclusively():
        create_venv(workspace)
        workspace.once("system", system_packages.QT, lambda: system_packages.install(workspace, system_packages.QT))
        needs_models = models and not _has_models(workspace)
        installer = Installer(workspace)
        with installer.installing_llama() as compiling:
            installer.install_libraries("dev" if testing else None)
            installer.install_webhand_in_place()
            if testing:
                _install_test_programs(workspace)
            if compiling and needs_models:  # a failure here is met again below
                subprocess.call([workspace.program("webhand"), "models", "get", "--download-only"], stdout=sys.stderr)
        _compile_sources(workspace)
        if needs_models:
            _get_models(workspace, required=testing)


def _compile_sources(workspace: Workspace) -> None:
    """Where Python is told to keep no bytecode, every start would otherwise compile the app anew."""
    sources = workspace.root / "app"
    changes = sorted((str(file), file.stat().st_mtime_ns) for file in sources.rglob("*.py"))
    workspace.once("bytecode", changes, lambda: subprocess.call([workspace.python, "-m", "compileall", "-qq", sources]))


def _models_record(workspace: Workspace) -> Path:
    """Where `webhand models get` said that the models are. Each models folder has a record of its own."""
    return workspace.record(f"models-{digest(os.environ.get('WEBHAND_MODELS'))}.json")


def _has_models(workspace: Workspace) -> bool:
    try:
        rows = json.loads(_models_record(workspace).read_bytes())["models"]
    except (OSError, ValueError):
        return False
    return all(Path(row["path"]).exists() for row in rows)


def _get_models(workspace: Workspace, *, required: bool) -> None:
    say("Getting the models")
    with _models_record(workspace).open("wb") as listing:
        failed = subprocess.call([workspace.program("webhand"), "models", "get", "--json"], stdout=listing)
    if failed and required:
        raise SetupError("The tests need the models. See the message above, then run the same command again.")
    if failed:
        say("Going on without the models. The next launch tries again.")


def _install_test_programs(workspace: Workspace) -> None:
    """Only some tests need these, so the others still run without them."""
    wanted = system_packages.TESTS
    for step, inputs, install in [
        ("test-system", wanted, lambda: system_packages.install(workspace, wanted)),
        ("llama-server", shutil.which("micromamba"), lambda: _install_llama_server(workspace)),
    ]:
        try:
            workspace.once(step, inputs, install)
        except SetupError as error:
            say(str(error))


def _install_llama_server(workspace: Workspace) -> None:
    tools = workspace.venv / "tools"
    if shutil.which("micromamba") and not shutil.which("llama-server") and not (tools / "bin/llama-server").exists():
        command = ["micromamba", "create", "--yes", f"--prefix={tools}", "--channel=conda-forge", "llama.cpp=*=cpu*"]
        Job("Installing llama-server", command, workspace.record("llama-server.log")).finish()
