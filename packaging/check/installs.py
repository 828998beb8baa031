"""Proves that webhand works outside the checkout, however it was installed and whoever runs it. Linux only.

Run it as root with `.venv`'s Python. It needs the models, Debian's bubblewrap, and all that `launch.py test` installs.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import trials
from watching import ROOT, Copy, TrialError

from webhand.storage.folders import models_folder

WAYS = ("wheel", "git", "bundle")


def main() -> None:
    options = _parse_options()
    work: Path = options.work.absolute()
    work.mkdir(parents=True, exist_ok=True)
    _lend_models(work / "models", options.user)
    passed = []
    for way in options.ways:
        program = _copy_bundle(work) if way == "bundle" else _install(way, work, options.python)
        root, user = (Copy(program, name, work, hides_python=way == "bundle") for name in ("root", options.user))
        plan = [(trial, copy) for trial in (trials.main_job, trials.window) for copy in (root, user)]
        plan += [(trials.without_namespaces, user)]
        plan += [(trial, user) for trial in trials.OF_THE_BUNDLE if way == "bundle"]
        for trial, copy in plan:
            passed.append(_report(f"{way}, {copy.user}, {trial.__name__}", partial(trial, copy)))
            if (picture := work / "window.png").exists():
                picture.replace(work / f"{way}-{copy.user}.png")
    sys.exit(0 if all(passed) else 1)


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("user", help="an account that is not root")
    parser.add_argument("work", type=Path, help="a folder outside the checkout, which that account can reach")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    parser.add_argument("--python", default="/usr/bin/python3", help="one that the account can run")
    return parser.parse_args()


def _report(title: str, trial: Callable[[], str]) -> bool:
    try:
        print(f"ok      {title}: {trial()}", flush=True)
    except TrialError as error:
        print(f"FAILED  {title}: {error}", flush=True)
        return False
    return True


def _lend_models(folder: Path, user: str) -> None:
    if not folder.exists():
        shutil.copytree(models_folder(), folder, copy_function=_link, ignore=lambda *_: ["unfinished", "prefixes"])
        (folder / "prefixes").mkdir()
        for owned in (folder, folder / "prefixes"):
            shutil.chown(owned, user)


def _copy_bundle(work: Path) -> Path:
    if not (built := ROOT / "dist" / "webhand").exists():
        sys.exit("There is no bundle. Run: python3 packaging/launch.py bundle")
    folder = work / "a földer with spaces" / "webhand"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(built, folder, symlinks=True, copy_function=_link)
    return folder / "webhand"


def _install(way: str, work: Path, python: str) -> Path:
    """The wheel and git take turns in one environment, so that the gigabytes of libraries are installed once."""
    if not (venv := work / "venv").exists():
        _run(python, "-m", "venv", venv)
    if way == "wheel":
        shutil.rmtree(work / "wheel", ignore_errors=True)
        _run(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={work / 'wheel'}", folder=ROOT)
    source = next((work / "wheel").glob("*.whl")) if way == "wheel" else f"git+{ROOT.as_uri()}"
    compiled = [*ROOT.glob(".venv/set-up/wheels"), *ROOT.glob("build/bundle/llama-*")][:1]
    pinned = ["--constraint", str(ROOT / "packaging/requirements.lock"), *(f"--find-links={at}" for at in compiled)]
    _run(venv / "bin/pip", "uninstall", "--quiet", "--yes", "webhand", folder=work)
    _run(venv / "bin/pip", "install", "--quiet", "--no-compile", *pinned, source, folder=work)
    return venv / "bin" / "webhand"


def _run(*command: str | Path, folder: Path | None = None) -> None:
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if ended.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{ended.stderr}")


def _link(source: str, destination: str) -> None:
    try:
        os.link(source, destination)
    except OSError:  # another disk
        shutil.copy2(source, destination)


if __name__ == "__main__":
    main()
