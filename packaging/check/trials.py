"""What an installed webhand must do. Each trial returns what it saw, or raises `TrialError`."""

import json
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from watching import Copy, Run, require

_SHOP = "webhand://demo/index.html"
_FREE_WORDING = "I would like to see the cheapest things first"
_FEATURE = 'Feature: Greeting\n  Scenario: Greet\n    When I click "Greet"\n    Then I should see "Hello there"\n'
_EMBEDDER_SETTINGS = "sentence_bert_config.json"
_PAGE = "<button onclick=\"this.after('Hello' + ' there')\">Greet</button>"
_SCREENSHOT = """import sys; from PySide6.QtGui import QGuiApplication as App
App([]).primaryScreen().grabWindow(0).save(sys.argv[1])"""
# AVX-512 by its registers or its EVEX prefix, which VNNI and BF16 share; AVX-VNNI; AMX.
_BEYOND_AVX2 = re.compile(r"%zmm|%k[0-7]\b|:\t62 (?:\w\w ){4}[\w ]*\t|vpdp|%tmm")


def main_job(copy: Copy) -> str:
    run, model = _follow_free_wording(copy)
    require(_has_started_models(run), "llama.cpp or the embedder was never loaded")
    return f"done with {model} and the embedder; {_sandbox(copy, run)}"


def pytorch(copy: Copy) -> str:
    """The catalogue's embedders run on NumPy. One that states no longest text is left to sentence-transformers."""
    folder = copy.work / "other-embedder"
    if not folder.exists():
        settings = next((copy.work / "models").glob(f"*/{_EMBEDDER_SETTINGS}"))
        shutil.copytree(settings.parent, folder, ignore=shutil.ignore_patterns(_EMBEDDER_SETTINGS))
    run, _ = _follow_free_wording(copy, WEBHAND_EMBEDDER=str(folder))
    require(_has_loaded(run, "libtorch_cpu"), "PyTorch was never loaded")
    return "done with an embedder on PyTorch"


def window(copy: Copy) -> str:
    program = copy.program if copy.hides_python else copy.program.with_name("webhand-window")
    with _display() as display, copy.running(program, DISPLAY=display) as run:
        search = ["xdotool", "search", "--onlyvisible", "--name", "webhand"]
        run.until(lambda: _output(*search, DISPLAY=display), "a window opened")
        run.until(lambda: copy.user == "root" or (True, True) in run.renderers, "a page had its sandbox")
        run.until(lambda: run.renderers and _has_started_models(run), "the browser and the models started")
        _output(sys.executable, "-c", _SCREENSHOT, copy.work / "window.png", DISPLAY=display)
        run.ask_to_end()
        require(run.status() == 0, f"it ended badly: {run.errors}")
        if copy.hides_python:
            entry = run.home / ".local/share/applications/webhand.desktop"
            require(entry.exists() and f"TryExec={program}\n" in entry.read_text(), "it is not in the menu")
    return f"opened and closed; {_sandbox(copy, run)}"


def without_namespaces(copy: Copy) -> str:
    """As on a system that forbids them, where Chromium must go on with the other layer of its sandbox."""
    command = ["run", "--headless", "--url", _SHOP, "--step", "Scroll down", "--step", "Wait 3 seconds"]
    with copy.running(copy.program, *command, walls=["--unshare-user", "--disable-userns"]) as run:
        require(run.status() == 0, run.errors)
    require((True, False) in run.renderers and (True, True) not in run.renderers, f"the sandbox: {run.renderers}")
    return "done; seccomp alone"


def gherkin(copy: Copy) -> str:
    """This reads webhand's own source, runs pytest in a child, and starts a Chrome that is no part of the bundle."""
    with _serving(copy.work / "site") as address:
        (feature := copy.work / "site" / "greeting.feature").write_text(_FEATURE)
        command: list[str | Path] = [
            "gherkin",
            feature,
            "--url",
            address,
            "--out",
            "test_it.py",
            "--headless",
            "--json",
        ]
        with copy.running(copy.program, *command, LD_LIBRARY_PATH="/the/persons/own") as run:
            require(run.status() == 0 and "1 passed" in json.loads(run.output)["pytest"], run.errors + run.output)
    inherited = run.environments.get("chromedriver", {})
    require(inherited.get("LD_LIBRARY_PATH") == "/the/persons/own", f"chromedriver was given {inherited}")
    require(not any(str(copy.program.parent) in text for text in inherited.values()), f"it was given {inherited}")
    return "pytest passed in Chrome, whose driver inherited nothing of the bundle"


def instructions(copy: Copy) -> str:
    """PyTorch, FAISS and NumPy choose their instructions as they run. llama.cpp has one set, fixed when it is built."""
    libraries = sorted(copy.program.parent.glob("_internal/llama_cpp/lib/*.so"))
    require(any(library.name == "libmtmd.so" for library in libraries), "libmtmd is missing")
    for library in libraries:
        code = _output("objdump", "--disassemble", "--insn-width=15", library)
        require(code and not _BEYOND_AVX2.search(code), f"{library.name} needs more than AVX2")
    return f"nothing beyond AVX2 in {', '.join(library.name for library in libraries)}"


OF_THE_BUNDLE = (pytorch, gherkin, instructions)


def _follow_free_wording(copy: Copy, **variables: str) -> tuple[Run, str]:
    """The run, and the name of its language model."""
    command = ["run", "--headless", "--json", "--url", _SHOP, "--step", _FREE_WORDING]
    with copy.running(copy.program, *command, walls=(), **variables) as run:
        require(run.status() == 0, run.errors)
        result = json.loads(run.output)
    require(result["status"] == "done" and "Lowest" in result["steps"][-1]["code"], f"it did: {result}")
    return run, result["model"]


def _has_started_models(run: Run) -> bool:
    return _has_loaded(run, "libllama") and _has_loaded(run, "/tokenizers/")


def _has_loaded(run: Run, library: str) -> bool:
    return any(library in path for path in run.libraries)


def _sandbox(copy: Copy, run: Run) -> str:
    if copy.user == "root":
        return "no sandbox for root"
    require((True, True) in run.renderers, f"the sandbox was not whole: {run.renderers}")
    return "sandbox on (namespaces and seccomp)"


def _output(*command: str | Path, **variables: str) -> str:
    environment = {"PATH": "/usr/bin:/bin", **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout


@contextmanager
def _display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def _serving(folder: Path) -> Iterator[str]:
    folder.mkdir(exist_ok=True)
    (folder / "index.html").write_text(_PAGE)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
