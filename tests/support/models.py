"""The real models, loaded once for the whole run."""

from contextlib import closing, suppress

import pytest

from webhand.core.errors import SetupError
from webhand.core.interaction import StopSignal
from webhand.inference import catalog
from webhand.inference.files import copy_files
from webhand.inference.loading import open_embedder, open_model
from webhand.storage.folders import models_folder

# SmolLM2 runs at twice the speed of the larger defaults, which would not fit the suite's time.
SUITE_MODELS = ("smollm2-1.7b", "all-minilm-l6-v2")
OTHER_EMBEDDER = "e5-small-v2"
_OWN_FOLDER = pytest.StashKey()


def pytest_collection_finish(session):
    """Downloads happen here, outside any test's time limit."""
    session.stash[_OWN_FOLDER] = models_folder()
    if not session.config.option.collectonly and any(item.get_closest_marker("model") for item in session.items):
        from webhand.inference.installing import install

        for entry in map(catalog.entry_named, (*SUITE_MODELS, OTHER_EMBEDDER)):
            if not entry.installed:
                with suppress(SetupError):  # only the tests that need it should fail
                    install(entry, lambda *_: None)


@pytest.fixture(scope="session")
def own_models_folder(request):
    """The developer's own, which may hold more than the suite's."""
    return request.session.stash[_OWN_FOLDER]


@pytest.fixture(scope="session", autouse=True)
def suite_models(own_models_folder):
    """A models folder in which the suite's models are the defaults, whatever else the developer has."""
    folder = models_folder("test-suite")
    paths = [catalog.entry_named(name).path for name in SUITE_MODELS]
    files = [file for path in paths for file in (path, *path.rglob("*")) if file.is_file()]
    links = {file: folder / file.relative_to(own_models_folder) for file in files}
    copy_files({file: link for file, link in links.items() if not link.exists()}, lambda *_: None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WEBHAND_MODELS", str(folder))
        yield


@pytest.fixture(scope="session")
def model():
    with closing(open_model(None, StopSignal())) as opened:
        yield opened


@pytest.fixture(scope="session")
def larger_model(own_models_folder):
    """For what SmolLM2 cannot do."""
    if not (path := own_models_folder / "smollm3-3b.gguf").exists():
        pytest.skip("SmolLM3 is tested where it is installed: webhand models get smollm3-3b")
    with closing(open_model(str(path), StopSignal())) as opened:
        yield opened


@pytest.fixture(scope="session")
def embedder():
    with closing(open_embedder(None, StopSignal())) as opened:
        yield opened
