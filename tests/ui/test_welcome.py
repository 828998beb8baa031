"""The first run, with no model on the computer and a hub on loopback."""

import shutil
import threading
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from huggingface_hub import constants
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from support.hub import files_of
from support.stand_in import StandIn
from webhand.automation.library import Library
from webhand.core.errors import SetupError
from webhand.inference import catalog, files
from webhand.inference.catalog import resolve
from webhand.inference.warm_up import EVERYDAY_PROMPTS
from webhand.runtime import models
from webhand.storage.settings import load_settings

DEFAULT, _, FALLBACK = catalog.defaults("language")
EMBEDDER, SPARE_EMBEDDER = catalog.defaults("embedder")
EMBEDDER_FILES = {"config.json": b"{}", "modules.json": b"[]", "model.safetensors": b"weights"}


class EmbedderIfThere(StandIn):
    """A real one would refuse the hub's made-up weights."""

    def __init__(self, choice, stop):
        self.choice = choice

    def load(self):
        if not (chosen := resolve("embedder", self.choice)).path:
            raise SetupError(chosen.notice)
        self.name, self.loaded = chosen.name, True


@pytest.fixture
def newcomer(open_window, empty_models, site, monkeypatch):
    """Opens the window on a computer with 8 GB."""
    memory = psutil.virtual_memory()._replace(total=8 * 2**30, available=4 * 2**30)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(constants, "ENDPOINT", site.url(""))
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", site.url("/{repo_id}/resolve/{revision}/{filename}"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(models, "open_embedder", EmbedderIfThere)
    monkeypatch.setenv("WEBHAND_THREADS", "1")
    return lambda: open_window(None)


@pytest.fixture
def slow_hub(hub, tiny_gguf):
    """It gives half of the model. Asked for the rest, it hangs until `go_on` is set, and then gives nothing."""

    def spoil(part):
        if len(part) == len(content):
            return part[: len(part) // 2]
        if part in EMBEDDER_FILES.values():
            return part
        hub.go_on.wait(120)
        return b""

    content, hub.go_on, hub.spoil = tiny_gguf.read_bytes(), threading.Event(), spoil
    hub.publish(DEFAULT.repo, {DEFAULT.files[0]: content})
    hub.publish(EMBEDDER.repo, EMBEDDER_FILES)
    yield hub
    hub.go_on.set()


def test_recording_and_replay_work_during_a_download_that_outlasts_a_restart(
    newcomer, slow_hub, tiny_gguf, empty_models
):
    user = newcomer()
    user.see("Llama 3.2 3B · 2.0 GB\nRecommended for this computer’s 8 GB of memory")
    user.find("Licence: Llama 3.2 Community License")
    assert ("webhand models" in user.words(), slow_hub.requests) == (False, [])
    user.press("Download Llama 3.2 3B")
    user.see("Downloading Llama 3.2 3B: 50%")

    user.press("Show it: record the form yourself")
    user.see("Type a name into Owner")
    user.see("Each thing you do appears here")
    user.type_on_page("[name=owner]", "Grace")
    QTest.keyClick(user.view.focusProxy(), Qt.Key.Key_Return)
    user.wait(lambda: user.script("outcome.textContent"))
    user.press("Finish recording")
    user.see("Press “Run automation”")
    user.press("Run automation")
    user.see("That is your first automation.")
    assert user.script("outcome.textContent").startswith("Thank you, Grace.")

    user.press("Downloading Llama 3.2 3B: 50%")
    user.press("Pause the download")
    user.see("Llama 3.2 3B is paused at 50%")
    slow_hub.go_on.set()
    user.window.close()
    slow_hub.requests.clear()
    slow_hub.spoil = lambda part: part

    user = newcomer()
    user.see("Llama 3.2 3B is paused")
    assert (DEFAULT.installed, slow_hub.requests) == (False, [])
    user.press("Resume the download")
    user.see("Llama 3.2 3B is ready.")
    assert slow_hub.requests[-1] == (DEFAULT.files[0], tiny_gguf.stat().st_size // 2)
    assert DEFAULT.path.read_bytes() == tiny_gguf.read_bytes()
    assert load_settings().model == DEFAULT.name
    user.wait(lambda: len(list(empty_models.glob("prefixes/*"))) >= len(EVERYDAY_PROMPTS))


def test_a_full_disk_is_explained_and_the_fallbacks_are_taken_openly(newcomer, hub, tiny_checkpoint, monkeypatch):
    hub.publish(SPARE_EMBEDDER.repo, EMBEDDER_FILES)
    hub.publish(FALLBACK.repo, files_of(tiny_checkpoint))
    room = SimpleNamespace(free=0.5e9)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: room)
    user = newcomer()
    user.see("It needs 2.0 GB of the disk, which has 500 MB free.")
    user.press("Download Llama 3.2 3B")
    user.see("The model needs 1.0 GB and the disk has 500 MB free. Make room.")

    room.free = 50e9
    user.press("Download Llama 3.2 3B")
    user.wait(lambda: user.window.workspace.runner.models.status.value.title == "SmolLM2 1.7B")
    user.see("Llama 3.2 3B cannot be had, so webhand takes SmolLM2 1.7B instead (3.4 GB, Apache-2.0).")
    user.see("so webhand takes all-MiniLM-L6-v2 instead")


def test_a_broken_download_waits_and_can_be_given_up(newcomer, slow_hub, tiny_gguf, empty_models):
    size = tiny_gguf.stat().st_size
    slow_hub.spoil = lambda part: part[:1000] if len(part) in (size, *map(len, EMBEDDER_FILES.values())) else b""
    user = newcomer()
    user.press("Download Llama 3.2 3B")
    user.see("the model hub is not answering")
    user.find("Resume the download")
    user.press("Cancel getting the model")
    user.press("Give it up")
    user.wait(lambda: not DEFAULT.unfinished.exists())
    user.find("Download Llama 3.2 3B")


def test_a_computer_that_is_never_online_gets_its_models_from_a_stick(
    newcomer, hub, tiny_gguf, tiny_checkpoint, tmp_path, monkeypatch
):
    def take(button, path):
        user.press("Use a file or a folder…")
        user.press(button)
        user.pick_file(path)

    stick = tmp_path / "stick"
    (embedder := stick / "my-embedder").mkdir(parents=True)
    shutil.copy(tiny_gguf, stick / DEFAULT.files[0])
    monkeypatch.setattr(files.Path, "hardlink_to", lambda *_: (stick / "another disk").stat())
    user = newcomer()
    take("Choose a folder…", embedder)
    user.see("my-embedder holds no model.")
    take("Choose a file…", stick / DEFAULT.files[0])
    user.see("One small part is still missing")
    for name, content in EMBEDDER_FILES.items():
        (embedder / name).write_bytes(content)
    take("Choose a folder…", stick)
    user.see("Llama 3.2 3B is ready.")
    shutil.rmtree(stick)
    assert files_of(catalog.own_models("embedder")[load_settings().embedder]) == EMBEDDER_FILES

    user.press("Settings")
    take("Choose a folder…", tiny_checkpoint)
    user.wait(lambda: user.all("tiny is in use"))
    user.press("Delete Llama 3.2 3B")
    user.press("Erase")
    user.find("Download Llama 3.2 3B")
    assert (load_settings().model, DEFAULT.installed) == ("tiny", False)


def test_an_example_leads_to_a_saved_automation_with_no_model(newcomer):
    user = newcomer()
    user.press("Tell it: watch it fill in a form")
    user.see("press “Save as automation”")
    user.press("Save as automation")
    user.see("Press “Run automation”")
    user.press("Run automation")
    user.see("That is your first automation.")

    assert "Ada Lovelace. We will mend the leak of your copper kettle" in user.script("outcome.textContent")
    assert [len(entry.automation.steps) for entry in Library().entries()] == [4]


def test_a_server_that_runs_on_this_computer_is_offered(newcomer, site, monkeypatch):
    user = newcomer()
    user.press("Other models…")
    user.press("Use a server…")
    user.see("No Ollama, LM Studio or other model server is running on this computer.")
    user.press("Cancel")

    EMBEDDER.path.mkdir()
    site.file(b'{"data": [{"id": "nomic-embed-text"}, {"id": "small:3b"}]}', "/v1/models")
    monkeypatch.setenv("WEBHAND_SERVER_PORTS", str(urlsplit(site.url("/")).port))
    user.press("Use a server…")
    user.press("Use small:3b")
    user.see("On a server on this computer")
    assert load_settings().model == site.url("/v1#small:3b")


def test_the_window_follows_the_launchers_progress_and_then_looks_for_the_models(
    newcomer, tmp_path, monkeypatch, qtbot
):
    (progress := tmp_path / "progress").write_text("Compiling llama.cpp: 40%")
    monkeypatch.setenv("WEBHAND_SETUP_PROGRESS", str(progress))
    status = newcomer().window.workspace.runner.models.status
    assert (status.value.stage, status.value.message) == ("loading", "Compiling llama.cpp: 40%")
    progress.unlink()
    qtbot.waitUntil(lambda: bool(status.value.lacking), timeout=30_000)
