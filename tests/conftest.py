import pytest

from support.site import Site


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the developer's own data."""
    folder = tmp_path / "home"
    monkeypatch.setenv("WEBHAND_HOME", str(folder))
    return folder


@pytest.fixture
def site():
    running = Site()
    yield running
    running.close()
